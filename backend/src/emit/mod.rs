//! Writes assembly and objects.

/// What a target's own encoding pieces write through.
pub struct Encoder<'a>(pub &'a mut Vec<u8>);

/// What a target's own operand printers write through.
pub struct Printer<'a>(pub &'a mut Vec<u8>);

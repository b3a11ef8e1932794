//! The limits past which input is refused, so that no file can hang the reader or overflow its stack.

/// Bytes of source, counting a file each time it is included.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 200;
/// `include` directives obeyed in one run.
pub const INCLUDES: usize = 65_536;
/// Brackets, operators and statements within one another, as written.
pub const NESTING: usize = 1_000;
/// Lists, dags and pending operators within one another, as computed.
pub const VALUE_DEPTH: usize = 2_000;
/// Parts of one value when it is written out in full; 16 bytes of text count as one.
pub const VALUE_PARTS: usize = 1 << 24;
/// Elements of a list or a range, and arguments of a dag.
pub const LIST_LENGTH: usize = 1 << 20;
/// The `n` of `bits<n>`.
pub const BITS_WIDTH: usize = 1 << 16;
/// Bytes of one string.
pub const STRING_BYTES: usize = 1 << 24;
/// Superclasses of one record, direct or not.
pub const SUPERCLASSES: usize = 2_000;
/// Evaluations under way at once. One level of a recursive class takes about five.
pub const RECURSION: usize = 20_000;
/// Steps that one statement may take, with every loop, multiclass and class that it expands. A step is about one
/// value visited or stored.
pub const STATEMENT_STEPS: usize = 1 << 25;
/// Steps in one run.
pub const TOTAL_STEPS: usize = 1 << 30;
/// Errors reported before the run stops. No more warnings than this are reported either.
pub const ERRORS: usize = 100;
/// Times that errors already reported may come up again, as in a loop, before the run stops.
pub const REPEATED_ERRORS: usize = 1_000;

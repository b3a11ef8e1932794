//! Writes assembly and objects.

#![expect(dead_code, reason = "only the hooks' side exists so far")]

mod encoder;
mod names;
mod printer;

pub use encoder::Encoder;
pub use printer::Printer;

/// Defines the methods through which a hook reads the operands of the instruction in hand.
macro_rules! operand_getters {
    () => {
        #[inline]
        pub fn operand(&self, index: usize) -> $crate::mir::Operand {
            self.operands[index]
        }

        /// `None` for "no register", and for an operand of another kind.
        #[inline]
        pub fn register(&self, index: usize) -> Option<&'static $crate::target::Register> {
            let register = self.operand(index).phys().filter(|&register| register != $crate::target::PhysReg::NONE);
            register.map(|register| self.target.register(register))
        }

        #[inline]
        pub fn class(&self, index: usize) -> Option<&'static $crate::target::RegisterClass> {
            match self.operand(index) {
                $crate::mir::Operand::Register { class, .. } => Some(self.target.class(class)),
                _ => None,
            }
        }

        /// `None` for a symbol or a destination.
        #[inline]
        pub fn number(&self, index: usize) -> Option<i64> {
            self.function.immediate_value(self.operand(index))
        }
    };
}
use operand_getters;

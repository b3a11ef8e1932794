//! The text form of the DAG.

use super::{Dag, Flags, Key, Ty, Value, op};
use std::fmt::{self, Display, Formatter};

const FLAG_NAMES: [(Flags, &str); 11] = [
    (Flags::NSW, "nsw"),
    (Flags::NUW, "nuw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::CONTRACT, "contract"),
    (Flags::ARCP, "arcp"),
    (Flags::NSZ, "nsz"),
    (Flags::NNAN, "nnan"),
    (Flags::REASSOC, "reassoc"),
    (Flags::VOLATILE, "volatile"),
];

impl Display for Flags {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = FLAG_NAMES.iter().filter(|(flag, _)| self.has(*flag)).map(|(_, name)| *name).collect();
        f.write_str(&names.join(" "))
    }
}

impl Display for Dag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for block in 0..self.block_count() {
            write!(f, "block{block}: frequency {:.3}", self.function.blocks[block as usize].frequency)?;
            for edge in self.function.successors(block) {
                write!(f, ", to block{} {:.0}%", edge.to, edge.probability * 100.0)?;
            }
            writeln!(f)?;
            for &value in self.order[self.order_range(block)].iter().filter(|&&value| !self.is_dead(value)) {
                f.write_str("    ")?;
                if self.ty(value) != Ty::VOID {
                    write!(f, "n{}: {} = ", value.0, self.ty(value))?;
                }
                self.write_node(f, value)?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Dag {
    /// A node with its operands, or a leaf.
    pub(crate) fn text_of(&self, value: Value) -> String {
        let write = if self.is_floating(value) { Self::write_operand } else { Self::write_node };
        fmt::from_fn(|f| write(self, f, value)).to_string()
    }

    fn write_node(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let (node, info) = (&self[value], self.info(self.op(value)));
        f.write_str(info.name)?;
        if matches!(info.keys[1], Key::Inner) {
            write!(f, ".{}", self.inner_type(value))?;
        } else if node.op == op::RESULT {
            let register = self.description.target.registers.get(usize::from(node.inner));
            write!(f, ".{}", register.and_then(|register| register.names.first()).unwrap_or(&""))?;
        }
        for (_, name) in FLAG_NAMES.iter().filter(|(flag, _)| node.flags.has(*flag)) {
            write!(f, " {name}")?;
        }
        for (position, &operand) in node.operands().iter().chain(self.list(value)).enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            self.write_operand(f, self.resolve(operand))?;
        }
        Ok(())
    }

    fn write_operand(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        match self.op(value) {
            op::IMM => write!(f, "{}", self.constant_bits(value)),
            op::FPIMM => write!(f, "{:#x}", super::unsigned(self.constant_bits(value), self.ty(value).bits())),
            op::WIDE_IMM => write!(f, "{:x?}", self.words(value)),
            op::LANE_LIST => write!(
                f,
                "{:?}",
                self.listed_lanes(value).iter().map(|it| it.map_or(-1, i64::from)).collect::<Vec<_>>()
            ),
            op::FRAMEINDEX => write!(f, "slot{}", self.stack_object_of(value)),
            op::SYMBOL | op::GOT_SYMBOL => {
                let (symbol, addend) = self.symbol_of(value);
                write!(f, "{symbol:?}{addend:+}")
            }
            _ if self.is_floating(value) => write!(f, "({})", fmt::from_fn(|f| self.write_node(f, value))),
            _ => write!(f, "n{}", value.0),
        }
    }
}

//! What the description can't say of SystemZ: addresses with an index.

use super::*;

/// It leaves room for the second half of an `fp128`.
fn is_long(offset: i64) -> bool {
    (-1 << 19..(1 << 19) - 8).contains(&offset)
}

pub fn indexed(dag: &Dag, value: Value) -> Option<[Part; 3]> {
    let [base, offset] = dag.base_and_immediate(value, is_long);
    Some(match (base, dag.address(value, 0, is_long)) {
        (Part::Register(_), Address { base: Some(base), index: Some(index), offset, .. }) => {
            let base = if dag.op(base) == op::FRAMEINDEX { Part::Slot(base) } else { Part::Register(base) };
            [base, Part::Number(offset), Part::Register(index)]
        }
        _ => [base, offset, Part::Physical(register::R0)],
    })
}

pub fn print_indexed(out: &mut Printer<'_>, base: usize) {
    out.print(base + 1);
    out.text("(");
    if out.register(base + 2).is_some_and(|index| index.encoding != 0) {
        out.print(base + 2);
        out.text(",");
    }
    out.print(base);
    out.text(")");
}

/// `offset`, `offset(base)` or `offset(index,base)`.
pub fn parse_indexed(parser: &mut Parser<'_>, base: usize) -> Option<()> {
    let (offset, mut registers) = (parser.number()?, [register::R0; 2]);
    if parser.eat("(") {
        registers[0] = parser.register(class::ADDR)?;
        if parser.eat(",") {
            registers = [parser.register(class::ADDR)?, registers[0]];
        }
        parser.expect(")")?;
    }
    parser.set_register(base, class::ADDR, registers[0]);
    parser.set_number(base + 1, offset);
    parser.set_register(base + 2, class::ADDR, registers[1]);
    Some(())
}

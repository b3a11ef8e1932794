//! Checks the types of a use of an intrinsic against a short description of them.
//!
//! A signature has a letter for each argument, a colon, and a letter for each result. All capitals stand for one type.
//!
//! | Letter | Type |
//! |---|---|
//! | `I`, `F`, `V` | integers, floats, or any vector |
//! | `i`, `f`, `m`, `q` | integers, floats, `i1` or pointers, in as many lanes as the capital has |
//! | `e`, `v` | the capital's element, or any vector of those |
//! | `s`, `k`, `p` | a scalar integer, a constant one, or a pointer |
//! | `w` | any vector of integers |

use crate::dag::{Dag, Ty, Value};

pub(super) fn fits(dag: &Dag, signature: &str, arguments: &[Value], results: &[Ty]) -> bool {
    let (inputs, outputs) = signature.split_once(':').unwrap_or((signature, ""));
    let types = arguments.iter().map(|&argument| dag.ty(argument)).chain(results.iter().copied());
    let mut all = inputs.bytes().chain(outputs.bytes()).zip(types).enumerate();
    let main = all.clone().find(|(_, (letter, _))| letter.is_ascii_uppercase()).map_or(Ty::VOID, |(_, (_, ty))| ty);
    let fits = |(position, (letter, ty)): (usize, (u8, Ty))| match letter {
        b'I' => ty == main && ty.is_integer(),
        b'F' => ty == main && ty.is_float(),
        b'V' => ty == main && ty.is_vector(),
        b'i' => ty == main.with_element(ty.element()) && ty.is_integer(),
        b'f' => ty == main.with_element(ty.element()) && ty.is_float(),
        b'm' => ty == main.with_element(Ty::I1),
        b'q' => ty == main.with_element(dag.pointer_type()),
        b'e' => ty == main.element(),
        b'v' => ty.is_vector() && ty.element() == main.element(),
        b'w' => ty.is_vector() && ty.is_integer(),
        b's' => !ty.is_vector() && ty.is_integer(),
        b'k' => dag.constant_value(arguments[position]).is_some(),
        _ => ty == dag.pointer_type(),
    };
    inputs.len() == arguments.len() && outputs.len() == results.len() && all.all(fits)
}

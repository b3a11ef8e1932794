//! Reads the constraints of inline assembly, and chooses among them.

use crate::dag::{Dag, Ty};
use crate::target::{Bank, ClassId, Constraint, PhysReg, Target};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Output,
    Input,
    Label,
    Clobber,
}

/// What the IR says of one operand.
pub struct Written<'a> {
    pub text: &'a [u8],
    pub direction: Direction,
    /// Whether the argument is the operand's address.
    pub is_indirect: bool,
    pub is_early: bool,
    /// The codes of each alternative.
    alternatives: Vec<Vec<&'a [u8]>>,
}

impl<'a> Written<'a> {
    pub fn all(constraints: &'a [u8]) -> Result<Vec<Self>> {
        constraints.split(|&byte| byte == b',').filter(|_| !constraints.is_empty()).map(Self::read).collect()
    }

    fn read(text: &'a [u8]) -> Result<Self> {
        let (direction, mut rest) = match text {
            [b'=', rest @ ..] => (Direction::Output, rest),
            [b'~', rest @ ..] => (Direction::Clobber, rest),
            [b'!', rest @ ..] => (Direction::Label, rest),
            _ => (Direction::Input, text),
        };
        let mut written = Self { text, direction, is_indirect: false, is_early: false, alternatives: vec![Vec::new()] };
        while let Some(&first) = rest.first() {
            let (skipped, length) = match rest {
                [b'{', ..] => (0, rest.iter().position(|&byte| byte == b'}').unwrap_or(rest.len()) + 1),
                [b'^', ..] => (1, 2),
                [b'@', count @ b'1'..=b'9', ..] => (2, usize::from(count - b'0')),
                _ => (0, rest.iter().take_while(|byte| byte.is_ascii_digit()).count().max(1)),
            };
            let code;
            (code, rest) = rest[skipped..].split_at_checked(length).ok_or_else(|| written.refusal("is cut short"))?;
            match first {
                b'*' => written.is_indirect = true,
                b'&' => written.is_early = true,
                b'%' => {}
                b'|' => written.alternatives.push(Vec::new()),
                _ => written.alternatives.last_mut().into_iter().for_each(|codes| codes.push(code)),
            }
        }
        Ok(written)
    }

    pub fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::new(format!("the constraint `{}` of inline assembly {why}", self.text.escape_ascii()))
    }

    pub fn alternative_count(&self) -> usize {
        self.alternatives.len()
    }

    pub fn codes(&self, alternative: usize) -> &[&'a [u8]] {
        self.alternatives.get(alternative).unwrap_or(&self.alternatives[0])
    }

    /// The output whose place it shares.
    pub fn tie(&self, alternative: usize) -> Option<usize> {
        self.codes(alternative).iter().find_map(|code| str::from_utf8(code).ok()?.parse().ok())
    }
}

/// The name in `{name}`.
pub fn register_name(code: &[u8]) -> Option<&[u8]> {
    code.strip_prefix(b"{")?.strip_suffix(b"}")
}

/// Adds all that a code means. Aliases nest only as the description has them.
pub fn meanings(target: &Target, code: &[u8], found: &mut Vec<Constraint>) {
    for &(_, constraint) in target.assembly.constraints.iter().filter(|(known, _)| known.as_bytes() == code) {
        match constraint {
            Constraint::Alias(codes) => codes.iter().for_each(|code| meanings(target, code.as_bytes(), found)),
            _ => found.push(constraint),
        }
    }
}

pub fn is_allocated(target: &Target, register: PhysReg) -> bool {
    target.classes.iter().any(|class| class.registers.contains(&register))
}

/// How a value lies in registers.
#[derive(Clone)]
pub struct Fit {
    pub class: ClassId,
    pub view: ClassId,
    /// The type of each register, and how many bits of the value it has.
    pub part: Ty,
    pub bits: u32,
    /// One for each register: which it must be, or [`PhysReg::NONE`].
    pub fixed: Vec<PhysReg>,
    /// Whether the class is made for values of this kind.
    pub is_natural: bool,
}

impl Fit {
    pub fn new(dag: &Dag, bank: &Bank, ty: Ty) -> Option<Self> {
        let target = dag.description.target;
        let size = |class: ClassId| u32::from(target.class(class).bytes) * 8;
        let holders = || bank.holders.iter().filter(|it| target.class(it.class).features.passes(dag.function.features));
        let is_integer = |ty: Ty| ty.is_integer() && !ty.is_vector();
        let is_legal = |ty: Ty| dag.legality.has_type(ty);
        // An integer takes the whole register, of which no more is then assumed than of a call's result.
        let own = holders().find(|holder| holder.types.contains(&ty)).filter(|_| is_legal(ty) && !is_integer(ty));
        let wide_enough = || holders().find(|holder| size(holder.class) >= ty.total_bits());
        let widest = || holders().next_back().filter(|holder| is_integer(holder.types[0]));
        let holder = own.or_else(wide_enough).or_else(widest)?;
        let (part, bits) = (if own.is_some() { ty } else { holder.types[0] }, size(holder.class));
        let count = if own.is_some() { 1 } else { ty.total_bits().div_ceil(bits) as usize };
        let fixed = if bank.fixed.is_empty() { vec![PhysReg::NONE; count] } else { bank.fixed.get(..count)?.to_vec() };
        let (class, view) = (bank.within.unwrap_or(holder.class), bank.view.unwrap_or(holder.class));
        let is_natural = own.is_some() || is_integer(ty) == is_integer(part);
        (count <= 4).then_some(Self { class, view, part, bits, fixed, is_natural })
    }

    /// For `{name}`. Any name of the register will do, as the type chooses the view.
    pub fn named(dag: &Dag, name: &[u8], ty: Ty) -> Option<Self> {
        let target = dag.description.target;
        target.assembly.constraints.iter().find_map(|(_, constraint)| match constraint {
            Constraint::Registers(bank @ Bank { within: None, fixed: [], .. }) => {
                let fit = Self::new(dag, bank, ty).filter(|fit| fit.fixed.len() == 1)?;
                let register = target.nameable(fit.class).find(|&register| target.is_called(register, name))?;
                // No copy can fill a register that is just a piece of another.
                (target.register(register).parts.len() != 1).then(|| Self { fixed: vec![register], ..fit })
            }
            _ => None,
        })
    }
}

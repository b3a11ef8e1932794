//! Runs a program, and weakens whatever in it would be undefined. It shares no code with the compiler.

use super::operations::{Lane, Operation};
use super::types::{Type, Value, power, signed, wrap};
use super::{Access, Block, Exit, Inst, Op, Operand, Program, TABLE_MIDDLE, THREAD_MODELS, Var};
use crate::lab::{MEMORY_BYTES, initial_byte};
use num_bigint::BigInt;
use std::cell::Cell;

const MOST_STEPS: usize = 200_000;

/// What no guard can mend.
pub enum Invalid {
    /// An access through this operand, at this offset from its object.
    OutOfBounds(Operand, i64),
    Other,
}

/// For each function, the first value that each variable had.
pub type Seen = Vec<Vec<Option<Value>>>;

struct Object {
    align: u32,
    /// `None` until written.
    bytes: Vec<Option<u8>>,
}

struct Run<'a> {
    program: &'a mut Program,
    /// The memory, the cells, and then the stack objects.
    objects: Vec<Object>,
    touched: usize,
    steps: usize,
    seen: Seen,
}

struct Frame<'a> {
    types: &'a [Type],
    values: Vec<Option<Value>>,
    first_object: usize,
}

impl Program {
    /// Drops each flag that does not hold, lowers each alignment to the true one, guards just the instructions that
    /// need it, and notes the result. None of this changes a value, so one run is enough.
    pub(super) fn settle(&mut self) -> Result<Seen, Invalid> {
        for block in self.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.has_run = false;
            block.insts.iter_mut().for_each(|inst| inst.is_guarded = false);
        }
        let memory = Object { align: 16, bytes: (0..MEMORY_BYTES).map(|at| Some(initial_byte(at))).collect() };
        let seen = self.functions.iter().map(|function| vec![None; function.types.len()]).collect();
        let cells = THREAD_MODELS.len() + self.machine.recipe.free_addresses.len();
        let cells = (0..cells).map(|_| Object { align: 1, bytes: vec![None; 2] });
        let objects = [memory].into_iter().chain(cells).collect();
        let mut run = Run { program: self, objects, touched: 0, steps: 0, seen };
        run.call(0, Vec::new())?;
        // A few bytes more show a store that is too wide.
        let (memory, seen) = (run.objects[0].bytes.iter().take(run.touched + 8).flatten().copied().collect(), run.seen);
        self.memory = memory;
        Ok(seen)
    }
}

impl Frame<'_> {
    fn get(&self, operand: &Operand) -> Result<Value, Invalid> {
        match operand {
            Operand::Var(var) => self.values[*var].clone().ok_or(Invalid::Other),
            Operand::Constant(_, value) => Ok(value.clone()),
            Operand::Memory { offset, .. } => Ok(vec![wrap((*offset).into(), 64)]),
            Operand::Cell(index) => Ok(vec![power(64) * (1 + index)]),
        }
    }

    fn all(&self, operands: &[Operand]) -> Result<Vec<Value>, Invalid> {
        operands.iter().map(|operand| self.get(operand)).collect()
    }

    fn type_of(&self, operand: &Operand) -> Type {
        match *operand {
            Operand::Var(var) => self.types[var],
            Operand::Constant(ty, _) => ty,
            Operand::Memory { .. } | Operand::Cell(_) => Type::POINTER,
        }
    }
}

/// The object that a pointer is into, and the offset.
pub fn split(pointer: &BigInt) -> (usize, i64) {
    (usize::try_from(pointer >> 64).unwrap_or(0), u64::try_from(wrap(pointer.clone(), 64)).unwrap_or(0) as i64)
}

fn one_lane(operation: &Operation, ty: Type, a: &BigInt, b: &BigInt) -> BigInt {
    let lane = Lane { args: [a, b, b], ty, result: ty, needs_guard: Cell::default(), broken: Cell::default() };
    wrap((operation.evaluate)(&lane), ty.bits())
}

/// Whether a product or quotient may have been rounded below the normal numbers.
fn underflows(operation: &Operation, ty: Type, args: &[Value], result: &Value) -> bool {
    ty.format().filter(|_| ["fmul", "fdiv", "fma", "fmuladd"].contains(&operation.name)).is_some_and(|format| {
        let is_zero = |lane: &BigInt| wrap(lane.clone(), format.bits() - 1) == BigInt::ZERO;
        (0..ty.count()).any(|at| format.is_tiny(&result[at]) && !is_zero(&args[0][at]) && !is_zero(&args[1][at]))
    })
}

impl Run<'_> {
    fn call(&mut self, index: usize, args: Vec<Value>) -> Result<Option<Value>, Invalid> {
        let mut function = std::mem::take(&mut self.program.functions[index]);
        let (values, first_object) = (vec![None; function.types.len()], self.objects.len());
        let mut frame = Frame { types: &function.types, values, first_object };
        let result = self.walk(index, &mut function.blocks, &mut frame, args);
        self.objects.truncate(first_object);
        self.program.functions[index] = function;
        result
    }

    fn set(&mut self, function: usize, frame: &mut Frame<'_>, var: Var, value: Value) {
        self.seen[function][var].get_or_insert_with(|| value.clone());
        frame.values[var] = Some(value);
    }

    fn walk(
        &mut self,
        function: usize,
        blocks: &mut [Block],
        frame: &mut Frame<'_>,
        mut args: Vec<Value>,
    ) -> Result<Option<Value>, Invalid> {
        let mut at = 0;
        loop {
            let block = &mut blocks[at];
            block.has_run = true;
            self.steps += block.insts.len() + 1;
            if self.steps > MOST_STEPS {
                return Err(Invalid::Other);
            }
            block.params.iter().zip(args).for_each(|(&var, value)| self.set(function, frame, var, value));
            for inst in &mut block.insts {
                if let (Some(value), Some(var)) = (self.execute(inst, frame)?, inst.result) {
                    self.set(function, frame, var, value);
                }
            }
            let selector = block.selector.as_ref().map(|selector| frame.get(selector)).transpose()?;
            let edge = match (&block.exit, &selector) {
                (Exit::Return, _) => return Ok(selector),
                (Exit::Switch(cases), Some(value)) => cases.iter().find(|it| it.0 == value[0]).map_or(0, |it| it.1),
                (_, Some(value)) => usize::from(value[0] == BigInt::ZERO),
                (_, None) => 0,
            };
            (at, args) = (block.edges[edge].to, frame.all(&block.edges[edge].args)?);
        }
    }

    fn execute(&mut self, inst: &mut Inst, frame: &Frame<'_>) -> Result<Option<Value>, Invalid> {
        let (mut args, big_endian) = (frame.all(&inst.args)?, self.program.machine.big_endian);
        let type_of = |index: usize| frame.type_of(&inst.args[index]);
        let ty = inst.result.map_or(Type::BOOL, |var| frame.types[var]);
        let mut lane_number = |index: &Value| {
            let count = BigInt::from(type_of(0).count());
            inst.is_guarded |= index[0] >= count;
            usize::try_from(&index[0] % count).unwrap_or(0)
        };
        Ok(Some(match &mut inst.op {
            Op::Lanewise(operation, flags) => {
                let evaluate = |lane: usize| {
                    let args = [0, 1, 2].map(|index: usize| &args[index.min(args.len() - 1)][lane]);
                    let (needs_guard, broken) = Default::default();
                    let lane = Lane { args, ty: type_of(0), result: ty, needs_guard, broken };
                    let result = wrap((operation.evaluate)(&lane), ty.bits());
                    inst.is_guarded |= lane.needs_guard.get();
                    *flags &= !lane.broken.get();
                    result
                };
                let result = (0..ty.count()).map(evaluate).collect();
                if underflows(operation, ty, &args, &result) && !self.program.machine.has("subnormals") {
                    return Err(Invalid::Other);
                }
                result
            }
            Op::Reduce(operation) => {
                Vec::from_iter(args.swap_remove(0).into_iter().reduce(|a, b| one_lane(operation, ty, &a, &b)))
            }
            Op::Select => {
                let side = |lane: usize| 1 + usize::from(args[0][lane % args[0].len()] == BigInt::ZERO);
                (0..ty.count()).map(|lane| args[side(lane)][lane].clone()).collect()
            }
            Op::BitCast => ty.unpack(&type_of(0).pack(&args[0], big_endian), big_endian),
            Op::Freeze | Op::Opaque => args.swap_remove(0),
            Op::Extract => vec![args[0][lane_number(&args[1])].clone()],
            Op::Insert => {
                let lane = lane_number(&args[2]);
                args[0][lane] = args[1][0].clone();
                args.swap_remove(0)
            }
            Op::Shuffle(mask) => mask.iter().map(|at| args[at / args[0].len()][at % args[0].len()].clone()).collect(),
            Op::Address(scale) => {
                let (bits, (object, offset)) = (self.program.machine.pointer_bits, split(&args[0][0]));
                let offset = wrap(signed(&args[1][0], type_of(1).bits()) * *scale + offset, bits);
                vec![power(64) * object + wrap(signed(&offset, bits), 64)]
            }
            Op::Alloca { align } => {
                let size = usize::try_from(&args[0][0]).ok().filter(|&size| size <= MEMORY_BYTES / 4);
                self.objects.push(Object { align: *align, bytes: vec![None; size.ok_or(Invalid::Other)?] });
                vec![power(64) * (self.objects.len() - 1)]
            }
            Op::Load(access) => self.load(ty, (&inst.args[0], &args[0]), access)?,
            Op::Lookup => {
                let start = usize::try_from(signed(&args[0][0], 8) + TABLE_MIDDLE).map_err(|_| Invalid::Other)?;
                ty.of_bytes(&Vec::from_iter((start..start + ty.bytes()).map(initial_byte)), big_endian)
            }
            Op::Store(access) => return self.store(type_of(1), (&inst.args[0], &args[0]), access, &args[1]),
            op @ (Op::MaskedLoad | Op::MaskedStore) => {
                let (place, access) = ((&inst.args[0], &args[0]), &mut Access::default());
                let (old, is_load) = (self.load(type_of(2), place, access)?, matches!(op, Op::MaskedLoad));
                let lane = |at: usize| if (args[1][at] != BigInt::ZERO) == is_load { &old[at] } else { &args[2][at] };
                let mixed = (0..old.len()).map(lane).cloned().collect();
                return if is_load { Ok(Some(mixed)) } else { self.store(type_of(2), place, access, &mixed) };
            }
            Op::Update(operation, access) => {
                let old = self.load(ty, (&inst.args[0], &args[0]), access)?;
                let new = operation.map_or_else(|| args[1][0].clone(), |it| one_lane(it, ty, &old[0], &args[1][0]));
                self.store(ty, (&inst.args[0], &args[0]), access, &vec![new])?;
                old
            }
            Op::CompareAndSwap(access) => {
                let old = self.load(type_of(1), (&inst.args[0], &args[0]), access)?;
                self.store(
                    type_of(1),
                    (&inst.args[0], &args[0]),
                    access,
                    if old == args[1] { &args[2] } else { &old },
                )?;
                if ty == Type::BOOL { ty.splat(old == args[1]) } else { old }
            }
            Op::Bulk(name) => return self.bulk(name, &inst.args, &args, &mut inst.is_guarded).map(|()| None),
            Op::Fence(_) => return Ok(None),
            Op::Call { function, is_tail, .. } => {
                // A tail call may not see its caller's stack.
                let is_own = |at: usize| type_of(at) == Type::POINTER && split(&args[at][0]).0 >= frame.first_object;
                *is_tail &= !(0..args.len()).any(is_own);
                return self.call(*function, args);
            }
        }))
    }

    fn bytes(
        &mut self,
        (operand, pointer): (&Operand, &Value),
        access: &mut Access,
        size: usize,
    ) -> Result<&mut [Option<u8>], Invalid> {
        let (index, offset) = split(&pointer[0]);
        let (object, offset) = (self.objects.get_mut(index).ok_or(Invalid::Other)?, offset.wrapping_add(access.offset));
        let start = usize::try_from(offset).ok().filter(|&start| start.saturating_add(size) <= object.bytes.len());
        let start = start.ok_or_else(|| Invalid::OutOfBounds(operand.clone(), offset))?;
        access.align = access.align.min(1 << (start | object.align as usize).trailing_zeros());
        if access.ordering.is_some() && (access.align as usize) < size {
            return Err(Invalid::OutOfBounds(operand.clone(), offset));
        }
        self.touched = self.touched.max(if index == 0 { start + size } else { 0 });
        Ok(&mut object.bytes[start..start + size])
    }

    fn load(&mut self, ty: Type, place: (&Operand, &Value), access: &mut Access) -> Result<Value, Invalid> {
        let big_endian = self.program.machine.big_endian;
        let bytes: Option<Vec<_>> = self.bytes(place, access, ty.bytes())?.iter().copied().collect();
        Ok(ty.of_bytes(&bytes.ok_or(Invalid::Other)?, big_endian))
    }

    fn store(
        &mut self,
        ty: Type,
        place: (&Operand, &Value),
        access: &mut Access,
        value: &Value,
    ) -> Result<Option<Value>, Invalid> {
        let big_endian = self.program.machine.big_endian;
        let mut bytes: Vec<_> = ty.pack(value, big_endian).to_bytes_le().1.into_iter().map(Some).collect();
        bytes.resize(ty.bytes(), Some(0));
        if big_endian {
            bytes.reverse();
        }
        self.bytes(place, access, ty.bytes())?.copy_from_slice(&bytes);
        Ok(None)
    }

    /// A guarded `memcpy` is a `memmove`.
    fn bulk(&mut self, name: &str, operands: &[Operand], args: &[Value], is_guarded: &mut bool) -> Result<(), Invalid> {
        let size = usize::try_from(&args[2][0]).ok().filter(|&size| size <= MEMORY_BYTES).ok_or(Invalid::Other)?;
        let bytes = if name == "memset" {
            vec![u8::try_from(&args[1][0]).ok(); size]
        } else {
            *is_guarded |= (&args[0][0] - &args[1][0]).magnitude() < &size.into();
            self.bytes((&operands[1], &args[1]), &mut Access::default(), size)?.to_vec()
        };
        if bytes.contains(&None) {
            return Err(Invalid::Other);
        }
        self.bytes((&operands[0], &args[0]), &mut Access::default(), size).map(|place| place.copy_from_slice(&bytes))
    }
}

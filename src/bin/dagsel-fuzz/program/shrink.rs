//! The ways to make a program smaller. The evaluator settles each result, so none has undefined behaviour.

use super::evaluate::{Seen, split};
use super::operations::Operation;
use super::types::Type;
use super::{Access, Block, Callee, Exit, Function, Inst, Op, Operand, Program, Var};
use std::ops::Range;

#[derive(Clone)]
enum Edit {
    /// Deletes instructions, counted through the function. The values that they had become parameters or constants.
    Cut {
        insts: Range<usize>,
        to_params: bool,
    },
    /// Deletes those of them that have effects.
    Mute(Range<usize>),
    /// Stores the value of an instruction, and returns at once.
    Observe(usize),
    /// Puts one of an instruction's operands in its place.
    Forward(usize, usize),
    /// Takes an instruction's flags, offset and the like away.
    Plain(usize),
    /// Makes a block end in a jump along one edge, or in a return.
    Jump(usize, Option<usize>),
    DropCase(usize, usize),
    /// Puts the value that a parameter or phi had in its place.
    Fix(Var),
    /// Makes a function the only one that the entry calls.
    Promote,
    /// Moves the body of a function into the entry.
    Inline,
    PlainFunction,
}

/// Halves, then quarters and so on.
fn ranges(count: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(count.div_ceil(2)), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..count).step_by(size.max(1)).rev().map(move |start| start..count.min(start + size)))
}

impl Program {
    /// What reduction lowers: first the instructions, and then all that else there is to read.
    pub fn weight(&self) -> (usize, usize) {
        (self.instructions(), self.self_checking().len())
    }

    /// The boldest edits come first.
    pub fn smaller(&self, first: usize) -> impl Iterator<Item = (usize, Self)> {
        let seen = self.clone().settle().unwrap_or_default();
        let mut edits = Vec::new();
        for (index, function) in self.functions.iter().enumerate() {
            let mut add = |gain: usize, edit| edits.push((gain, index, edit));
            let count = function.insts().count();
            for insts in ranges(count) {
                let gain = if index == 0 { insts.len() * 1000 } else { insts.len() };
                add(gain, Edit::Mute(insts.clone()));
                add(gain, Edit::Cut { insts: insts.clone(), to_params: true });
                add(gain, Edit::Cut { insts, to_params: false });
            }
            for (at, inst) in function.insts().enumerate() {
                // Each of these may gain much, but few do.
                add(1 << at.trailing_zeros().min(count.max(1).ilog2()), Edit::Observe(at));
                (0..inst.args.len()).for_each(|arg| add(1, Edit::Forward(at, arg)));
                add(0, Edit::Plain(at));
            }
            for (at, block) in function.blocks.iter().enumerate() {
                let gain = count / function.blocks.len() + 1;
                (0..block.edges.len()).map(Some).chain([None]).for_each(|edge| add(gain, Edit::Jump(at, edge)));
                block.params.iter().for_each(|&var| add(1, Edit::Fix(var)));
                if let Exit::Switch(cases) = &block.exit {
                    (0..cases.len()).for_each(|case| add(0, Edit::DropCase(at, case)));
                }
            }
            add(count, Edit::Promote);
            add(0, Edit::Inline);
            add(0, Edit::PlainFunction);
        }
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.0));
        let weight = self.weight();
        edits.into_iter().enumerate().skip(first).filter_map(move |(number, (_, index, edit))| {
            let mut program = self.clone();
            program.edit(index, edit, &seen)?;
            program.tidy();
            (program.settle().is_ok() && program.weight() < weight).then_some((number, program))
        })
    }

    fn edit(&mut self, index: usize, edit: Edit, seen: &Seen) -> Option<()> {
        let function = &mut self.functions[index];
        let types = function.types.clone();
        let value_of = |var: Var| match (types[var], seen.get(index)?[var].clone()) {
            (Type::POINTER, Some(value)) => Some(split(&value[0])).filter(|it| it.0 == 0).map(|it| it.1).map(address),
            (Type::POINTER, None) => Some(address(0)),
            (ty, value) => Some(Operand::Constant(ty, value.unwrap_or_else(|| ty.splat(0)))),
        };
        match edit {
            Edit::Mute(ref insts) | Edit::Cut { ref insts, .. } => {
                let (mut at, mut cut) = (0, Vec::new());
                for block in &mut function.blocks {
                    block.insts.retain(|inst| {
                        at += 1;
                        let value = inst.result.map(|var| Some((var, value_of(var)?)));
                        let is_chosen = insts.contains(&(at - 1)) && inst.has_effect() == matches!(edit, Edit::Mute(_));
                        let goes = is_chosen && !matches!(value, Some(None));
                        cut.extend(value.flatten().filter(|_| goes));
                        !goes
                    });
                }
                for (var, value) in cut {
                    if index > 0 && matches!(edit, Edit::Cut { to_params: true, .. }) {
                        self.functions[index].blocks[0].params.push(var);
                        self.calls_of(index).for_each(|call| call.args.push(value.clone()));
                    } else {
                        self.functions[index].replace(var, &value);
                    }
                }
            }
            Edit::Observe(at) => function.observe(at)?,
            Edit::Forward(at, arg) => {
                let inst = function.insts().nth(at)?;
                let (var, arg) = (inst.result?, inst.args[arg].clone());
                (function.type_of(&arg) == types[var]).then(|| function.replace(var, &arg))?;
            }
            Edit::Plain(at) => match &mut function.insts_mut().nth(at)?.op {
                Op::Lanewise(_, flags) => *flags = 0,
                Op::Load(access) | Op::Store(access) => *access = Access { align: access.align, ..Access::default() },
                Op::Call { callee, is_tail, .. } => (*callee, *is_tail) = (Callee::Direct, false),
                _ => return None,
            },
            Edit::Jump(at, edge) => {
                let (result, block) = (function.result, &mut function.blocks[at]);
                block.edges = Vec::from_iter(edge.map(|edge| block.edges[edge].clone()));
                block.selector = result.filter(|_| edge.is_none()).map(|ty| Operand::splat(ty, 0));
                block.exit = edge.map_or(Exit::Return, |_| Exit::Jump);
            }
            Edit::DropCase(at, case) => {
                let Exit::Switch(cases) = &mut function.blocks[at].exit else { return None };
                let (_, edge) = cases.remove(case);
                (edge == 0 || cases.iter().any(|case| case.1 == edge)).then_some(())?;
            }
            Edit::Fix(var) => function.replace(var, &value_of(var)?),
            Edit::Promote => {
                let args = function.blocks[0].params.iter().map(|&var| value_of(var)).collect::<Option<_>>()?;
                let (ty, op) = (function.result, Op::Call { function: index, callee: Callee::Direct, is_tail: false });
                let entry = self.functions[..index].first_mut()?;
                entry.blocks = vec![Block::default()];
                let result = ty.map(|ty| entry.new_var(ty));
                entry.blocks[0].insts.push(Inst::new(result, op, args));
                if result.is_some() {
                    entry.observe(0)?;
                }
            }
            Edit::Inline if index > 0 && function.blocks[0].params.is_empty() && function.result.is_none() => {
                self.functions[0] = Function { linkage: "", convention: "", ..function.clone() };
            }
            Edit::Inline => return None,
            Edit::PlainFunction => {
                (function.linkage, function.convention, function.extension, function.attributes) = Default::default();
            }
        }
        Some(())
    }

    fn calls_of(&mut self, index: usize) -> impl Iterator<Item = &mut Inst> {
        let insts = self.functions.iter_mut().flat_map(Function::insts_mut);
        insts.filter(move |inst| matches!(inst.op, Op::Call { function, .. } if function == index))
    }

    /// Removes all that has no use: functions, results, parameters, blocks and instructions.
    fn tidy(&mut self) {
        let mut index = 1;
        self.functions[0].tidy();
        while index < self.functions.len() {
            if self.calls_of(index).next().is_some() {
                index += 1;
                continue;
            }
            self.functions.remove(index);
            for inst in self.functions.iter_mut().flat_map(Function::insts_mut) {
                if let Op::Call { function, .. } = &mut inst.op {
                    *function -= usize::from(*function > index);
                }
            }
        }
        for index in (0..self.functions.len()).rev() {
            let is_live = self.functions[index].tidy();
            let keeps: Vec<_> = self.functions[index].blocks[0].params.iter().map(|&var| is_live[var]).collect();
            self.functions[index].blocks[0].params.retain(|&var| is_live[var]);
            self.calls_of(index).for_each(|call| keep_where(&mut call.args, &keeps));
        }
        for index in 1..self.functions.len() {
            let is_used = |caller: &mut Function| {
                let is_live = caller.tidy();
                let is_call = |inst: &&Inst| matches!(inst.op, Op::Call { function, .. } if function == index);
                caller.insts().filter(is_call).any(|call| call.result.is_some_and(|var| is_live[var]))
            };
            if !self.functions[..index].iter_mut().any(is_used) {
                self.calls_of(index).for_each(|call| call.result = None);
                self.functions[index].result = None;
                let returns = self.functions[index].blocks.iter_mut().filter(|block| block.edges.is_empty());
                returns.for_each(|block| block.selector = None);
                self.functions[index].tidy();
            }
        }
    }
}

fn address(offset: i64) -> Operand {
    Operand::Memory { is_local: true, offset }
}

fn keep_where<T>(items: &mut Vec<T>, keeps: &[bool]) {
    let mut keeps = keeps.iter();
    items.retain(|_| keeps.next() == Some(&true));
}

impl Function {
    fn replace(&mut self, var: Var, by: &Operand) {
        let uses = self.blocks.iter_mut().flat_map(Block::operands_mut).filter(|it| **it == Operand::Var(var));
        uses.for_each(|operand| *operand = by.clone());
    }

    fn observe(&mut self, mut at: usize) -> Option<()> {
        let (mut var, mut added) = (self.insts().nth(at)?.result?, Vec::new());
        let ty = Some(self.types[var]).filter(|&ty| ty != Type::POINTER)?;
        if !ty.is_storable() {
            let (value, zext) = (Operand::Var(var), Op::Lanewise(Operation::named("zext"), 0));
            var = self.new_var(ty.with_bits(ty.bits().next_multiple_of(8)));
            added.push(Inst::new(Some(var), zext, vec![value]));
        }
        let store = Op::Store(Access { align: 16, ..Access::default() });
        added.push(Inst::new(None, store, vec![address(0), Operand::Var(var)]));
        let holds = |block: &&mut Block| at.checked_sub(block.insts.len()).map(|rest| at = rest).is_none();
        let block = self.blocks.iter_mut().find(holds)?;
        block.insts.splice(at + 1.., added);
        (block.exit, block.selector, block.edges) = (Exit::Return, self.result.map(|ty| Operand::splat(ty, 0)), vec![]);
        Some(())
    }

    /// Gives which variables are live.
    fn tidy(&mut self) -> Vec<bool> {
        self.drop_unreachable();
        for at in 0..self.blocks.len() {
            while self.absorb_successor(at) {}
        }
        self.drop_unreachable();
        let is_live = self.liveness();
        let live_params = |block: &Block| block.params.iter().map(|&var| is_live[var]).collect::<Vec<_>>();
        let keeps: Vec<_> = self.blocks.iter().map(live_params).collect();
        for (at, block) in self.blocks.iter_mut().enumerate() {
            block.params.retain(|&var| at == 0 || is_live[var]);
            block.insts.retain(|inst| inst.has_effect() || inst.result.is_some_and(|var| is_live[var]));
            block.edges.iter_mut().for_each(|edge| keep_where(&mut edge.args, &keeps[edge.to]));
        }
        is_live
    }

    fn drop_unreachable(&mut self) {
        let (mut is_reached, mut stack) = (vec![false; self.blocks.len()], vec![0]);
        while let Some(at) = stack.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                stack.extend(self.blocks[at].edges.iter().map(|edge| edge.to));
            }
        }
        keep_where(&mut self.blocks, &is_reached);
        for edge in self.blocks.iter_mut().flat_map(|block| &mut block.edges) {
            edge.to = is_reached[..edge.to].iter().filter(|&&is_reached| is_reached).count();
        }
    }

    /// Joins a block and its only successor, if nothing else leads there.
    fn absorb_successor(&mut self, at: usize) -> bool {
        let (Exit::Jump, [edge]) = (&self.blocks[at].exit, &self.blocks[at].edges[..]) else { return false };
        let edge = edge.clone();
        if edge.to == at || self.blocks.iter().flat_map(|it| &it.edges).filter(|it| it.to == edge.to).count() > 1 {
            return false;
        }
        let Block { params, insts, exit, selector, edges, .. } = std::mem::take(&mut self.blocks[edge.to]);
        let block = &mut self.blocks[at];
        block.insts.extend(insts);
        (block.exit, block.selector, block.edges) = (exit, selector, edges);
        params.into_iter().zip(&edge.args).for_each(|(var, value)| self.replace(var, value));
        true
    }

    fn liveness(&self) -> Vec<bool> {
        let (mut inputs, mut stack) = (vec![Vec::<&Operand>::new(); self.types.len()], Vec::new());
        for block in &self.blocks {
            for inst in &block.insts {
                inst.result
                    .filter(|_| !inst.has_effect())
                    .map_or(&mut stack, |var| &mut inputs[var])
                    .extend(&inst.args);
            }
            stack.extend(&block.selector);
            for edge in &block.edges {
                self.blocks[edge.to].params.iter().zip(&edge.args).for_each(|(&var, arg)| inputs[var].push(arg));
            }
        }
        let mut is_live = vec![false; self.types.len()];
        while let Some(operand) = stack.pop() {
            if let Operand::Var(var) = *operand {
                is_live[var] = true;
                stack.append(&mut inputs[var]);
            }
        }
        is_live
    }
}

//! Turns the graph of an allocated function into one sequence of nested blocks and loops.
//!
//! Blocks go in a preorder of the dominator tree, so only a loop's back edges go up, and nothing enters a loop but at
//! its top. A branch down leaves a scope that ends at its destination. Each scope is opened as late as nesting allows.

use super::{cycles, locals};
use crate::cfg::Cfg;
use crate::mir::{Block, Function, Inst, Operand};
use crate::target::{PhysReg, Properties, StackMachine, Target};

const NONE: u32 = u32::MAX;

/// By position in the order.
#[derive(Clone, Copy)]
struct Place {
    block: u32,
    /// Where the loop that starts here ends; 0 without one.
    loop_end: u32,
    /// The first position that branches down to here.
    first_source: u32,
    /// How many scopes are around the loop that starts here, and around the scope that ends here.
    depths: [u32; 2],
}

#[derive(Clone, Copy)]
struct Scope {
    start: u32,
    end: u32,
    is_loop: bool,
}

#[derive(Default)]
pub struct Nester {
    cfg: Cfg,
    positions: Vec<u32>,
    places: Vec<Place>,
    scopes: Vec<Scope>,
    spare: Vec<Inst>,
}

impl Nester {
    pub fn run(&mut self, target: &Target, machine: &StackMachine, function: &mut Function) {
        locals::number(target, machine, function, &mut self.spare);
        cycles::make_reducible(target, machine, function, &mut self.cfg);
        self.order(function);
        self.find_scopes(machine, function);
        self.write(target, machine, function);
        locals::group(machine, function);
    }

    fn order(&mut self, function: &Function) {
        let (cfg, count) = (&self.cfg, function.blocks.len());
        let (mut sizes, mut next) = (vec![1; count], vec![1; count]);
        let children = cfg.reverse_postorder().iter().filter_map(|&it| Some((it as usize, cfg.idom(it)? as usize)));
        children.clone().rev().for_each(|(block, parent)| sizes[parent] += sizes[block]);
        self.positions.clear();
        self.positions.resize(count, 0);
        self.places.clear();
        self.places.resize(sizes[0] as usize, Place { block: 0, loop_end: 0, first_source: NONE, depths: [0; 2] });
        for (block, parent) in children {
            let position = next[parent];
            (self.positions[block], next[block], next[parent]) = (position, position + 1, position + sizes[block]);
            self.places[position as usize].block = block as u32;
        }
    }

    fn find_scopes(&mut self, machine: &StackMachine, function: &Function) {
        for position in 0..self.places.len() as u32 {
            let block = self.places[position as usize].block;
            let is_table = function.block_code(block).last().is_some_and(|last| last.opcode == machine.table);
            for edge in function.successors(block) {
                let to = self.positions[edge.to as usize];
                let place = &mut self.places[to as usize];
                if to <= position {
                    place.loop_end = position + 1;
                } else if to != position + 1 || is_table {
                    place.first_source = place.first_source.min(position);
                }
            }
        }
        self.scopes.clear();
        let mut outermost: Vec<Scope> = Vec::new();
        for (start, place) in self.places.iter().enumerate().rev().filter(|(_, place)| place.loop_end != 0) {
            let mut end = place.loop_end;
            while let Some(inner) = outermost.pop_if(|inner| inner.start < end) {
                end = end.max(inner.end);
            }
            outermost.push(Scope { start: start as u32, end, is_loop: true });
            self.scopes.extend(outermost.last());
        }
        let ends = (0..).zip(&self.places).filter(|(_, place)| place.first_source != NONE);
        self.scopes.extend(ends.map(|(end, place)| Scope { start: place.first_source, end, is_loop: false }));
        self.scopes.sort_by_key(|scope| scope.end);
        outermost.clear();
        for scope in &mut self.scopes {
            while let Some(inner) = outermost.pop_if(|inner| inner.end > scope.start) {
                scope.start = scope.start.min(inner.start);
            }
            outermost.push(*scope);
        }
        // The next to open is last.
        self.scopes.sort_by_key(|scope| std::cmp::Reverse(scope.start));
    }

    fn write(&mut self, target: &Target, machine: &StackMachine, function: &mut Function) {
        let (code, mut open) = (&mut self.spare, Vec::<Scope>::new());
        let mut tables = std::mem::take(&mut function.jump_tables);
        tables.sort_by_key(|table| table.block);
        code.clear();
        for position in 0..=self.places.len() as u32 {
            while let Some(scope) = open.pop_if(|scope| scope.end == position) {
                code.push(function.new_inst(if scope.is_loop { machine.end_loop } else { machine.end_block }, &[], 0));
            }
            while let Some(scope) = self.scopes.pop_if(|scope| scope.start == position) {
                let (place, kind) = if scope.is_loop { (scope.start, 0) } else { (scope.end, 1) };
                self.places[place as usize].depths[kind] = open.len() as u32;
                open.push(scope);
                code.push(function.new_inst([machine.open_loop, machine.open_block][kind], &[], 0));
            }
            let Some(&Place { block, .. }) = self.places.get(position as usize) else { break };
            let successors: Vec<_> =
                function.successors(block).iter().map(|it| self.positions[it.to as usize]).collect();
            let depth = |to: u32| {
                let outside = self.places[to as usize].depths[usize::from(to > position)];
                Operand::Immediate((open.len() as u32 - 1 - outside) as i32)
            };
            let own = function.block_code(block);
            let branch = own.last().copied().filter(|last| target.instruction(last.opcode).has(Properties::BRANCH));
            let stops = own.last().is_some_and(|last| target.instruction(last.opcode).has(Properties::BARRIER));
            code.extend_from_slice(&own[..own.len() - usize::from(branch.is_some())]);
            let on_stack = Operand::physical(target.pointer_class, PhysReg::NONE);
            let onward = match (branch, &successors[..]) {
                (Some(branch), _) if let Ok(table) = tables.binary_search_by_key(&block, |table| table.block) => {
                    let entries = tables[table].entries.iter().map(|&entry| depth(successors[entry as usize]));
                    let operands: Vec<_> = [on_stack].into_iter().chain(entries).collect();
                    code.push(function.new_inst(branch.opcode, &operands, branch.source));
                    None
                }
                (Some(branch), &[taken, other]) => {
                    let [taken, other] = if taken == position + 1 { [other, taken] } else { [taken, other] };
                    if taken != successors[0] {
                        invert(target, machine, function, code);
                    }
                    code.push(function.new_inst(branch.opcode, &[on_stack, depth(taken)], branch.source));
                    Some(other)
                }
                (_, []) => {
                    code.extend((!stops).then(|| function.new_inst(machine.unreachable, &[], 0)));
                    None
                }
                _ => Some(successors[0]),
            };
            code.extend(
                onward.filter(|&to| to != position + 1).map(|to| function.new_inst(target.frame.jump, &[depth(to)], 0)),
            );
        }
        // The end of the function returns, and must be seen to have the result.
        if code.pop_if(|last| target.instruction(last.opcode).has(Properties::RETURN)).is_none()
            && !function.signatures[0].results.is_empty()
        {
            code.push(function.new_inst(machine.unreachable, &[], 0));
        }
        std::mem::swap(&mut function.code, code);
        function.blocks.clear();
        function.blocks.push(Block { code: 0..function.code.len() as u32, ..Block::default() });
    }
}

/// The last instruction of `code` has left the condition.
fn invert(target: &Target, machine: &StackMachine, function: &mut Function, code: &mut Vec<Inst>) {
    match code.last_mut() {
        Some(last) if last.opcode == machine.not => drop(code.pop()),
        Some(last) if let Some(inverse) = target.instruction(last.opcode).inverse => last.opcode = inverse,
        _ => code.push(function.new_inst(machine.not, &[Operand::physical(target.pointer_class, PhysReg::NONE); 2], 0)),
    }
}

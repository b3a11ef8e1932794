//! Writes the blocks in their order, with explicit branches.
//!
//! Where a block would jump to a small one, it gets a copy of it instead. Copying this late changes no edges, so the
//! dispatch block of an interpreter costs its own length for each handler, however many successors it has.

use super::Exit;
use super::order::{Order, UNPLACED};
use crate::mir::{Block, CallSite, Function, Holes, Inst, Operand, expand};
use crate::target::{Features, Opcode, Properties, Target};

/// How many instructions a copied tail may have, by how it ends.
const MOST_TO_DISPATCH: usize = 16;
const MOST_TO_RETURN: usize = 3;
const MOST_TO_BRANCH: usize = 3;
const MOST_TAIL_BLOCKS: usize = 3;
/// Only a jump that runs more often than the function is worth more code.
const HOT_FREQUENCY: f32 = 1.0;
/// A jump that is rarer than this gives way only to a bare return.
const RARE_FREQUENCY: f32 = 0.25;

#[derive(Default)]
pub struct Writer {
    blocks: Vec<Block>,
}

impl Writer {
    pub fn run(
        &mut self,
        target: &Target,
        function: &mut Function,
        order: &Order,
        optimize: bool,
        code: &mut Vec<Inst>,
    ) {
        let copies_tails = optimize && !function.features.has(Features::OPTIMIZE_FOR_SIZE);
        self.blocks.clear();
        code.clear();
        for (position, &block) in order.blocks.iter().enumerate() {
            let start = code.len() as u32;
            let mut site = Site { target, function, order, next: position as u32 + 1, code, source: 0 };
            let mut last = block;
            let copied = match Exit::of(target, site.function, block) {
                Exit::Jump(to) if copies_tails && site.function.blocks[block as usize].action.is_none() => {
                    site.tail_length(block, to)
                }
                _ => 0,
            };
            for _ in 0..copied {
                site.write_body(last, 0);
                last = site.function.successors(last)[0].to;
            }
            site.write_block(last);
            let (code, edges) = (start..code.len() as u32, function.blocks[last as usize].edges.clone());
            self.blocks.push(Block { code, edges, ..function.blocks[block as usize] });
        }

        for table in &mut function.jump_tables {
            let edges = &function.edges[function.blocks[table.block as usize].edges.start as usize..];
            table.entries.iter_mut().for_each(|entry| *entry = order.positions[edges[*entry as usize].to as usize]);
            table.block = order.positions[table.block as usize];
            debug_assert_ne!(table.block, UNPLACED);
        }
        function.edges.iter_mut().for_each(|edge| edge.to = order.positions[edge.to as usize]);
        std::mem::swap(&mut function.blocks, &mut self.blocks);
        std::mem::swap(&mut function.code, code);
    }
}

/// The writing of one block.
struct Site<'a> {
    target: &'a Target,
    function: &'a mut Function,
    order: &'a Order,
    /// The position that control falls through to.
    next: u32,
    code: &'a mut Vec<Inst>,
    source: u32,
}

impl Site<'_> {
    fn position(&self, block: u32) -> u32 {
        self.order.positions[block as usize]
    }

    /// How many blocks to copy from `to` on, in the place of a jump there.
    fn tail_length(&self, from: u32, mut to: u32) -> usize {
        let function = &*self.function;
        let is_hot = function.blocks[from as usize].frequency > HOT_FREQUENCY;
        let mut size = 0;
        for length in 1..=MOST_TAIL_BLOCKS {
            let code = function.block_code(to);
            if self.position(to) == self.next || code.len() > 2 * MOST_TO_DISPATCH {
                return 0;
            }
            for inst in code.iter().filter(|inst| inst.opcode != Opcode::UNWIND) {
                let info = self.target.instruction(inst.opcode);
                if inst.opcode == Opcode::LABEL || info.has(Properties::CALL) && !info.has(Properties::RETURN) {
                    return 0;
                }
                size += info.expansion.filter(|_| !info.is_relaxed()).map_or(1, <[_]>::len);
            }
            let edges = function.successors(to);
            let most = match Exit::of(self.target, function, to) {
                Exit::Jump(onward) if self.position(onward) == self.next => 1,
                Exit::Jump(onward) => {
                    to = onward;
                    continue;
                }
                Exit::Stop if function.blocks[from as usize].frequency < RARE_FREQUENCY => 1,
                Exit::Stop => MOST_TO_RETURN,
                Exit::Indirect if is_hot || function.blocks[edges[0].to as usize].address.is_some() => MOST_TO_DISPATCH,
                Exit::Indirect => 0,
                Exit::Conditional => {
                    let falls = edges.iter().any(|edge| self.position(edge.to) == self.next);
                    // If the original mostly branches away, so does the copy, and the jump is saved.
                    let branches_away =
                        edges.iter().any(|it| it.probability > 0.5 && self.position(it.to) != self.position(to) + 1);
                    if falls || is_hot && branches_away { MOST_TO_BRANCH } else { 0 }
                }
            };
            return if size <= most { length } else { 0 };
        }
        0
    }

    /// Writes a block's instructions, but for the last `held_back`.
    #[inline]
    fn write_body(&mut self, block: u32, held_back: u32) {
        let range = self.function.blocks[block as usize].code.clone();
        for index in range.start..range.end - held_back {
            let inst = self.function.code[index as usize];
            self.source = inst.source;
            expand(self.target, self.function, inst, self.code);
        }
    }

    fn write_block(&mut self, block: u32) {
        let exit = Exit::of(self.target, self.function, block);
        match self.function.blocks[block as usize].action {
            Some(action) => self.write_invoke(block, action),
            None => self.write_body(block, matches!(exit, Exit::Conditional | Exit::Indirect).into()),
        }
        match exit {
            Exit::Stop => {}
            Exit::Jump(to) => {
                let own = self.function.blocks[block as usize].jump_source;
                self.source = if own == 0 { self.source } else { own };
                self.write_jump(to);
            }
            Exit::Indirect => self.write_branch(block, false),
            Exit::Conditional => {
                let edges = [0, 1].map(|position| self.function.successors(block)[position]);
                let [taken_is_next, other_is_next] = edges.map(|edge| self.position(edge.to) == self.next);
                let is_inverted = !other_is_next
                    && (taken_is_next || edges[1].probability > edges[0].probability)
                    && self.target.instruction(self.branch(block).opcode).inverse.is_some();
                self.write_branch(block, is_inverted);
                self.write_jump(edges[usize::from(!is_inverted)].to);
            }
        }
    }

    fn write_invoke(&mut self, block: u32, action: u32) {
        let (label, landing) = (self.function.label_count, self.position(self.function.successors(block)[1].to));
        self.function.label_count += 2;
        self.function.exceptions.call_sites.push(CallSite { label, landing, action });
        self.write_body(block, 1);
        self.write(Opcode::LABEL, &[Operand::Label(label)]);
        expand(self.target, self.function, self.branch(block), self.code);
        self.write(Opcode::LABEL, &[Operand::Label(label + 1)]);
    }

    fn branch(&self, block: u32) -> Inst {
        self.function.code[self.function.blocks[block as usize].code.end as usize - 1]
    }

    fn write_branch(&mut self, block: u32, is_inverted: bool) {
        let branch = self.branch(block);
        let opcode = self.target.instruction(branch.opcode).inverse.filter(|_| is_inverted).unwrap_or(branch.opcode);
        let mut operands = Holes::from_slice(self.function.operands_of(branch));
        for operand in &mut operands {
            if let Operand::Successor(position) = *operand {
                let edge = self.function.successors(block)[position as usize ^ usize::from(is_inverted)];
                *operand = Operand::Block(self.position(edge.to));
            }
        }
        self.source = branch.source;
        self.write(opcode, &operands);
    }

    fn write_jump(&mut self, to: u32) {
        if self.position(to) != self.next {
            self.write(self.target.frame.jump, &[Operand::Block(self.position(to))]);
        }
    }

    fn write(&mut self, opcode: Opcode, operands: &[Operand]) {
        let inst = self.function.new_inst(opcode, operands, self.source);
        expand(self.target, self.function, inst, self.code);
    }
}

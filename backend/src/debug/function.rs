//! Describes one function. Each machine instruction knows the IR instruction that it came from, and so its location.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::scopes::ScopeTree;
use super::{FunctionInfo, Home, Piece, Position, Row, Variable};
use crate::error::Result;
use crate::ir::{self, Body, Field, LocationId, MetadataId, Module, NodeKind, Operand};
use crate::mir::{self, Function, Inst, StackAddress, StackPlace};
use crate::target::Opcode;

/// Holds the buffers that are reused from function to function of one module.
#[derive(Default)]
pub struct Describer {
    tree: ScopeTree,
    /// For each of the body's declares.
    objects: Vec<Option<StackPlace>>,
    /// The unit that was looked at last, and whether it wants debug information.
    unit: Option<(MetadataId, bool)>,
    spare: Vec<Inst>,
}

/// Finds the locations of machine instructions.
struct Locator<'a> {
    insts: &'a [ir::Inst],
    last: (u32, Option<LocationId>),
}

impl Locator<'_> {
    fn of(&mut self, inst: Inst) -> Option<LocationId> {
        if matches!(inst.opcode, Opcode::LABEL | Opcode::UNWIND) {
            return None;
        }
        if self.last.0 != inst.source {
            let index = self.insts.binary_search_by_key(&inst.source, |inst| inst.offset);
            self.last = (inst.source, index.ok().and_then(|index| self.insts[index].location.expand()));
        }
        self.last.1
    }
}

impl Describer {
    /// Call it while `object_of` still knows which stack object an IR value points into.
    pub fn note_objects(&mut self, body: &Body, object_of: impl Fn(ir::Value) -> Option<StackPlace>) {
        self.objects.clear();
        self.objects.extend(body.declares.iter().map(|declare| declare.address.and_then(&object_of)));
    }

    /// Describes the final code, and puts a label before each row. `home` says where a place in a stack object is.
    pub fn run(
        &mut self,
        module: &Module,
        body: &Body,
        function: &mut Function,
        home: impl Fn(u32, i64) -> Option<StackAddress>,
    ) -> Result<Option<Box<FunctionInfo>>> {
        let Some(id) = body.subprogram else { return Ok(None) };
        let subprogram = module.node(id)?;
        let Some(unit) = subprogram.node(Field::Unit).filter(|_| subprogram.kind == NodeKind::Subprogram) else {
            return Ok(None);
        };
        if self.unit.is_none_or(|known| known.0 != unit) {
            self.unit = Some((unit, module.node(unit)?.number(Field::EmissionKind) != 0));
        }
        if self.unit != Some((unit, true)) {
            return Ok(None);
        }
        self.tree.reset(id);
        let line = [Field::ScopeLine, Field::Line].map(|field| subprogram.number(field) as u32);
        let start = Position {
            file: subprogram.node(Field::File),
            line: if line[0] != 0 { line[0] } else { line[1] },
            column: 0,
        };
        let (mut rows, starts) = self.rows(module, body, function, start)?;
        rows.push(Row { is_bound: true, ..rows[0] });
        let ranges = self.tree.finish(rows.len() as u32 - 1);
        let variables = self.variables(module, body, subprogram.node(Field::RetainedNodes), home)?;
        let first_label = self.add_labels(function, &starts);
        let scopes = std::mem::take(&mut self.tree.scopes);
        Ok(Some(Box::new(FunctionInfo { unit, rows, first_label, scopes, ranges, variables })))
    }

    /// The rows, and the index of each one's first instruction.
    fn rows(
        &mut self,
        module: &Module,
        body: &Body,
        function: &Function,
        start: Position,
    ) -> Result<(Vec<Row>, Vec<u32>)> {
        let mut row = Row { place: 0, position: start, is_statement: true, ends_prologue: false, is_bound: true };
        let (mut rows, mut starts) = (vec![row], vec![0]);
        let (mut locator, mut last) = (Locator { insts: body.all_insts(), last: (0, None) }, None);
        // Line 0 belongs to no line, and interrupts none.
        let mut line = None;
        for (number, block) in function.blocks.iter().enumerate() {
            let mut is_first = number != 0;
            for index in block.code.clone() {
                // An instruction without a location goes with the one before it, or at a block's start the one after.
                let Some(id) = locator.of(function.code[index as usize]) else { continue };
                let (location, starts_block) = (body[id], std::mem::take(&mut is_first));
                if last == Some(location) || location.line == 0 && line.is_none() {
                    continue;
                }
                let position = self.tree.position(module, location)?;
                let is_new_scope =
                    last.is_none_or(|last| (last.scope, last.inlined_at) != (location.scope, location.inlined_at));
                let is_bound = is_new_scope && {
                    let scope = self.tree.find(module, (location.scope, location.inlined_at))?;
                    self.tree.enter(scope, rows.len() as u32)
                };
                last = Some(location);
                let ends_prologue = line.is_none();
                if !is_bound && !ends_prologue && position == row.position {
                    continue;
                }
                let is_statement = position.line != 0 && line.replace((position.file, position.line)) != line;
                row = Row { place: 0, position, is_statement, ends_prologue, is_bound };
                rows.push(row);
                starts.push(if starts_block { block.code.start } else { index });
            }
        }
        Ok((rows, starts))
    }

    /// Returns the first label.
    fn add_labels(&mut self, function: &mut Function, starts: &[u32]) -> u32 {
        let first = function.label_count;
        let label = |function: &mut Function| {
            function.label_count += 1;
            function.new_inst(Opcode::LABEL, &[mir::Operand::Label(function.label_count - 1)], 0)
        };
        let mut starts = starts.iter().peekable();
        function.rewrite_code(&mut self.spare, |function, block, old, new| {
            if block == 0 {
                starts.next();
                new.push(label(function));
            }
            for (index, &inst) in function.blocks[block as usize].code.clone().zip(old) {
                new.extend(starts.next_if_eq(&&index).map(|_| label(function)));
                new.push(inst);
            }
            if block as usize + 1 == function.blocks.len() {
                new.push(label(function));
            }
        });
        first
    }

    /// Those that are declared, and the function's own that were optimised away. A scope without code has none.
    fn variables(
        &mut self,
        module: &Module,
        body: &Body,
        retained: Option<MetadataId>,
        home: impl Fn(u32, i64) -> Option<StackAddress>,
    ) -> Result<Vec<Variable>> {
        let retained = retained.map(|id| module.node(id)).transpose()?;
        let retained =
            retained.iter().flat_map(|list| list.items().filter_map(Operand::node)).map(|id| (id, None, None));
        let declared = body.declares.iter().zip(&self.objects).filter_map(|(declare, object)| {
            let (expression, fragment) = (Some(declare.expression), Some(declare.fragment));
            let piece = object.and_then(|place| {
                Some(Piece {
                    home: Home::Stack(home(place.object, place.offset)?),
                    is_indirect: place.holds_address,
                    expression,
                    fragment,
                })
            });
            Some((declare.variable, body[declare.location?].inlined_at, piece))
        });
        let (mut variables, mut indices) = (Vec::new(), HashMap::default());
        for (id, inlined_at, piece) in retained.chain(declared) {
            let index = match indices.entry((id, inlined_at)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let node = module.node(id)?;
                    let Some(scope) = node.node(Field::Scope).filter(|_| node.kind == NodeKind::LocalVariable) else {
                        continue;
                    };
                    let (scope, argument) =
                        (self.tree.find(module, (scope, inlined_at))?, node.number(Field::Arg) as u32);
                    variables.push(Variable { node: id, scope, argument, pieces: Vec::new() });
                    *entry.insert(variables.len() - 1)
                }
            };
            variables[index].pieces.extend(piece);
        }
        variables.retain(|variable| !self.tree.scopes[variable.scope as usize].ranges.is_empty());
        variables.sort_by_key(|variable| variable.argument.wrapping_sub(1));
        Ok(variables)
    }
}

//! The tree of a function's scopes, and the rows that each of them covers.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use super::{MAX_DEPTH, Position, Scope};
use crate::error::{Error, Result};
use crate::ir::{Field, Location, MetadataId, Module, NodeKind};

/// A scope's node, and the call that it was inlined at.
type Key = (MetadataId, Option<MetadataId>);

/// Stands for the index of a scope whose surroundings are being looked up.
const OPEN: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Facts {
    kind: NodeKind,
    parent: Option<MetadataId>,
    file: Option<MetadataId>,
}

#[derive(Default)]
pub struct ScopeTree {
    /// Kept from function to function, since many inline the same ones.
    facts: HashMap<MetadataId, Facts>,
    indices: HashMap<Key, u32>,
    path: Vec<(Key, NodeKind, Option<Position>)>,
    pub scopes: Vec<Scope>,
    current: u32,
    /// Each a scope and rows. Meanwhile a scope's `ranges` starts at the row where it was last entered.
    ranges: Vec<(u32, Range<u32>)>,
}

impl ScopeTree {
    pub fn reset(&mut self, subprogram: MetadataId) {
        // Clearing costs the table's capacity, which one huge function must not impose on all later ones.
        if self.indices.capacity() > 8 * self.indices.len() + 256 {
            self.indices = HashMap::default();
        }
        self.indices.clear();
        self.ranges.clear();
        self.current = 0;
        self.scopes =
            vec![Scope { node: subprogram, parent: 0, depth: 0, call: None, is_inlined: false, ranges: 0..0 }];
    }

    fn facts(&mut self, module: &Module, id: MetadataId) -> Result<Facts> {
        Ok(match self.facts.entry(id) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let node = module.node(id)?;
                *entry.insert(Facts { kind: node.kind, parent: node.node(Field::Scope), file: node.node(Field::File) })
            }
        })
    }

    pub fn position(&mut self, module: &Module, location: Location) -> Result<Position> {
        Ok(Position { file: self.facts(module, location.scope)?.file, line: location.line, column: location.column })
    }

    /// The index of a scope, which is added with those around it if it is new.
    pub fn find(&mut self, module: &Module, mut key: Key) -> Result<u32> {
        self.path.clear();
        let mut index = loop {
            match self.indices.entry(key) {
                Entry::Occupied(entry) if *entry.get() == OPEN => {
                    return Err(Error::new("a scope of the debug information lies within itself"));
                }
                Entry::Occupied(entry) => break *entry.get(),
                Entry::Vacant(entry) => entry.insert(OPEN),
            };
            let Facts { kind, parent, .. } = self.facts(module, key.0)?;
            let (call, outer) = match (kind, key.1) {
                (NodeKind::LexicalBlock | NodeKind::LexicalBlockFile, _) => {
                    (None, parent.map(|parent| (parent, key.1)))
                }
                (NodeKind::Subprogram, Some(call)) if let Some(call) = Location::of(&module.node(call)?) => {
                    (Some(self.position(module, call)?), Some((call.scope, call.inlined_at)))
                }
                _ => (None, None),
            };
            self.path.push((key, kind, call));
            let Some(outer) = outer else { break 0 };
            key = outer;
        };
        while let Some((key, kind, call)) = self.path.pop() {
            let Scope { depth, is_inlined, .. } = self.scopes[index as usize];
            if kind == NodeKind::LexicalBlock && depth < MAX_DEPTH || call.is_some() && depth < 2 * MAX_DEPTH {
                let is_inlined = is_inlined || call.is_some();
                self.scopes.push(Scope {
                    node: key.0,
                    parent: index,
                    depth: depth + 1,
                    call,
                    is_inlined,
                    ranges: 0..0,
                });
                index = self.scopes.len() as u32 - 1;
            }
            self.indices.insert(key, index);
        }
        Ok(index)
    }

    /// Says that the code is in `scope` from `row` on, and tells whether it was in another.
    pub fn enter(&mut self, scope: u32, row: u32) -> bool {
        let (mut left, mut entered) = (std::mem::replace(&mut self.current, scope), scope);
        let changes = left != entered;
        while left != entered {
            let (old, new) = (&self.scopes[left as usize], &self.scopes[entered as usize]);
            if old.depth >= new.depth {
                self.ranges.push((left, old.ranges.start..row));
                left = old.parent;
            } else {
                let new = &mut self.scopes[entered as usize];
                (new.ranges.start, entered) = (row, new.parent);
            }
        }
        changes
    }

    /// Gives each scope its part of the ranges that are returned.
    pub fn finish(&mut self, last_row: u32) -> Vec<Range<u32>> {
        self.enter(0, last_row);
        self.ranges.push((0, 0..last_row));
        self.ranges.sort_by_key(|range| range.0);
        let mut start = 0;
        for run in self.ranges.chunk_by(|a, b| a.0 == b.0) {
            self.scopes[run[0].0 as usize].ranges = start..start + run.len() as u32;
            start += run.len() as u32;
        }
        self.ranges.iter().map(|range| range.1.clone()).collect()
    }
}

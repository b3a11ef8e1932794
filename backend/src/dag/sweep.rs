//! What phases share as they pass over the DAG: the order, forwarding, and use counts.

use super::{Dag, Node, Value, op};

impl Dag {
    /// The value that stands for `value` now.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self.op(value) == op::REPLACED {
            value = self[value].words[0];
        }
        value
    }

    #[inline]
    pub(crate) fn resolve_operands(&mut self, value: Value) {
        for index in 0..usize::from(self[value].count) {
            self[value].words[index] = self.resolve(self[value].words[index]);
        }
        for index in self[value].list_range() {
            self.lists[index] = self.resolve(self.lists[index]);
        }
    }

    /// Hands each placed node to `visit`, which pushes what is to stay on the new `order`.
    pub(crate) fn sweep<E>(&mut self, mut visit: impl FnMut(&mut Self, Value) -> Result<(), E>) -> Result<(), E> {
        let old = std::mem::replace(&mut self.order, std::mem::take(&mut self.spare_order));
        self.order.clear();
        let mut start = 0;
        for block in 0..self.order_ends.len() {
            let end = self.order_ends[block] as usize;
            self.block = block as u32;
            for &value in &old[start..end] {
                self.source = self[value].source;
                visit(self, value)?;
            }
            (start, self.order_ends[block]) = (end, self.order.len() as u32);
        }
        self.spare_order = old;
        Ok(())
    }

    /// The nodes that were made just before or after one. Nodes do not list their users, but most are among these.
    pub(crate) fn made_near(&self, value: Value) -> impl Iterator<Item = Value> + use<> {
        const REACH: u32 = 48;
        (value.0.saturating_sub(REACH)..(value.0 + REACH).min(self.nodes.len() as u32)).map(Value)
    }

    /// Makes `old` stand for `new`, and leaves use counts as they are.
    pub(crate) fn forward(&mut self, old: Value, new: Value) {
        self[old] = Node { words: [new, Value::NONE, Value::NONE], ..Node::new(op::REPLACED, self.ty(old), &[]) };
    }

    /// Gives the users of `old` to `new`, and removes what only `old` used.
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        self[new].uses += self[old].uses;
        self.remove(old);
        self.forward(old, new);
    }

    /// Removes a node, and all without effect that only it used.
    pub(crate) fn remove(&mut self, value: Value) {
        let mut next = Some(value);
        while let Some(value) = next {
            let node = self[value];
            self[value] = Node { block: node.block, ..Node::new(op::REMOVED, node.ty, &[]) };
            for index in 0..usize::from(node.count) {
                self.release(node.words[index]);
            }
            for index in node.list_range() {
                self.release(self.lists[index]);
            }
            next = self.worklist.pop();
        }
    }

    fn release(&mut self, operand: Value) {
        let operand = self.resolve(operand);
        if self.is_floating(operand) || self.op(operand) == op::REMOVED {
            return;
        }
        self[operand].uses -= 1;
        if self.is_dead(operand) {
            self.worklist.push(operand);
        }
    }

    #[inline]
    pub(crate) fn is_dead(&self, value: Value) -> bool {
        self[value].uses == 0 && !self.has_effect(value)
    }

    /// Removes the pending nodes from `first` on.
    pub(crate) fn abandon(&mut self, first: usize) {
        while self.pending.len() > first {
            let value = self.pending[self.pending.len() - 1];
            self.pending.truncate(self.pending.len() - 1);
            let node = self[value];
            self[value] = Node::new(op::REMOVED, node.ty, &[]);
            for operand in node.operands().iter().chain(&self.lists[node.list_range()]) {
                self.nodes[operand.index()].uses -= 1;
            }
        }
    }

    /// Counts the uses by nodes that an effect depends on, and resolves their operands. All other nodes are then dead.
    pub(crate) fn count_uses(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.uses = 0);
        for position in 0..self.order.len() {
            let mut next = Some(self.order[position]).filter(|&root| self.has_effect(root));
            while let Some(value) = next {
                self.resolve_operands(value);
                let node = self[value];
                for index in 0..usize::from(node.count) {
                    self.count_use(node.words[index]);
                }
                for index in node.list_range() {
                    self.count_use(self.lists[index]);
                }
                next = self.worklist.pop();
            }
        }
    }

    #[inline]
    fn count_use(&mut self, operand: Value) {
        if self.is_dead(operand) && !self.is_floating(operand) {
            self.worklist.push(operand);
        }
        self[operand].uses += 1;
    }
}

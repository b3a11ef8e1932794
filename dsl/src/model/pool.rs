//! Interned slices: equal contents get equal ids.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::Index;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PoolId<T>(u32, PhantomData<T>);

impl<T> PoolId<T> {
    pub const fn new(index: usize) -> Self {
        PoolId(index as u32, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Finds ids by content. An entry keeps its hash, so that growing never reads the contents again.
#[derive(Default)]
pub(super) struct IdTable(HashTable<(u32, u32)>);

impl IdTable {
    pub fn hash(content: impl Hash) -> u32 {
        FixedState::default().hash_one(content) as u32
    }

    /// The table takes its bucket from the low bits and its tag from the high ones.
    fn widen(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    pub fn find(&self, hash: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        self.0.find(Self::widen(hash), |&(id, seen)| seen == hash && matches(id)).map(|&(id, _)| id)
    }

    /// The id that `matches`; if there is none, `fresh` is entered.
    #[inline]
    pub fn find_or_enter(&mut self, hash: u32, fresh: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        match self.0.entry(Self::widen(hash), |&(id, seen)| seen == hash && matches(id), |&(_, h)| Self::widen(h)) {
            Entry::Occupied(found) => Some(found.get().0),
            Entry::Vacant(place) => {
                place.insert((fresh, hash));
                None
            }
        }
    }
}

pub(crate) struct Pool<T> {
    items: Vec<T>,
    /// Slice `n` is `items[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    table: IdTable,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { items: Vec::new(), bounds: vec![0], table: IdTable::default() }
    }
}

impl<T: Copy + Eq + Hash> Pool<T> {
    pub fn intern(&mut self, slice: &[T]) -> PoolId<T> {
        let Pool { items, bounds, table } = self;
        let fresh = bounds.len() as u32 - 1;
        let matches = |id: u32| items[bounds[id as usize]..bounds[id as usize + 1]] == *slice;
        let id = table.find_or_enter(IdTable::hash(slice), fresh, matches).unwrap_or_else(|| {
            items.extend_from_slice(slice);
            bounds.push(items.len());
            fresh
        });
        PoolId::new(id as usize)
    }

    pub fn find(&self, slice: &[T]) -> Option<PoolId<T>> {
        let id = self.table.find(IdTable::hash(slice), |id| self[PoolId::new(id as usize)] == *slice)?;
        Some(PoolId::new(id as usize))
    }
}

impl<T> Index<PoolId<T>> for Pool<T> {
    type Output = [T];

    fn index(&self, id: PoolId<T>) -> &[T] {
        let index = id.index();
        &self.items[self.bounds[index]..self.bounds[index + 1]]
    }
}

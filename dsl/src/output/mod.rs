//! The two forms in which llvm-tblgen prints records, byte for byte.

mod json;
mod text;

use crate::model::{RecordId, Store};

fn sorted_by_name(store: &Store, records: impl IntoIterator<Item = RecordId>) -> Vec<RecordId> {
    let mut named: Vec<_> = records.into_iter().map(|record| (store.record_name(record), record)).collect();
    named.sort_unstable_by_key(|&(name, _)| name);
    named.into_iter().map(|(_, record)| record).collect()
}

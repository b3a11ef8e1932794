//! Shares the functions of a module among threads.

use super::{Job, Worker};
use crate::emit::FunctionCode;
use crate::ir::GlobalId;
use crate::report::Report;
use crate::{Error, Result, read};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Below this many bytes of function bodies for each, more threads cost more than they save.
const BYTES_FOR_A_THREAD: usize = 32 << 10;

/// Threads take the largest function that is left. What each function gives does not depend on who compiles it.
pub(super) fn compile_functions(job: &Job<'_>, report: &mut Report) -> Result<Vec<FunctionCode>> {
    let size = |id: GlobalId| job.module.function(id).and_then(|function| function.body_size).unwrap_or(0) as usize;
    let mut queue: Vec<_> = job.module.defined_functions().collect();
    let useful = queue.len().min(queue.iter().map(|&id| size(id)).sum::<usize>() / BYTES_FOR_A_THREAD);
    let threads = match job.settings.threads {
        _ if useful <= 1 => 1,
        0 => std::thread::available_parallelism().map_or(1, usize::from).min(useful),
        most => most.min(useful),
    };
    let next = AtomicUsize::new(0);
    let work = |queue: &[GlobalId]| {
        let mut worker = Worker::new(job);
        let ids = std::iter::from_fn(|| queue.get(next.fetch_add(1, Ordering::Relaxed)));
        ids.map(|&id| (id, worker.function(id), worker.take_report())).collect::<Vec<_>>()
    };
    let shares: Vec<_> = if threads == 1 {
        vec![work(&queue)]
    } else {
        queue.sort_by_key(|&id| Reverse(size(id)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::new(format!("can't start threads: {error}")))?;
        pool.install(|| (0..threads).into_par_iter().map(|_| work(&queue)).collect())
    };
    let mut all: Vec<_> = shares.into_iter().flatten().collect();
    all.sort_by_key(|&(id, ..)| id);
    all.into_iter()
        .map(|(id, code, own)| {
            own.into_iter().for_each(|own| report.append(*own));
            code.map_err(|error| read::place_error(job.module, Some(id), error))
        })
        .collect()
}

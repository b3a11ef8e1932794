//! Checks dominators and loops against their definitions.

use super::*;
use proptest::prelude::*;

fn reaches(edges: &[Vec<u32>], from: u32, to: u32, avoiding: u32) -> bool {
    let mut seen = vec![false; edges.len()];
    let mut worklist = vec![from];
    while let Some(block) = worklist.pop() {
        if block != avoiding && !std::mem::replace(&mut seen[block as usize], true) {
            worklist.extend(&edges[block as usize]);
        }
    }
    seen[to as usize]
}

fn graphs() -> impl Strategy<Value = Vec<Vec<u32>>> {
    (1..14u32).prop_flat_map(|count| prop::collection::vec(prop::collection::vec(0..count, 0..4), count as usize))
}

proptest! {
    #[test]
    fn dominators_and_loops_match_their_definitions(edges in graphs()) {
        let (mut cfg, mut loops) = (Cfg::default(), Loops::default());
        cfg.compute(edges.len(), |block, list| list.extend(&edges[block as usize]));
        loops.compute(&cfg);
        let blocks = 0..edges.len() as u32;
        for b in blocks.clone() {
            let reachable = reaches(&edges, 0, b, NONE);
            prop_assert_eq!(cfg.is_reachable(b), reachable);
            let mut depth = 0;
            for a in blocks.clone() {
                prop_assert_eq!(cfg.predecessor_index(a, b).is_some(), edges[a as usize].contains(&b));
                prop_assert_eq!(cfg.dominates(a, b), reachable && !reaches(&edges, 0, b, a));
                let mut latches = cfg.predecessors(a).iter().filter(|&&latch| cfg.dominates(a, latch));
                let inside = reachable && latches.any(|&latch| a == b || reaches(&edges, b, latch, a));
                prop_assert_eq!(loops.is_header(a) && loops.contains(loops.innermost(a).unwrap(), b), inside);
                depth += u32::from(inside);
            }
            prop_assert_eq!(loops.depth(b), depth);
        }
    }
}

#[test]
fn deep_nests_need_no_stack() {
    let (mut cfg, mut loops) = (Cfg::default(), Loops::default());
    let count = 100_000;
    cfg.compute(count as usize, |block, list| {
        list.extend((block + 1 < count).then_some(block + 1));
        list.extend((block >= count / 2).then(|| count - 1 - block));
    });
    loops.compute(&cfg);
    assert_eq!(cfg.idom(count - 1), Some(count - 2));
    assert_eq!(loops.depth(count / 2), count / 2);
}

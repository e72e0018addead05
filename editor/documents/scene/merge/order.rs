//! Merges two sides' changes to the order of a list.

use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

pub(super) struct Order<K> {
    pub merged: Vec<K>,
    /// Those that the two sides have moved to different places. They are where ours has them.
    pub disputed: Vec<K>,
}

/// The fewest members of `side` that must have been added or moved to make it from `base`.
fn placed<'a, K: Eq + Hash>(base: &[&'a K], side: &[&'a K]) -> FxHashSet<&'a K> {
    let ranks: FxHashMap<&K, usize> = base.iter().enumerate().map(|(rank, &key)| (key, rank)).collect();
    // The others are a longest run of rising ranks. `ends` has the rank and the index that end the best of each length.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous = vec![None; side.len()];
    for (index, key) in side.iter().enumerate() {
        let Some(&rank) = ranks.get(key) else { continue };
        let length = ends.partition_point(|&(end, _)| end < rank);
        previous[index] = ends[..length].last().map(|&(_, index)| index);
        match ends.get_mut(length) {
            Some(end) => *end = (rank, index),
            None => ends.push((rank, index)),
        }
    }
    let mut placed: FxHashSet<&K> = side.iter().copied().collect();
    for index in std::iter::successors(ends.last().map(|&(_, index)| index), |&index| previous[index]) {
        placed.remove(side[index]);
    }
    placed
}

/// Members that neither side has moved keep their order. Each of the others goes after the nearest of those that its
/// side has before it, ours ahead of theirs.
pub(super) fn merge_order<K: Clone + Eq + Hash>(versions: [&[K]; 3], is_member: impl Fn(&K) -> bool) -> Order<K> {
    let [base, ours, theirs] = versions.map(|keys| keys.iter().filter(|key| is_member(key)).collect::<Vec<&K>>());
    if ours == theirs {
        return Order { merged: ours.into_iter().cloned().collect(), disputed: Vec::new() };
    }
    let by_us = placed(&base, &ours);
    let by_them = placed(&base, &theirs);
    let mut still = base;
    still.retain(|key| !by_us.contains(key) && !by_them.contains(key));
    let gap_after: FxHashMap<&K, usize> = still.iter().enumerate().map(|(index, &key)| (key, index + 1)).collect();

    let mut gaps: Vec<[Vec<&K>; 2]> = vec![Default::default(); still.len() + 1];
    let mut our_gaps = FxHashMap::default();
    let mut disputed = Vec::new();
    for (side, (keys, placed)) in [(&ours, &by_us), (&theirs, &by_them)].into_iter().enumerate() {
        let mut gap = 0;
        for &key in keys {
            gap = gap_after.get(key).copied().unwrap_or(gap);
            if !placed.contains(key) {
                continue;
            }
            if *our_gaps.entry(key).or_insert(gap) == gap {
                gaps[gap][side].push(key);
            } else {
                disputed.push(key.clone());
            }
        }
    }

    let mut merged = Vec::new();
    for (gap, [ours, theirs]) in gaps.into_iter().enumerate() {
        // What theirs alone has put here stays ahead of the next one that both have.
        let mut ahead_of: FxHashMap<&K, Vec<&K>> = FxHashMap::default();
        let mut waiting = Vec::new();
        for key in theirs {
            if by_us.contains(key) {
                ahead_of.insert(key, std::mem::take(&mut waiting));
            } else {
                waiting.push(key);
            }
        }
        for key in ours {
            merged.extend(ahead_of.remove(key).into_iter().flatten().chain([key]).cloned());
        }
        merged.extend(waiting.into_iter().chain(still.get(gap).copied()).cloned());
    }
    Order { merged, disputed }
}

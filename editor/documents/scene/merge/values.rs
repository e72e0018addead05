//! Merges two sides' changes to one value. Versions come in the order base, ours, theirs.

use cuelight_runtime::schema::{Fields, Name, Value, lookup};
use rustc_hash::FxHashSet;
use std::hash::Hash;
use std::ops::Range;

/// The side that has changed, unless both have changed in different ways.
pub(super) fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// All that either side has added, and none that either has removed.
pub(super) fn merge_sets<T: Clone + Eq + Hash>(versions: [&[T]; 3]) -> Vec<T> {
    if let Some(side) = pick(versions) {
        return side.to_vec();
    }
    let [base, ours, theirs] = versions.map(|items| items.iter().collect::<FxHashSet<&T>>());
    let kept = versions[1].iter().filter(|item| theirs.contains(item) || !base.contains(item));
    let added = versions[2].iter().filter(|item| !base.contains(item) && !ours.contains(item));
    kept.chain(added).cloned().collect()
}

/// Every name that any version has, once.
pub(super) fn names<'a>(versions: &[&'a Fields]) -> Vec<&'a Name> {
    let mut seen = FxHashSet::default();
    versions.iter().flat_map(|fields| fields.iter()).map(|(name, _)| name).filter(|name| seen.insert(*name)).collect()
}

/// Both sides have changed the same thing, in different ways.
pub(super) struct Clash;

/// `None` is a value that is not there. A vector or a colour counts as one value.
pub(super) fn merge_values(versions: [Option<&Value>; 3]) -> Result<Option<Value>, Clash> {
    use Value::{List, Map, Record, Variant};
    if let Some(side) = pick(versions) {
        return Ok(side.cloned());
    }
    let [Some(base), Some(ours), Some(theirs)] = versions else { return Err(Clash) };
    Ok(Some(match [base, ours, theirs] {
        [Record(base), Record(ours), Record(theirs)] => Record(merge_named([base, ours, theirs])?),
        [Map(base), Map(ours), Map(theirs)] => Map(merge_named([base, ours, theirs])?),
        [Variant(a, Some(base)), Variant(b, Some(ours)), Variant(c, Some(theirs))] if a == b && b == c => {
            Variant(a.clone(), Some(merge_named([base, ours, theirs])?))
        }
        [List(base), List(ours), List(theirs)] => List(merge_lists(base, ours, theirs).ok_or(Clash)?),
        _ => return Err(Clash),
    }))
}

fn merge_named(versions: [&Fields; 3]) -> Result<Fields, Clash> {
    let mut merged = Fields::new();
    for name in names(&versions) {
        merged.extend(merge_values(versions.map(|fields| lookup(fields, name)))?.map(|value| (name.clone(), value)));
    }
    Ok(merged)
}

/// The one stretch of `base` that `side` has replaced, and what with.
fn splice<'a>(base: &[Value], side: &'a [Value]) -> (Range<usize>, &'a [Value]) {
    let start = base.iter().zip(side).take_while(|(a, b)| a == b).count();
    let same_end = base[start..].iter().rev().zip(side[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start..base.len() - same_end, &side[start..side.len() - same_end])
}

/// Items have no ids, so each counts as one value: a field must not land in an item that has taken its own one's place.
fn merge_lists(base: &[Value], ours: &[Value], theirs: &[Value]) -> Option<Vec<Value>> {
    if base.len() == ours.len() && base.len() == theirs.len() {
        return (0..base.len()).map(|index| pick([&base[index], &ours[index], &theirs[index]]).cloned()).collect();
    }
    let mut splices = [splice(base, ours), splice(base, theirs)];
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let [(first, first_items), (second, mut second_items)] = splices;
    if first.end > second.start {
        return None;
    }
    if first == second {
        // Both have added items here, and those that both have added count once.
        second_items = &second_items[first_items.iter().zip(second_items).take_while(|(a, b)| a == b).count()..];
    }
    Some(
        [&base[..first.start], first_items, &base[first.end..second.start], second_items, &base[second.end..]].concat(),
    )
}

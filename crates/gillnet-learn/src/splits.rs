//! Dividing examples into folds.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

/// A fold for each example, such that a group stays in one fold and each stratum is spread as evenly as that allows.
/// A group counts towards the stratum of its first example.
pub fn grouped_folds(strata: &[usize], groups: &[usize], folds: usize, seed: u64) -> Vec<usize> {
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    groups.iter().enumerate().for_each(|(example, &group)| members.entry(group).or_default().push(example));
    let mut members: Vec<Vec<usize>> = members.into_values().collect();
    members.shuffle(&mut crate::random(seed, 0));
    members.sort_by_key(|group| std::cmp::Reverse(group.len()));

    let mut filled: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut assigned = vec![0; groups.len()];
    for group in members {
        let sizes = filled.entry(strata[group[0]]).or_insert_with(|| vec![0; folds]);
        let emptiest = (0..folds).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[emptiest] += group.len();
        group.into_iter().for_each(|example| assigned[example] = emptiest);
    }
    assigned
}

/// A fold for each example, with both classes spread evenly.
pub fn stratified_folds(positive: &[bool], folds: usize, seed: u64) -> Vec<usize> {
    let strata: Vec<usize> = positive.iter().map(|&label| usize::from(label)).collect();
    grouped_folds(&strata, &(0..positive.len()).collect::<Vec<_>>(), folds, seed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_spread_evenly_and_the_seed_decides() {
        let positive: Vec<bool> = (0..100).map(|example| example < 20).collect();
        let folds = stratified_folds(&positive, 5, 1);
        for fold in 0..5 {
            assert_eq!(folds[..20].iter().filter(|&&assigned| assigned == fold).count(), 4);
            assert_eq!(folds[20..].iter().filter(|&&assigned| assigned == fold).count(), 16);
        }
        assert_eq!(folds, stratified_folds(&positive, 5, 1));
        assert_ne!(folds, stratified_folds(&positive, 5, 2));
    }

    #[test]
    fn a_group_is_never_split() {
        let groups: Vec<usize> = (0..60).map(|example| example * example % 13).collect();
        let folds = grouped_folds(&[0; 60], &groups, 3, 7);
        assert!((0..60).all(|a| (0..60).all(|b| groups[a] != groups[b] || folds[a] == folds[b])));
        assert!((0..3).all(|fold| folds.contains(&fold)));
    }
}

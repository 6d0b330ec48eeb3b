//! Exact path-dependent TreeSHAP for symmetric trees.
//!
//! Each level of a tree is answered left, answered right, or unknown and averaged by cover. One pass from the leaves
//! up gives the expected value of all 3^depth such states; a leaf's Shapley values are weighted sums of those.

use std::sync::OnceLock;

use super::{DEEPEST, LANES, SymmetricTrees, Tree, blocks};
use crate::Matrix;

impl SymmetricTrees {
    /// Each column's contribution to each row's margin. It runs on one thread.
    pub fn explain(&self, matrix: &Matrix) -> Matrix {
        let mut contributions = vec![0.0; matrix.values().len()];
        let games = self.games.get_or_init(|| self.trees.iter().map(Game::new).collect());
        if matrix.height() == 1 {
            // With every leaf found first, the cache misses on their values overlap.
            let leaves: Vec<usize> = self.trees.iter().map(|tree| tree.leaf(matrix.values())).collect();
            games.iter().zip(leaves).for_each(|(game, leaf)| game.add(leaf, &mut contributions));
        } else {
            for (block, rows) in blocks(matrix).zip(contributions.chunks_mut(LANES * self.width)) {
                for (tree, game) in self.trees.iter().zip(games) {
                    for (leaf, row) in tree.leaves(&block).into_iter().zip(rows.chunks_mut(self.width)) {
                        game.add(leaf as usize, row);
                    }
                }
            }
        }
        Matrix::new(contributions, self.width)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Game {
    /// The players: the distinct columns that the tree asks about.
    columns: Vec<usize>,
    /// The player of each level, from the root down.
    players: Vec<usize>,
    /// By state, in base 3 with the root highest: 0 is unknown, 1 left and 2 right.
    expected: Vec<f32>,
    /// Shapley's weight for joining a coalition of each size.
    weights: [f32; DEEPEST + 1],
    /// The players' values, for the leaves that have been met.
    by_leaf: Vec<OnceLock<[f32; DEEPEST]>>,
}

impl Game {
    fn new(tree: &Tree) -> Self {
        let mut columns: Vec<usize> = tree.questions.iter().map(|question| question.column as usize).collect();
        columns.sort_unstable();
        columns.dedup();
        let players = tree
            .questions
            .iter()
            .map(|question| columns.partition_point(|&column| column < question.column as usize))
            .collect();

        let (mut expected, mut covers, mut states) = (tree.values.clone(), tree.covers.clone(), 1);
        while covers.len() > 1 {
            let mut above = Vec::with_capacity(expected.len() / 2 * 3);
            for (siblings, cover) in expected.chunks(2 * states).zip(covers.chunks(2)) {
                let (left, right) = siblings.split_at(states);
                let to_right = if cover[0] + cover[1] > 0.0 { cover[1] / (cover[0] + cover[1]) } else { 0.5 };
                above.extend(left.iter().zip(right).map(|(left, right)| left + (right - left) * to_right));
                above.extend_from_slice(siblings);
            }
            (expected, covers, states) = (above, covers.chunks(2).map(|pair| pair[0] + pair[1]).collect(), 3 * states);
        }

        let mut weights = [0.0; DEEPEST + 1];
        for size in 0..columns.len() {
            weights[size] = if size == 0 {
                1.0 / columns.len() as f32
            } else {
                weights[size - 1] * size as f32 / (columns.len() - size) as f32
            };
        }
        Self { columns, players, expected, weights, by_leaf: vec![OnceLock::new(); tree.values.len()] }
    }

    #[inline]
    fn add(&self, leaf: usize, row: &mut [f32]) {
        let shares = self.by_leaf[leaf].get_or_init(|| self.shapley(leaf));
        self.columns.iter().zip(shares).for_each(|(&column, share)| row[column] += *share);
    }

    fn shapley(&self, leaf: usize) -> [f32; DEEPEST] {
        let mut steps = [0; DEEPEST];
        for (height, &player) in self.players.iter().rev().enumerate() {
            steps[player] += (1 + (leaf >> height & 1)) * 3usize.pow(height as u32);
        }
        let (mut states, mut shares) = ([0u16; 1 << DEEPEST], [0.0; DEEPEST]);
        for coalition in 0..1usize << self.columns.len() {
            if coalition > 0 {
                states[coalition] =
                    states[coalition & (coalition - 1)] + steps[coalition.trailing_zeros() as usize] as u16;
            }
            let (value, size) = (self.expected[usize::from(states[coalition])], coalition.count_ones() as usize);
            let (inside, outside) = (value * self.weights[size.saturating_sub(1)], -value * self.weights[size]);
            for (player, share) in shares.iter_mut().enumerate() {
                *share += if coalition >> player & 1 == 1 { inside } else { outside };
            }
        }
        shares
    }
}

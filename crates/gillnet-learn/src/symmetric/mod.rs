//! Symmetric (oblivious) boosted trees: every node of a level asks the same question.
//!
//! A row's leaf is then a few comparisons, and its exact SHAP values depend on that leaf alone. That makes explaining
//! thousands of rows about as cheap as scoring them.

mod shap;
mod xgboost;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::{Error, Matrix, Progress, TreeSettings, Trees};

const DEEPEST: usize = 8;
/// Rows compared at once, so that the comparisons become vector instructions.
const LANES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Question {
    column: u32,
    /// A value at or above it goes right.
    threshold: f32,
    missing_goes_right: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tree {
    /// From the root down. The root's answer is the highest bit of a leaf's number.
    questions: Vec<Question>,
    values: Vec<f32>,
    /// The training weight (sum of Hessians) in each leaf.
    covers: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SymmetricTrees {
    width: usize,
    bias: f32,
    trees: Vec<Tree>,
    /// One for each tree, kept so that explaining one row costs little more than scoring it.
    #[serde(skip)]
    games: OnceLock<Vec<shap::Game>>,
}

impl SymmetricTrees {
    pub fn fit(
        matrix: Matrix,
        positive: &[bool],
        weights: &[f32],
        settings: &TreeSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let model = Self::flatten(&Trees::grow(matrix, positive, Some(weights), settings, true, progress)?);
        model.check()?;
        Ok(model)
    }

    fn flatten(grown: &Trees) -> Self {
        let (bias, trees) = grown.parts();
        let flatten = |nodes: &[_]| {
            let nodes: &[hessboost::tree::Node] = nodes;
            let (mut level, mut questions) = (vec![(&nodes[0], nodes[0].sum_hess)], Vec::new());
            while let Some((split, _)) = level.iter().find(|(node, _)| !node.is_leaf()) {
                questions.push(Question {
                    column: split.split_feature,
                    threshold: split.split_cond,
                    missing_goes_right: !split.default_left,
                });
                // A node that stopped early stands in for both of its children.
                let children = |&(node, cover): &(_, f32)| {
                    let node: &hessboost::tree::Node = node;
                    [node.left, node.right].map(|child| {
                        nodes.get(child as usize).map_or((node, cover / 2.0), |child| (child, child.sum_hess))
                    })
                };
                level = level.iter().flat_map(children).collect();
            }
            let (values, covers) = level.iter().map(|(node, cover)| (node.leaf_value, *cover)).unzip();
            Tree { questions, values, covers }
        };
        let trees = trees.iter().map(|tree| flatten(tree.nodes())).collect();
        Self { width: grown.width(), bias, trees, games: OnceLock::new() }
    }

    /// Refuses trees that would be indexed out of bounds, as those from a file might be.
    pub fn check(&self) -> Result<(), Error> {
        let sound = |tree: &Tree| {
            tree.questions.len() <= DEEPEST
                && [&tree.values, &tree.covers].iter().all(|leaves| {
                    leaves.len() == 1 << tree.questions.len() && leaves.iter().all(|leaf| leaf.is_finite())
                })
                && tree.questions.iter().all(|question| (question.column as usize) < self.width)
        };
        if self.trees.iter().all(sound) { Ok(()) } else { Err(Error::Invalid("a tree is malformed")) }
    }

    /// The same trees on rows of `width` columns, where each column now stands at its entry in `places`.
    pub fn with_columns_at(mut self, places: &[u32], width: usize) -> Self {
        let questions = self.trees.iter_mut().flat_map(|tree| &mut tree.questions);
        questions.for_each(|question| question.column = places[question.column as usize]);
        Self { width, ..self }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The log-odds of each row. It runs on one thread: callers split their work before they make the rows.
    pub fn margins(&self, matrix: &Matrix) -> Vec<f32> {
        let mut margins = Vec::with_capacity(matrix.height() + LANES);
        for block in blocks(matrix) {
            margins.extend(gillnet_simd::vectorised(
                #[inline(always)]
                || self.block_margins(&block),
            ));
        }
        margins.truncate(matrix.height());
        margins
    }

    #[inline(always)]
    fn block_margins(&self, block: &[[f32; LANES]]) -> [f32; LANES] {
        let mut sums = [self.bias; LANES];
        for tree in &self.trees {
            // A mask in place of a bounds check: a tree has a power of two of leaves.
            let Some(mask) = tree.values.len().checked_sub(1) else { continue };
            let leaves = tree.leaves(block);
            for lane in 0..LANES {
                sums[lane] += tree.values[leaves[lane] as usize & mask];
            }
        }
        sums
    }
}

/// The matrix in groups of [`LANES`] rows, each stored by column.
fn blocks(matrix: &Matrix) -> impl Iterator<Item = Vec<[f32; LANES]>> {
    matrix.values().chunks(LANES * matrix.width()).map(|rows| {
        let mut block = vec![[0.0; LANES]; matrix.width()];
        for (lane, row) in rows.chunks(matrix.width()).enumerate() {
            block.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
        }
        block
    })
}

impl Tree {
    #[inline]
    fn leaf(&self, row: &[f32]) -> usize {
        self.questions.iter().fold(0, |leaf, question| {
            let value = row[question.column as usize];
            2 * leaf + usize::from((value >= question.threshold) | (value.is_nan() & question.missing_goes_right))
        })
    }

    #[inline(always)]
    fn leaves(&self, block: &[[f32; LANES]]) -> [u32; LANES] {
        // Arrays by value and no branch, or the compiler leaves half of this scalar.
        self.questions.iter().fold([0; LANES], |leaves, question| {
            let values = block[question.column as usize];
            let missing = if question.missing_goes_right { f32::INFINITY } else { f32::NAN };
            let known = |value: f32| if value.is_nan() { missing } else { value };
            std::array::from_fn(|lane| 2 * leaves[lane] + u32::from(known(values[lane]) >= question.threshold))
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn scores_and_explanations_equal_the_general_algorithms() {
        let mut random = crate::random(1, 0);
        let values = (0..4 * 301).map(|_| if random.random_bool(0.1) { f32::NAN } else { random.random() }).collect();
        let matrix = Matrix::new(values, 4);
        let positive: Vec<bool> =
            matrix.rows().map(|row| (row[0] * row[1] > 0.2) ^ row[2].is_nan() ^ random.random_bool(0.05)).collect();
        let settings = TreeSettings { rounds: 30, depth: 5, ..TreeSettings::default() };
        let general = Trees::grow(matrix.clone(), &positive, None, &settings, true, &|_, _| {}).unwrap();
        let symmetric = SymmetricTrees::flatten(&general);
        symmetric.check().unwrap();

        for (margin, score) in symmetric.margins(&matrix).into_iter().zip(general.predict(&matrix).unwrap()) {
            assert!((crate::sigmoid(margin) - score).abs() < 1e-5);
        }
        let (ours, theirs) = (symmetric.explain(&matrix), general.explain(&matrix).unwrap());
        for (row, in_batch) in matrix.rows().zip(ours.rows()) {
            assert_eq!(symmetric.explain(&Matrix::new(row.to_vec(), 4)).values(), in_batch);
        }
        assert!(theirs.values().iter().any(|contribution| contribution.abs() > 1.0));
        for (ours, theirs) in ours.values().iter().zip(theirs.values()) {
            assert!((ours - theirs).abs() < 1e-3, "{ours} is not {theirs}");
        }
    }
}

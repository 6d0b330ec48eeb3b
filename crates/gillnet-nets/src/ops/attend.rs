//! Graph attention in one pass: score each edge, take the softmax over each target's edges, and sum the messages.
//! An edge keeps one number a head, its *share*, and never a copy of its message.

use std::sync::Arc;

use rayon::prelude::*;

use super::attend_loops::Layer;
use super::matrix::{sum_tasks, tasks};
use super::scoring::Scorer;
use super::{Activation, Kernel, Matrix, Operands, Output, Scoring, Slopes, View, Wanted, pieces};
use crate::block::Block;

/// Its weights are the bias, then each head's attention vector if the scoring has one. An output row is the sum of
/// messages, then each head's sum of link features.
pub(crate) struct Attend {
    pub block: Arc<Block>,
    pub scoring: Scoring,
    pub heads: usize,
    /// The length of a message, all heads together.
    pub width: usize,
    pub activation: Activation,
}

impl Attend {
    /// The bias, and the rest.
    fn layer<'a>(&'a self, Operands { rows, weights, links, .. }: Operands<'a>) -> (&'a [f32], Layer<'a>) {
        let (bias, attention) = weights.split_at(self.width + self.heads * links.width);
        let scorer = Scorer { scoring: self.scoring, heads: self.heads, channels: self.width / self.heads, attention };
        (bias, Layer { block: &self.block, scorer, rows, links })
    }

    /// Cuts `width` values an edge into the pieces that belong to each task of targets.
    fn by_task<'a>(&self, values: &'a mut [f32], width: usize) -> Vec<&'a mut [f32]> {
        pieces(values, tasks(self.block.targets()).map(|task| self.block.span(task).len() * width))
    }
}

impl Kernel for Attend {
    fn forward(&self, operands: Operands) -> Output {
        let (bias, layer) = self.layer(operands);
        let mut output = operands.pool.matrix(self.block.targets(), bias.len());
        let mut shares = operands.pool.matrix(self.block.edges.len(), self.heads);
        output.tasks().zip(self.by_task(shares.values(), self.heads)).for_each(|((task, values), shares)| {
            layer.specialised(
                #[inline(always)]
                |layer| {
                    layer.shares(task.clone(), shares);
                    layer.sum_messages(task.clone(), shares, values);
                    self.activation.apply(values, task.start, bias.len(), bias);
                },
            );
        });
        Output { rows: output, notes: Some(shares) }
    }

    fn backward(
        &self,
        operands: Operands,
        output: View,
        notes: Option<Matrix>,
        mut slope: Matrix,
        wanted: Wanted,
    ) -> Slopes {
        let (bias, layer) = self.layer(operands);
        let bias = self.activation.backward(output, &mut slope, bias.len());
        let shares = notes.expect("the forward pass keeps the shares");
        let (slope, shares, edges) = (slope.view(), shares.view(), self.block.edges.len());

        let mut rows = operands.pool.matrix(layer.rows.rows, layer.rows.width);
        let mut scores = operands.pool.matrix(edges, self.heads);
        let link_width = if wanted.links { layer.links.width } else { 0 };
        let mut links = operands.pool.matrix(edges, link_width);
        let of_edges = (self.by_task(scores.values(), self.heads), self.by_task(links.values(), link_width));
        let parts = rows.tasks().zip(of_edges).map(|((task, rows), (scores, links))| {
            let targets = task.start..task.end.min(self.block.targets());
            layer.specialised(
                #[inline(always)]
                |layer| layer.back_to_targets(targets, shares, slope, [rows, scores, links]),
            )
        });
        let attention = sum_tasks(layer.scorer.attention.len(), parts);

        let scores = scores.view();
        rows.tasks().for_each(|(task, rows)| {
            if task.start >= self.block.targets() {
                rows.fill(0.0);
            }
            layer.specialised(
                #[inline(always)]
                |layer| layer.back_to_sources(task, shares, scores, slope, rows),
            );
        });
        let weights = [bias, attention].concat();
        Slopes { rows: wanted.rows.then_some(rows), weights, links: wanted.links.then_some(links) }
    }
}

//! Graph attention in one pass: score each edge, take the softmax over each target's edges, and sum the messages.
//! An edge keeps one number a head, its *share*, and never a copy of its message.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::lanes::{add_scaled, dot, exp, vectorised};
use super::matrix::{sum_tasks, tasks};
use super::scoring::{Ends, Scorer};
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

/// The operands, as the loops read them.
#[derive(Clone, Copy)]
struct Layer<'a> {
    block: &'a Block,
    scorer: Scorer<'a>,
    rows: View<'a>,
    links: View<'a>,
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
            vectorised(
                #[inline(always)]
                || {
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
            vectorised(
                #[inline(always)]
                || layer.back_to_targets(targets, shares, slope, [rows, scores, links]),
            )
        });
        let attention = sum_tasks(layer.scorer.attention.len(), parts);

        let scores = scores.view();
        rows.tasks().for_each(|(task, rows)| {
            if task.start >= self.block.targets() {
                rows.fill(0.0);
            }
            vectorised(
                #[inline(always)]
                || layer.back_to_sources(task, shares, scores, slope, rows),
            );
        });
        let weights = [bias, attention].concat();
        Slopes { rows: wanted.rows.then_some(rows), weights, links: wanted.links.then_some(links) }
    }
}

impl<'a> Layer<'a> {
    #[inline(always)]
    fn ends(&self, source: usize, target: usize, place: usize) -> Ends<'a> {
        Ends { source: self.rows.row(source), target: self.rows.row(target), link: self.links.row(place) }
    }

    /// Where one head's message is in a row, and where its link features are in an output row.
    #[inline(always)]
    fn columns(&self, head: usize) -> (Range<usize>, Range<usize>) {
        let Scorer { heads, channels, .. } = self.scorer;
        let link = heads * channels + head * self.links.width;
        (head * channels..(head + 1) * channels, link..link + self.links.width)
    }

    #[inline(always)]
    fn shares(&self, targets: Range<usize>, shares: &mut [f32]) {
        let (heads, first) = (self.scorer.heads, self.block.span(targets.clone()).start);
        for target in targets.clone() {
            let span = self.block.span(target..target + 1);
            let scores = &mut shares[(span.start - first) * heads..(span.end - first) * heads];
            for (place, scores) in span.clone().zip(scores.chunks_exact_mut(heads)) {
                let ends = self.ends(self.block.edges[place].end as usize, target, place);
                for (head, score) in scores.iter_mut().enumerate() {
                    *score = self.scorer.score(head, ends);
                }
            }
            for head in 0..heads {
                let highest = (0..span.len()).fold(f32::MIN, |most, edge| most.max(scores[edge * heads + head]));
                (0..span.len()).for_each(|edge| scores[edge * heads + head] -= highest);
            }
        }
        for share in shares.iter_mut() {
            *share = exp(*share);
        }
        for target in targets {
            let (span, edges) = (self.block.span(target..target + 1), self.block.edges_into(target));
            let shares = &mut shares[(span.start - first) * heads..(span.end - first) * heads];
            for head in 0..heads {
                let total: f32 =
                    edges.iter().enumerate().map(|(at, edge)| shares[at * heads + head] * edge.weight).sum();
                let scale = total.recip();
                edges.iter().enumerate().for_each(|(at, edge)| shares[at * heads + head] *= edge.weight * scale);
            }
        }
    }

    #[inline(always)]
    fn sum_messages(&self, targets: Range<usize>, shares: &[f32], output: &mut [f32]) {
        output.fill(0.0);
        let mut shares = shares.chunks_exact(self.scorer.heads);
        for (target, sums) in targets.clone().zip(output.chunks_exact_mut(output.len() / targets.len())) {
            for (place, shares) in self.block.span(target..target + 1).zip(&mut shares) {
                let ends = self.ends(self.block.edges[place].end as usize, target, place);
                for (head, &share) in shares.iter().enumerate() {
                    let (message, link) = self.columns(head);
                    add_scaled(&mut sums[message.clone()], share, &ends.source[message]);
                    if !ends.link.is_empty() {
                        add_scaled(&mut sums[link], share, ends.link);
                    }
                }
            }
        }
    }

    /// Writes the slopes of these targets' rows as targets, of their edges' scores, and of their links unless those are
    /// empty. Returns their part of the attention vectors' slope.
    #[inline(always)]
    fn back_to_targets(
        &self,
        targets: Range<usize>,
        shares: View,
        slope: View,
        [rows, scores, links]: [&mut [f32]; 3],
    ) -> Vec<f32> {
        rows.fill(0.0);
        links.fill(0.0);
        let (heads, first) = (self.scorer.heads, self.block.span(targets.clone()).start);
        let link_width = if links.is_empty() { 0 } else { self.links.width };
        let (mut attention, mut means) = (vec![0.0; self.scorer.attention.len()], vec![0.0; heads]);
        for (target, row) in targets.zip(rows.chunks_exact_mut(self.rows.width)) {
            let (span, slope) = (self.block.span(target..target + 1), slope.row(target));
            means.fill(0.0);
            for place in span.clone() {
                let ends = self.ends(self.block.edges[place].end as usize, target, place);
                for (head, (score, share)) in
                    scores[(place - first) * heads..].iter_mut().zip(shares.row(place)).enumerate()
                {
                    let (message, link) = self.columns(head);
                    *score = dot(&slope[message.clone()], &ends.source[message]);
                    if !ends.link.is_empty() {
                        *score += dot(&slope[link], ends.link);
                    }
                    means[head] += share * *score;
                }
            }
            for place in span {
                let ends = self.ends(self.block.edges[place].end as usize, target, place);
                let link = &mut links[(place - first) * link_width..][..link_width];
                for (head, (score, &share)) in
                    scores[(place - first) * heads..].iter_mut().zip(shares.row(place)).enumerate()
                {
                    if !link.is_empty() {
                        add_scaled(link, share, &slope[self.columns(head).1]);
                    }
                    let through_softmax = share * (*score - means[head]);
                    *score = self.scorer.back_to_target(head, ends, through_softmax, [row, &mut attention, link]);
                }
            }
        }
        attention
    }

    /// Adds the slopes of these rows as sources.
    #[inline(always)]
    fn back_to_sources(&self, sources: Range<usize>, shares: View, scores: View, slope: View, rows: &mut [f32]) {
        let by_source = self.block.by_source();
        for (source, row) in sources.zip(rows.chunks_exact_mut(self.rows.width)) {
            for at in by_source.span(source) {
                let (target, place) = (by_source.edges[at].end as usize, by_source.places[at] as usize);
                let (ends, slope) = (self.ends(source, target, place), slope.row(target));
                for (head, (&share, &score)) in shares.row(place).iter().zip(scores.row(place)).enumerate() {
                    let (message, _) = self.columns(head);
                    add_scaled(&mut row[message.clone()], share, &slope[message]);
                    self.scorer.back_to_source(head, ends, score, row);
                }
            }
        }
    }
}

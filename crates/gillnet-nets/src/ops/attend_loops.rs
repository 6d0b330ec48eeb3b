//! The loops of graph attention over one task's rows.

use std::ops::Range;

use super::lanes::{add_scaled, dot, exp, vectorised};
use super::scoring::{Ends, Scorer};
use super::{Scoring, View};
use crate::block::Block;

/// The operands of [`super::Attend`], as the loops read them.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub block: &'a Block,
    pub scorer: Scorer<'a>,
    pub rows: View<'a>,
    pub links: View<'a>,
}

impl<'a> Layer<'a> {
    /// Runs `work` vectorised and, for the usual sizes, compiled with those as constants: an edge's loops are so short
    /// that their set-up would otherwise take most of the time.
    #[inline(always)]
    pub(super) fn specialised<T>(self, work: impl FnOnce(Self) -> T) -> T {
        let Scorer { scoring, heads, channels, .. } = self.scorer;
        match (scoring, heads, channels, self.links.width) {
            (Scoring::Static, 4, 16, 0) => self.sized::<false, 4, 16, 0, T>(work),
            (Scoring::Static, 1, 64, 0) => self.sized::<false, 1, 64, 0, T>(work),
            (Scoring::Static, 1, 2, 0) => self.sized::<false, 1, 2, 0, T>(work),
            (Scoring::Static, 4, 16, 6) => self.sized::<false, 4, 16, 6, T>(work),
            (Scoring::Static, 4, 16, 8) => self.sized::<false, 4, 16, 8, T>(work),
            (Scoring::Dynamic, 4, 16, 0) => self.sized::<true, 4, 16, 0, T>(work),
            (Scoring::Dynamic, 1, 64, 0) => self.sized::<true, 1, 64, 0, T>(work),
            (Scoring::Dynamic, 1, 2, 0) => self.sized::<true, 1, 2, 0, T>(work),
            _ => vectorised(
                #[inline(always)]
                || work(self),
            ),
        }
    }

    #[inline(always)]
    fn sized<const DYNAMIC: bool, const HEADS: usize, const CHANNELS: usize, const LINK: usize, T>(
        mut self,
        work: impl FnOnce(Self) -> T,
    ) -> T {
        vectorised(
            #[inline(always)]
            move || {
                let scoring = if DYNAMIC { Scoring::Dynamic } else { Scoring::Static };
                self.scorer = Scorer { scoring, heads: HEADS, channels: CHANNELS, ..self.scorer };
                self.rows = self.rows.columns(0, HEADS * (CHANNELS + if DYNAMIC { CHANNELS } else { 2 }));
                self.links = self.links.columns(0, LINK);
                work(self)
            },
        )
    }

    #[inline(always)]
    fn output_width(&self) -> usize {
        self.scorer.heads * (self.scorer.channels + self.links.width)
    }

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
    pub(super) fn shares(&self, targets: Range<usize>, shares: &mut [f32]) {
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
    pub(super) fn sum_messages(&self, targets: Range<usize>, shares: &[f32], output: &mut [f32]) {
        output.fill(0.0);
        let mut shares = shares.chunks_exact(self.scorer.heads);
        for (target, sums) in targets.zip(output.chunks_exact_mut(self.output_width())) {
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
    pub(super) fn back_to_targets(
        &self,
        targets: Range<usize>,
        shares: View,
        slope: View,
        [rows, scores, links]: [&mut [f32]; 3],
    ) -> Vec<f32> {
        let (shares, slope) = (shares.columns(0, self.scorer.heads), slope.columns(0, self.output_width()));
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
                    scores[(place - first) * heads..][..heads].iter_mut().zip(shares.row(place)).enumerate()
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
                    scores[(place - first) * heads..][..heads].iter_mut().zip(shares.row(place)).enumerate()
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
    pub(super) fn back_to_sources(
        &self,
        sources: Range<usize>,
        shares: View,
        scores: View,
        slope: View,
        rows: &mut [f32],
    ) {
        let (shares, scores) = (shares.columns(0, self.scorer.heads), scores.columns(0, self.scorer.heads));
        let slope = slope.columns(0, self.output_width());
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

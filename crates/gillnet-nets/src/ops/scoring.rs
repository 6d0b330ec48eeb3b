//! How one head of graph attention scores an edge, and the derivatives of that.

use super::lanes::{add, add_scaled, dot, sum};

const LEAK: f32 = 0.2;

/// In both, a row starts with the node's message.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scoring {
    /// GAT and EGAT: LeakyReLU(source's score + target's score + a·link). After the message come the node's score as a
    /// source for each head, and as a target for each.
    Static,
    /// GATv2: a·LeakyReLU(source's message + target's query). After the message comes the node's query.
    Dynamic,
}

/// The rows at an edge's ends, and its own.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub source: &'a [f32],
    pub target: &'a [f32],
    pub link: &'a [f32],
}

#[derive(Clone, Copy)]
pub(super) struct Scorer<'a> {
    pub scoring: Scoring,
    pub heads: usize,
    /// The length of one head's part of a message.
    pub channels: usize,
    /// Each head's a.
    pub attention: &'a [f32],
}

#[inline(always)]
fn leaky(x: f32) -> f32 {
    if x > LEAK * x { x } else { LEAK * x }
}

#[inline(always)]
fn leak(x: f32) -> f32 {
    if x > 0.0 { 1.0 } else { LEAK }
}

impl Scorer<'_> {
    #[inline(always)]
    fn static_sum(&self, head: usize, Ends { source, target, link }: Ends) -> f32 {
        let at = self.heads * self.channels + head;
        let ends = source[at] + target[at + self.heads];
        if link.is_empty() { ends } else { ends + dot(link, &self.attention[head * link.len()..]) }
    }

    /// One head's a, message and query.
    #[inline(always)]
    fn dynamic_parts<'a>(&'a self, head: usize, ends: Ends<'a>) -> [&'a [f32]; 3] {
        let at = head * self.channels;
        [&self.attention[at..][..self.channels], &ends.source[at..], &ends.target[self.heads * self.channels + at..]]
    }

    #[inline(always)]
    pub(super) fn score(&self, head: usize, ends: Ends) -> f32 {
        match self.scoring {
            Scoring::Static => leaky(self.static_sum(head, ends)),
            Scoring::Dynamic => sum(self.dynamic_parts(head, ends), |[a, message, query]| a * leaky(message + query)),
        }
    }

    /// Adds what the score's slope gives to the target's row, to a, and to the link unless its slopes are empty.
    /// Returns the slope to hand to [`Scorer::back_to_source`].
    #[inline(always)]
    pub(super) fn back_to_target(
        &self,
        head: usize,
        ends: Ends,
        slope: f32,
        [target, attention, link]: [&mut [f32]; 3],
    ) -> f32 {
        let width = self.heads * self.channels;
        match self.scoring {
            Scoring::Static => {
                let slope = slope * leak(self.static_sum(head, ends));
                target[width + self.heads + head] += slope;
                if !ends.link.is_empty() {
                    let at = head * ends.link.len();
                    add_scaled(&mut attention[at..][..ends.link.len()], slope, ends.link);
                    add_scaled(link, slope, &self.attention[at..]);
                }
                slope
            }
            Scoring::Dynamic => {
                let (at, parts) = (head * self.channels, self.dynamic_parts(head, ends));
                add(&mut target[width + at..][..self.channels], parts, |[a, m, q]| slope * a * leak(m + q));
                add(&mut attention[at..][..self.channels], parts, |[_, m, q]| slope * leaky(m + q));
                slope
            }
        }
    }

    #[inline(always)]
    pub(super) fn back_to_source(&self, head: usize, ends: Ends, slope: f32, source: &mut [f32]) {
        match self.scoring {
            Scoring::Static => source[self.heads * self.channels + head] += slope,
            Scoring::Dynamic => {
                let message = &mut source[head * self.channels..][..self.channels];
                add(message, self.dynamic_parts(head, ends), |[a, m, q]| slope * a * leak(m + q));
            }
        }
    }
}

//! Scaled dot-product attention among the members of each ego graph, biased by the links on the path between them.
//! It runs on one thread: a batch of ego graphs is small, and threads take whole batches.

use std::ops::Range;
use std::sync::Arc;

use super::lanes::{add, add_scaled, dot, exp, sum, vectorised};
use super::matrix::{Write, product};
use super::{Kernel, Matrix, Operands, Output, Slopes, View, Wanted};
use crate::egos::{DISTANCES, Egos, Lanes, MEMBERS, Outlook};
use crate::graph::PAIR_FEATURES;

/// A row is a member's query, key and value. The weights are each head's for each distance, then each head's for
/// each feature of the path.
pub(crate) struct EgoAttend {
    pub egos: Arc<Egos>,
    pub heads: usize,
    /// Whether each distance has a softmax of its own, multiplied by its weight. If not, there is one softmax, and the
    /// weight is added to the scores.
    pub channels: bool,
    /// Whether only the centres attend, which gives one output row an ego graph.
    pub centres_only: bool,
}

/// One head in one ego graph.
struct Part<'a> {
    head: usize,
    /// The rows of all the members, and the output rows of those that attend.
    members: Range<usize>,
    outputs: Range<usize>,
    outlooks: &'a [Outlook],
    /// Where the head's columns start in a query, key, value or output.
    column: usize,
    query_key_value: [View<'a>; 3],
    distance: &'a [f32],
    path: &'a [f32],
}

impl EgoAttend {
    fn parts<'a>(&'a self, Operands { rows, weights, .. }: Operands<'a>) -> impl Iterator<Item = Part<'a>> {
        let (hidden, (distance, path)) = (rows.width / 3, weights.split_at(self.heads * DISTANCES));
        self.egos.spans().enumerate().flat_map(move |(ego, members)| {
            let outputs = if self.centres_only { ego..ego + 1 } else { members.clone() };
            let askers = members.start..members.start + outputs.len();
            (0..self.heads).map(move |head| {
                let column = head * hidden / self.heads;
                let third = |at, span: &Range<usize>| rows.rows(span.clone()).columns(at + column, hidden / self.heads);
                Part {
                    head,
                    members: members.clone(),
                    outputs: outputs.clone(),
                    outlooks: &self.egos.outlooks[askers.clone()],
                    column,
                    query_key_value: [third(0, &askers), third(hidden, &members), third(2 * hidden, &members)],
                    distance: &distance[head * DISTANCES..][..DISTANCES],
                    path: &path[head * PAIR_FEATURES..][..PAIR_FEATURES],
                }
            })
        })
    }

    /// Turns one member's dot products into softmaxes. Places without a member get 0.
    #[inline(always)]
    fn softmax(&self, part: &Part, outlook: &Outlook, products: &Lanes) -> Lanes {
        let mut scores = if self.channels { [0.0; MEMBERS] } else { spread(outlook, part.distance) };
        add_scaled(&mut scores, part.scale(), products);
        for (&weight, features) in part.path.iter().zip(&outlook.path) {
            add_scaled(&mut scores, weight, features);
        }
        let present = |at: usize| outlook.distance[at] < DISTANCES as f32;
        let mut highest: Lanes = lanes(|at| if present(at) { scores[at] } else { f32::MIN });
        for half in [16, 8, 4, 2, 1] {
            for at in 0..half {
                highest[at] = if highest[at] > highest[at + half] { highest[at] } else { highest[at + half] };
            }
        }
        for (at, score) in scores.iter_mut().enumerate() {
            let power = exp(*score - highest[0]);
            *score = if present(at) { power } else { 0.0 };
        }
        let totals = self.totals(outlook, &scores);
        lanes(|at| if present(at) { scores[at] / totals[at] } else { 0.0 })
    }

    /// At each place, the sum of the values that share its softmax.
    #[inline(always)]
    fn totals(&self, outlook: &Outlook, values: &Lanes) -> Lanes {
        if self.channels { spread(outlook, &by_distance(outlook, values)) } else { [sum([values], |[x]| x); MEMBERS] }
    }

    /// Multiplies by the weights of the channels, if there are any.
    #[inline(always)]
    fn mixed(&self, part: &Part, outlook: &Outlook, values: &Lanes) -> Lanes {
        if self.channels { times(values, &spread(outlook, part.distance)) } else { *values }
    }
}

impl Part<'_> {
    #[inline(always)]
    fn scale(&self) -> f32 {
        (self.query_key_value[0].width as f32).sqrt().recip()
    }

    /// Where its softmaxes are in the notes.
    fn notes(&self, heads: usize) -> Range<usize> {
        let start = self.outputs.start * heads + self.head * self.outputs.len();
        start..start + self.outputs.len()
    }

    fn square<'a>(&self, values: &'a [Lanes]) -> View<'a> {
        View::new(values.as_flattened(), self.outputs.len(), MEMBERS).columns(0, self.members.len())
    }
}

impl Kernel for EgoAttend {
    fn forward(&self, operands: Operands) -> Output {
        let rows = if self.centres_only { self.egos.spans().len() } else { operands.rows.rows };
        let hidden = operands.rows.width / 3;
        let (mut output, mut notes) =
            (operands.pool.matrix(rows, hidden), operands.pool.matrix(rows * self.heads, MEMBERS));
        let mut square = [[0.0; MEMBERS]; MEMBERS];
        for part in self.parts(operands) {
            let [query, key, value] = part.query_key_value;
            product(square.as_flattened_mut(), MEMBERS, Write::Over, query, key.transposed());
            let softmaxes = &mut notes.values().as_chunks_mut().0[part.notes(self.heads)];
            vectorised(
                #[inline(always)]
                || {
                    for ((row, softmax), outlook) in square.iter_mut().zip(softmaxes).zip(part.outlooks) {
                        *softmax = self.softmax(&part, outlook, row);
                        *row = self.mixed(&part, outlook, softmax);
                    }
                },
            );
            let out = &mut output.values()[part.outputs.start * hidden + part.column..];
            product(out, hidden, Write::Over, part.square(&square), value);
        }
        Output { rows: output, notes: Some(notes) }
    }

    fn backward(&self, operands: Operands, _: View, notes: Option<Matrix>, slope: Matrix, wanted: Wanted) -> Slopes {
        let mut notes = notes.expect("the forward pass keeps the softmaxes");
        let (width, hidden) = (operands.rows.width, slope.width);
        let mut rows = operands.pool.matrix(operands.rows.rows, width);
        rows.values().fill(0.0);
        let (mut distance, mut path) = (vec![[0.0; DISTANCES]; self.heads], vec![[0.0; PAIR_FEATURES]; self.heads]);
        let mut square = [[0.0; MEMBERS]; MEMBERS];
        for part in self.parts(operands) {
            let [query, key, value] = part.query_key_value;
            let slope = slope.view().rows(part.outputs.clone()).columns(part.column, value.width);
            product(square.as_flattened_mut(), MEMBERS, Write::Over, slope, value.transposed());
            let shares: &mut [Lanes] = &mut notes.values().as_chunks_mut().0[part.notes(self.heads)];
            vectorised(
                #[inline(always)]
                || {
                    for ((row, softmax), outlook) in square.iter_mut().zip(shares.iter_mut()).zip(part.outlooks) {
                        let by_channel = times(softmax, row);
                        let mut scores = self.mixed(&part, outlook, &by_channel);
                        let means = self.totals(outlook, &scores);
                        add(&mut scores, [softmax, &means], |[share, mean]| -share * mean);
                        let of_distance = by_distance(outlook, if self.channels { &by_channel } else { &scores });
                        add_scaled(&mut distance[part.head], 1.0, &of_distance);
                        for (sum, features) in path[part.head].iter_mut().zip(&outlook.path) {
                            *sum += dot(&scores, features);
                        }
                        *row = times(&scores, &[part.scale(); MEMBERS]);
                        *softmax = self.mixed(&part, outlook, softmax);
                    }
                },
            );
            let (out, scores) = (&mut rows.values()[part.members.start * width + part.column..], part.square(&square));
            product(out, width, Write::Over, scores, key);
            product(&mut out[hidden..], width, Write::Over, scores.transposed(), query);
            product(&mut out[2 * hidden..], width, Write::Over, part.square(shares).transposed(), slope);
        }
        let weights = [distance.as_flattened(), path.as_flattened()].concat();
        Slopes { rows: wanted.rows.then_some(rows), weights, links: None }
    }
}

/// Unlike `array::from_fn`, this is always inlined, and so vectorised.
#[inline(always)]
fn lanes(value: impl Fn(usize) -> f32) -> Lanes {
    let mut lanes = [0.0; MEMBERS];
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane = value(at);
    }
    lanes
}

#[inline(always)]
fn times(left: &Lanes, right: &Lanes) -> Lanes {
    lanes(|at| left[at] * right[at])
}

/// At each place, the value for its distance.
#[inline(always)]
fn spread(outlook: &Outlook, values: &[f32]) -> Lanes {
    let mut lanes = [0.0; MEMBERS];
    for (hops, &value) in values[..DISTANCES].iter().enumerate() {
        add(&mut lanes, [&outlook.distance], |[distance]| if distance == hops as f32 { value } else { 0.0 });
    }
    lanes
}

/// For each distance, the sum of the values at it.
#[inline(always)]
fn by_distance(outlook: &Outlook, values: &Lanes) -> [f32; DISTANCES] {
    let mut sums = [0.0; DISTANCES];
    for (hops, total) in sums.iter_mut().enumerate() {
        *total =
            sum([values, &outlook.distance], |[value, distance]| if distance == hops as f32 { value } else { 0.0 });
    }
    sums
}

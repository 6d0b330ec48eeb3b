//! Dense layers and graph convolutions: `activation(A X W + X V + b)`, with either product or both.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use super::fuse::{read, tensor};
use super::lanes::{add_scaled, vectorised};
use super::matrix::{Write, product, runs, sum_tasks, tasks};
use super::{Activation, Kernel, Matrix, Operands, Output, Pool, Slopes, View, Wanted};
use crate::block::{Block, Edge};

/// The rows that are gathered, multiplied and activated together, while in cache.
const TILE: usize = 128;

/// Its weights are W if it has a block, then V if `own`, then the bias if it has one.
pub(crate) struct Linear {
    /// A, and which rows are targets. Without it, all are.
    pub block: Option<Arc<Block>>,
    pub own: bool,
    pub width: usize,
    pub activation: Activation,
}

impl Linear {
    pub(crate) fn dense(width: usize, activation: Activation) -> Self {
        Self { block: None, own: true, width, activation }
    }

    /// The lengths of W and V.
    fn lengths(&self, inputs: usize) -> [usize; 2] {
        [self.block.is_some(), self.own].map(|has| usize::from(has) * inputs * self.width)
    }

    /// How V's product is written, which follows W's.
    fn second(&self) -> Write {
        if self.block.is_some() { Write::Add } else { Write::Over }
    }

    /// The slopes of W and V from some source rows, and those of the rows themselves if there is a place for them.
    fn backward_task(
        &self,
        operands: Operands,
        slope: View,
        task: Range<usize>,
        mut out: Option<&mut [f32]>,
    ) -> Vec<f32> {
        let (rows, inputs) = (operands.rows, operands.rows.width);
        let [heard, own] = self.lengths(inputs);
        let mut weight_slopes = vec![0.0; heard + own];
        let mut gathered = vec![0.0; if heard > 0 { TILE * self.width } else { 0 }];
        for tile in runs(task.clone(), TILE) {
            let mut through = |start: usize, slope: View, write| {
                let rows = rows.rows(tile.start..tile.start + slope.rows);
                product(&mut weight_slopes[start..], self.width, Write::Add, rows.transposed(), slope);
                if let Some(out) = &mut out {
                    let weights = View::new(&operands.weights[start..], inputs, self.width);
                    product(&mut out[(tile.start - task.start) * inputs..], inputs, write, slope, weights.transposed());
                }
            };
            if let Some(block) = &self.block {
                let by_source = block.by_source();
                gather(&mut gathered, tile.clone(), slope, |source| &by_source.edges[by_source.span(source)]);
                through(0, View::new(&gathered, tile.len(), self.width), Write::Over);
            }
            if self.own && tile.start < slope.rows {
                through(heard, slope.rows(tile.start..tile.end.min(slope.rows)), self.second());
            }
        }
        weight_slopes
    }
}

impl Kernel for Linear {
    fn forward(&self, Operands { rows, weights, pool, .. }: Operands) -> Output {
        let [heard, own] = self.lengths(rows.width);
        let matrix = |start| View::new(&weights[start..], rows.width, self.width);
        let mut output = pool.matrix(self.block.as_ref().map_or(rows.rows, |block| block.targets()), self.width);
        output.tasks().for_each(|(task, values)| {
            let mut gathered = vec![0.0; if heard > 0 { TILE * rows.width } else { 0 }];
            for (tile, values) in runs(task, TILE).zip(values.chunks_mut(TILE * self.width)) {
                if let Some(block) = &self.block {
                    gather(&mut gathered, tile.clone(), rows, |target| block.edges_into(target));
                    product(values, self.width, Write::Over, View::new(&gathered, tile.len(), rows.width), matrix(0));
                }
                if self.own {
                    product(values, self.width, self.second(), rows.rows(tile.clone()), matrix(heard));
                }
                vectorised(
                    #[inline(always)]
                    || self.activation.apply(values, tile.start, self.width, &weights[heard + own..]),
                );
            }
        });
        Output { rows: output, notes: None }
    }

    fn backward(
        &self,
        operands: Operands,
        output: View,
        _: Option<Matrix>,
        mut slope: Matrix,
        wanted: Wanted,
    ) -> Slopes {
        let Operands { rows, weights, pool, .. } = operands;
        let length = self.lengths(rows.width).iter().sum();
        let bias = self.activation.backward(output, &mut slope, weights.len() - length);
        let mut row_slopes = wanted.rows.then(|| pool.matrix(rows.rows, rows.width));
        let shares: Vec<_> = match &mut row_slopes {
            Some(slopes) => slopes.tasks().map(|(task, values)| (task, Some(values))).collect(),
            None => tasks(rows.rows).map(|task| (task, None)).collect(),
        };
        let parts = shares.into_par_iter().map(|(task, out)| self.backward_task(operands, slope.view(), task, out));
        Slopes { weights: [sum_tasks(length, parts), bias].concat(), rows: row_slopes, links: None }
    }
}

/// `A X` alone, of rows that need no slope.
pub(crate) fn aggregate(block: &Block, rows: &Tensor) -> Result<Tensor> {
    tensor(read([rows], |[rows]| {
        let mut output = Pool::default().matrix(block.targets(), rows.width);
        output.tasks().for_each(|(task, values)| gather(values, task, rows, |target| block.edges_into(target)));
        output
    })?)
}

/// Writes one row for each of `nodes`: the weighted sum of the rows at the other ends of its edges.
fn gather<'a>(out: &mut [f32], nodes: Range<usize>, rows: View, edges: impl Fn(usize) -> &'a [Edge]) {
    out[..nodes.len() * rows.width].fill(0.0);
    vectorised(
        #[inline(always)]
        || {
            for (node, sum) in nodes.zip(out.chunks_exact_mut(rows.width)) {
                for edge in edges(node) {
                    add_scaled(sum, edge.weight, rows.row(edge.end as usize));
                }
            }
        },
    );
}

//! One gradient step on a whole batch.
//!
//! A merged pair can count hundreds of times. Taken one at a time, those steps would shrink as the pair was learnt;
//! taken at once they would overshoot. So each row's step is divided by `1 + DAMPING * load`, where the load,
//! `Σ |gradient| |other row|²`, is how far the undamped step could move the row's scores.

use pulp::Simd;

use super::batch::Batch;
use super::kernel::{self, Block, Lookahead, Panel, TILE};
use super::model::{INPUT, Model, OUTPUT};

pub(super) struct Step<S: Simd> {
    panels: [Panel<S>; 2],
    spare: Vec<Block<S>>,
    /// For each output, `batch.width()` vectors over the inputs: first the scores, then the gradients.
    gradients: Vec<S::f32s>,
    loads: [Vec<f32>; 2],
    trained: Vec<usize>,
    weights: Vec<[f32; TILE]>,
    pub(super) ahead: Lookahead,
}

impl<S: Simd> Step<S> {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            panels: [(); 2].map(|()| Panel::new(model.blocks::<S>())),
            spare: Vec::new(),
            gradients: Vec::new(),
            loads: Default::default(),
            trained: Vec::new(),
            weights: Vec::new(),
            ahead: Lookahead::default(),
        }
    }

    /// Each true pair is set against `negatives` of noise, spread evenly over the batch's negatives.
    #[inline(always)]
    pub(super) fn apply(&mut self, simd: S, model: &Model, batch: &Batch<S>, negatives: f32, rate: f32) {
        let sides = [(INPUT, &batch.rows[..batch.distinct]), (OUTPUT, &batch.rows[..])];
        for (side, rows) in sides {
            self.panels[side].reset(rows.len());
            for &row in rows {
                self.panels[side].push(simd, model.read(side, row, &mut self.spare));
            }
        }
        let stride = batch.width() * S::F32_LANES;
        self.gradients.clear();
        self.gradients.resize(batch.rows.len() * batch.width(), simd.splat_f32s(0.0));
        kernel::score(simd, &self.panels, bytemuck::cast_slice_mut(&mut self.gradients), stride, &mut self.ahead);
        self.differentiate(simd, batch, negatives, rate);
        for (side, rows) in sides {
            self.update(simd, model, side, rows, stride);
        }
    }

    /// Turns scores into gradients, and sums the loads.
    #[inline(always)]
    fn differentiate(&mut self, simd: S, batch: &Batch<S>, negatives: f32, rate: f32) {
        let (width, zero) = (batch.width(), simd.splat_f32s(0.0));
        let noise_share = simd.splat_f32s(-negatives / (batch.rows.len() - batch.distinct) as f32);
        let [inputs, outputs] = &mut self.panels;
        inputs.norms.resize(width * S::F32_LANES, 0.0);
        let [input_loads, output_loads] = &mut self.loads;
        input_loads.clear();
        output_loads.clear();
        output_loads.resize(batch.rows.len(), 0.0);
        for (column, norms) in inputs.norms.chunks_exact(S::F32_LANES).enumerate() {
            let norms: S::f32s = bytemuck::pod_read_unaligned(bytemuck::cast_slice(norms));
            let (mut contexts, mut load) = (zero, zero);
            for (output, (output_load, &norm)) in output_loads.iter_mut().zip(&outputs.norms).enumerate() {
                let at = output * width + column;
                let score = self.gradients[at];
                let (weight, error) = if let Some(&pairs) = batch.pairs.get(at) {
                    contexts = simd.add_f32s(contexts, pairs);
                    (pairs, kernel::sigmoid(simd, simd.neg_f32s(score)))
                } else {
                    (simd.mul_f32s(contexts, noise_share), kernel::sigmoid(simd, score))
                };
                let gradient = simd.mul_f32s(simd.mul_f32s(weight, simd.splat_f32s(rate)), error);
                self.gradients[at] = gradient;
                let size = simd.abs_f32s(gradient);
                load = simd.mul_add_e_f32s(size, simd.splat_f32s(norm), load);
                *output_load += simd.reduce_sum_f32s(simd.mul_f32s(size, norms));
            }
            input_loads.extend_from_slice(bytemuck::cast_slice(&[load]));
        }
    }

    #[inline(always)]
    fn update(&mut self, simd: S, model: &Model, side: usize, rows: &[u32], stride: usize) {
        let (sources, own_stride, source_stride) =
            if side == INPUT { (&self.panels[OUTPUT], 1, stride) } else { (&self.panels[INPUT], stride, 1) };
        let gradients: &[f32] = bytemuck::cast_slice(&self.gradients);
        self.trained.clear();
        self.trained.extend((0..rows.len()).filter(|&place| model.is_trained(rows[place])));
        self.weights.resize(sources.len(), [0.0; TILE]);
        let damping = 0.25;
        for tile in self.trained.chunks(TILE) {
            for (target, &place) in tile.iter().enumerate() {
                let scale = 1.0 / (1.0 + damping * self.loads[side][place]);
                for (source, weights) in self.weights.iter_mut().enumerate() {
                    weights[target] = scale * gradients[place * own_stride + source * source_stride];
                }
            }
            let row = |place: usize| model.row::<S>(side, rows[place]);
            let (weights, ahead) = (&self.weights[..], &mut self.ahead);
            match *tile {
                [a, b, c] => kernel::add_rows(simd, [row(a), row(b), row(c)], weights, sources, ahead),
                [a, b] => kernel::add_rows(simd, [row(a), row(b)], weights, sources, ahead),
                _ => kernel::add_rows(simd, [row(tile[0])], weights, sources, ahead),
            }
        }
    }
}

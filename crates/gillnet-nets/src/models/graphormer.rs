//! Graphormer (Ying et al.) and M-Graphormer on ego graphs: two transformer layers, normalised before attention and
//! before the feed-forward part, and a classifier on the centre.

use std::sync::Arc;

use candle_core::{Device, Result, Tensor};

use super::{Pass, dense, depth};
use crate::egos::{DISTANCES, Egos};
use crate::graph::PAIR_FEATURES;
use crate::ops::{Activation, EgoAttend, LayerNorm, Step, fuse};
use crate::settings::Design;
use crate::weights::Parameter;
use crate::{Architecture, Graph, Inputs};

/// Degrees are encoded by their number of bits, and all from 1,024 up alike.
const DEGREES: usize = 12;

/// Each member's inputs, then its in-degree and out-degree one-hot, so that one product embeds and sums all three.
pub(super) fn rows(graph: &Graph, inputs: &Inputs, egos: &Egos) -> Result<Tensor> {
    let width = inputs.width() + 2 * DEGREES;
    let class = |degree: usize| ((usize::BITS - degree.leading_zeros()) as usize).min(DEGREES - 1);
    let mut values = vec![0.0; egos.members.len() * width];
    for (row, &node) in values.chunks_exact_mut(width).zip(&egos.members) {
        let (own, degrees) = row.split_at_mut(inputs.width());
        own.copy_from_slice(inputs.row(node));
        degrees[class(graph.in_degree(node))] = 1.0;
        degrees[DEGREES + class(graph.links_from(node).len())] = 1.0;
    }
    Tensor::from_vec(values, (egos.members.len(), width), &Device::Cpu)
}

pub(super) fn parameters(design: Design, layer: usize) -> Vec<Parameter> {
    let Design { hidden, heads, .. } = design;
    let norm = |name| [Parameter::constant(name, 1, hidden, 1.0), Parameter::bias(&format!("{name}.bias"), hidden)];
    let mut parameters =
        vec![Parameter::constant("distance", heads, DISTANCES, 0.0), Parameter::random("path", heads, PAIR_FEATURES)];
    parameters.extend(
        [norm("norm1"), dense("project", hidden, 3 * hidden), dense("mix", hidden, hidden)].into_iter().flatten(),
    );
    parameters.extend(
        [norm("norm2"), dense("expand", hidden, hidden), dense("contract", hidden, hidden)].into_iter().flatten(),
    );
    if layer == 0 {
        parameters.push(Parameter::random("inputs", design.width, hidden));
        parameters.push(Parameter::constant("degrees", 2 * DEGREES, hidden, 0.0));
        parameters.push(Parameter::bias("bias", hidden));
    } else {
        parameters.extend([norm("norm3"), dense("logits", hidden, 2)].into_iter().flatten());
    }
    parameters
}

pub(super) fn forward(pass: &Pass, egos: &Arc<Egos>, rows: &Tensor) -> Result<Tensor> {
    let run = |rows: &Tensor, steps| fuse(pass.pool, rows, None, steps);
    let norm = |layer, name: &str| pass.step(LayerNorm, layer, &[name, &format!("{name}.bias")]);
    let linear = |layer, name| pass.dense(layer, name, Activation::Identity);
    let last = depth(pass.design.architecture) - 1;

    let embed = crate::ops::Linear::dense(pass.design.hidden, Activation::Identity);
    let mut rows = run(rows, vec![pass.step(embed, 0, &["inputs", "degrees", "bias"])])?;
    for layer in 0..=last {
        // Only the centres are classified, so the last layer computes no other row.
        let centres_only = layer == last;
        let attend = attention(pass, layer, egos, centres_only)?;
        let heard = run(&rows, vec![norm(layer, "norm1"), linear(layer, "project"), attend, linear(layer, "mix")])?;
        if centres_only {
            let centres = Tensor::from_iter(egos.spans().map(|span| span.start as u32), &Device::Cpu)?;
            rows = rows.index_select(&centres, 0)?;
        }
        rows = (rows + heard)?;
        let expand = pass.dense(layer, "expand", pass.relu(layer));
        rows = (run(&rows, vec![norm(layer, "norm2"), expand, linear(layer, "contract")])? + &rows)?;
    }
    run(&rows, vec![norm(last, "norm3"), linear(last, "logits")])
}

fn attention(pass: &Pass, layer: usize, egos: &Arc<Egos>, centres_only: bool) -> Result<Step> {
    let channels = pass.design.architecture == Architecture::MGraphormer;
    let mut distance = pass.weight(layer, "distance");
    if channels {
        distance = distance.broadcast_sub(&distance.log_sum_exp(1)?.unsqueeze(1)?)?.exp()?;
    }
    let kernel = EgoAttend { egos: egos.clone(), heads: pass.design.heads, channels, centres_only };
    Ok(Step::new(kernel, vec![distance, pass.weight(layer, "path")]))
}

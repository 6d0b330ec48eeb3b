//! GCN, GraphSAGE, GAT and GATv2, each as three of PyTorch Geometric's layers: two hidden, and one of logits.

use std::sync::Arc;

use candle_core::{Result, Tensor};

use super::{Pass, Stack, dense, depth, output_width};
use crate::Architecture;
use crate::block::Block;
use crate::ops::{Activation, Attend, Linear, Scoring, Step, aggregate, fuse};
use crate::settings::Design;
use crate::weights::Parameter;

fn is_last(design: Design, layer: usize) -> bool {
    layer + 1 == depth(design.architecture)
}

/// The layer of logits has one head.
fn heads(design: Design, layer: usize) -> usize {
    if is_last(design, layer) { 1 } else { design.heads }
}

pub(super) fn parameters(design: Design, layer: usize) -> Vec<Parameter> {
    let inputs = if layer == 0 { design.width } else { design.hidden };
    let (outputs, heads) = (output_width(design, layer), heads(design, layer));
    let matrix = |name| Parameter::random(name, inputs, outputs);
    let attention = |name| Parameter::random(name, heads, outputs / heads);
    let mut parameters = match design.architecture {
        Architecture::Gcn => vec![matrix("message")],
        Architecture::GraphSage => vec![matrix("message"), matrix("own")],
        Architecture::Gat => vec![matrix("message"), attention("source"), attention("target")],
        _ => ["message", "own"]
            .into_iter()
            .flat_map(|name| dense(name, inputs, outputs))
            .chain([attention("attention")])
            .collect(),
    };
    parameters.push(Parameter::bias("bias", outputs));
    parameters
}

/// The inputs do not change in training, so a first convolution gathers them once and is then a dense layer.
pub(super) fn convolve_inputs(design: Design, block: &Block, inputs: &Tensor) -> Result<Tensor> {
    let heard = aggregate(block, inputs)?;
    match design.architecture {
        Architecture::GraphSage => Tensor::cat(&[heard, inputs.narrow(0, 0, block.targets())?], 1),
        _ => Ok(heard),
    }
}

pub(super) fn forward(pass: &Pass, stack: &Stack) -> Result<Tensor> {
    let mut steps = Vec::new();
    for (block, layer) in stack.blocks.iter().zip(stack.first_layer..) {
        steps.extend(layer_steps(pass, layer, block.clone())?);
    }
    fuse(pass.pool, &stack.rows, None, steps)
}

fn layer_steps(pass: &Pass, layer: usize, block: Arc<Block>) -> Result<Vec<Step>> {
    let design = pass.design;
    let (width, heads) = (output_width(design, layer), heads(design, layer));
    let activation = if is_last(design, layer) { Activation::Identity } else { pass.relu(layer) };
    let attend = |scoring| Attend { block: block.clone(), scoring, heads, width, activation };
    let convolve = |own| match layer {
        0 => Linear::dense(width, activation),
        _ => Linear { block: Some(block.clone()), own, width, activation },
    };
    Ok(match design.architecture {
        Architecture::Gcn => vec![pass.step(convolve(false), layer, &["message", "bias"])],
        Architecture::GraphSage => vec![pass.step(convolve(true), layer, &["message", "own", "bias"])],
        Architecture::Gat => {
            vec![project_with_scores(pass, layer)?, pass.step(attend(Scoring::Static), layer, &["bias"])]
        }
        _ => {
            let both = |names: [&str; 2]| Tensor::cat(&names.map(|name| pass.weight(layer, name)), 1);
            let weights = vec![both(["message", "own"])?, both(["message.bias", "own.bias"])?];
            let project = Step::new(Linear::dense(2 * width, Activation::Identity), weights);
            vec![project, pass.step(attend(Scoring::Dynamic), layer, &["bias", "attention"])]
        }
    })
}

/// Makes the rows that [`Scoring::Static`] reads. A node's scores are linear in its message, so they are further
/// columns of the same product.
pub(super) fn project_with_scores(pass: &Pass, layer: usize) -> Result<Step> {
    let message = pass.weight(layer, "message");
    let scores = |name| {
        let attention = pass.weight(layer, name);
        let (heads, channels) = attention.dims2()?;
        message.reshape(((), heads, channels))?.broadcast_mul(&attention)?.sum(2)
    };
    let matrix = Tensor::cat(&[&message, &scores("source")?, &scores("target")?], 1)?;
    Ok(Step::new(Linear::dense(matrix.dim(1)?, Activation::Identity), vec![matrix]))
}

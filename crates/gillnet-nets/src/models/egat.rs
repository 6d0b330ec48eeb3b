//! EGAT (Wang, Chen and Chen): two layers of attention over both ends of each link and its features, which are passed
//! on beside the messages. Between the layers each link is updated from its ends. Both layers feed the classifier.

use candle_core::{Device, Result, Tensor};

use super::standard::project_with_scores;
use super::{Pass, Stack, dense};
use crate::block::Block;
use crate::graph::PAIR_FEATURES;
use crate::ops::{Activation, Attend, Linear, Scoring, fuse};
use crate::settings::Design;
use crate::weights::Parameter;

/// The width of an updated link.
const LINK: usize = 8;

pub(super) fn first_width(design: Design) -> usize {
    design.hidden + design.heads * PAIR_FEATURES
}

pub(super) fn parameters(design: Design, layer: usize) -> Vec<Parameter> {
    let Design { hidden, heads, .. } = design;
    let (inputs, link) = if layer == 0 { (design.width, PAIR_FEATURES) } else { (first_width(design), LINK) };
    let outputs = hidden + heads * link;
    let mut parameters = vec![
        Parameter::random("message", inputs, hidden),
        Parameter::random("source", heads, hidden / heads),
        Parameter::random("target", heads, hidden / heads),
        Parameter::random("link", heads, link),
        Parameter::bias("bias", outputs),
    ];
    if layer > 0 {
        parameters.push(Parameter::random("ends", inputs, 2 * LINK));
        parameters.extend(dense("update", PAIR_FEATURES, LINK));
        parameters.extend(dense("logits", inputs + outputs, 2));
    }
    parameters
}

pub(super) fn forward(pass: &Pass, stack: &Stack) -> Result<Tensor> {
    let Design { heads, hidden, .. } = pass.design;
    let mut rows = stack.rows.clone();
    for ((block, links), layer) in stack.blocks.iter().zip(&stack.links).zip(stack.first_layer..) {
        let attend = |links: &Tensor| {
            let (block, activation) = (block.clone(), pass.relu(layer));
            let attend = Attend { block, scoring: Scoring::Static, heads, width: hidden, activation };
            let steps = vec![project_with_scores(pass, layer)?, pass.step(attend, layer, &["bias", "link"])];
            fuse(pass.pool, &rows, Some(links), steps)
        };
        rows = if layer == 0 {
            attend(links)?
        } else {
            let second = attend(&update_links(pass, layer, block, &rows, links)?)?;
            let first = rows.index_select(&Tensor::arange(0, block.targets() as u32, &Device::Cpu)?, 0)?;
            let joined = Tensor::cat(&[first, second], 1)?;
            fuse(pass.pool, &joined, None, vec![pass.dense(layer, "logits", Activation::Identity)])?
        };
    }
    Ok(rows)
}

/// ReLU of a linear function of the link, its source and its target.
fn update_links(pass: &Pass, layer: usize, block: &Block, rows: &Tensor, links: &Tensor) -> Result<Tensor> {
    let project = pass.step(Linear::dense(2 * LINK, Activation::Identity), layer, &["ends"]);
    // Row 2n is what node n adds as a source, and the next what it adds as a target.
    let ends = fuse(pass.pool, rows, None, vec![project])?.reshape(((), LINK))?;
    let (sources, targets): (Vec<u32>, Vec<u32>) = block.ends().map(|(from, to)| (2 * from, 2 * to + 1)).unzip();
    let pick = |rows| ends.index_select(&Tensor::from_vec(rows, block.edges.len(), &Device::Cpu)?, 0);
    let own = fuse(pass.pool, links, None, vec![pass.dense(layer, "update", Activation::Identity)])?;
    (own + pick(sources)? + pick(targets)?)?.relu()
}

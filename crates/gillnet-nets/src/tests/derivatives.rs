//! Every kernel's derivative against finite differences.

use std::sync::Arc;

use candle_core::{DType, Tensor, Var};

use super::{flat, matrix, random, random_graph};
use crate::block::Block;
use crate::egos::Egos;
use crate::ops::{Activation, Attend, EgoAttend, Kernel, LayerNorm, Linear, Pool, Scoring, Step, fuse};
use crate::{Architecture, Orientation};

/// A width of 11 takes both the SIMD loops and their remainders.
const CHANNELS: usize = 11;
const HEADS: usize = 2;
const WIDTH: usize = HEADS * CHANNELS;
const ACTIVATIONS: [Activation; 2] = [Activation::Identity, Activation::Relu { dropout: 0.3, seed: 7 }];

/// Compares the slope of every value of the rows, the weights and the links, if there is a shape for those.
fn check<K: Kernel>(shapes: &[(usize, usize)], kernel: impl Fn() -> K) {
    const STEP: f32 = 2e-3;
    let random = &mut random(1);
    let output = |operands: &[Tensor]| {
        let step = Step::new(kernel(), vec![operands[1].clone()]);
        fuse(&Pool::default(), &operands[0], operands.get(2), vec![step]).unwrap().to_dtype(DType::F64).unwrap()
    };
    let variable = |&(rows, width)| Var::from_tensor(&matrix(rows, width, random)).unwrap().into_inner();
    let operands: Vec<Tensor> = shapes.iter().map(variable).collect();
    let (rows, width) = output(&operands).dims2().unwrap();
    let blend = matrix(rows, width, random).to_dtype(DType::F64).unwrap();
    let loss = |operands: &[Tensor]| (output(operands) * &blend).unwrap().sum_all().unwrap();
    let (slopes, middle) = (loss(&operands).backward().unwrap(), loss(&operands).to_scalar::<f64>().unwrap());

    for (which, operand) in operands.iter().enumerate() {
        let (slopes, mut kinks) = (flat(slopes.get(operand).unwrap()), 0);
        for (at, &slope) in slopes.iter().enumerate() {
            let [left, right] = [-STEP, STEP].map(|step| {
                let (mut moved, mut values) = (operands.clone(), flat(operand));
                values[at] += step;
                moved[which] = Tensor::from_vec(values, operand.shape(), operand.device()).unwrap();
                (loss(&moved).to_scalar::<f64>().unwrap() - middle) as f32 / step
            });
            if (slope - (left + right) / 2.0).abs() > 3e-3 * slope.abs().max(1.0) {
                // A step across a ReLU's kink spoils one side. The other must still agree.
                let error = (slope - left).abs().min((slope - right).abs());
                assert!(error < 0.02 * slope.abs().max(1.0), "operand {which}[{at}]: {slope}, not {left} or {right}");
                kinks += 1;
            }
        }
        assert!(kinks <= slopes.len() / 10, "operand {which}: {kinks} of {} disagree", slopes.len());
        assert!(slopes.iter().any(|slope| slope.abs() > 0.05), "operand {which} has no slope to compare");
    }
}

/// Sampled, so that the edges have unequal weights, and with a target that hears nothing.
fn block(architecture: Architecture) -> Arc<Block> {
    let graph = random_graph(14, Orientation::Directed, &mut random(2));
    Arc::new(Block::new(&graph, architecture, &[1, 13, 0, 2, 4], Some((4, &mut random(3)))))
}

#[test]
fn dense_layer() {
    for activation in ACTIVATIONS {
        check(&[(7, 5), (5 + 1, WIDTH)], || Linear::dense(WIDTH, activation));
        check(&[(7, 5), (5, 2)], || Linear::dense(2, activation));
    }
}

#[test]
fn convolution() {
    let block = block(Architecture::GraphSage);
    for activation in ACTIVATIONS {
        for (own, weights) in [(false, CHANNELS + 1), (true, 2 * CHANNELS + 1)] {
            let kernel = || Linear { block: Some(block.clone()), own, width: WIDTH, activation };
            check(&[(block.sources.len(), CHANNELS), (weights, WIDTH)], kernel);
        }
    }
}

#[test]
fn graph_attention() {
    let block = block(Architecture::Gat);
    let (sources, edges) = (block.sources.len(), block.edges.len());
    for activation in ACTIVATIONS {
        let kernel = |scoring| Attend { block: block.clone(), scoring, heads: HEADS, width: WIDTH, activation };
        check(&[(sources, WIDTH + 2 * HEADS), (1, WIDTH)], || kernel(Scoring::Static));
        check(&[(sources, WIDTH + 2 * HEADS), (1, WIDTH + 2 * HEADS * 9), (edges, 9)], || kernel(Scoring::Static));
        check(&[(sources, 2 * WIDTH), (2, WIDTH)], || kernel(Scoring::Dynamic));
    }
}

#[test]
fn ego_attention() {
    let graph = random_graph(12, Orientation::Undirected, &mut random(2));
    let egos = Arc::new(Egos::new(&graph, &[0, 11, 6], |_| random(4)));
    for (channels, centres_only) in [(false, false), (false, true), (true, false), (true, true)] {
        let kernel = || EgoAttend { egos: egos.clone(), heads: HEADS, channels, centres_only };
        check(&[(egos.members.len(), 3 * HEADS * 3), (HEADS, 5 + 6)], kernel);
    }
}

#[test]
fn layer_norm() {
    check(&[(6, CHANNELS), (2, CHANNELS)], || LayerNorm);
}

#[test]
fn dropout_drops_its_share_and_keeps_the_mean() {
    let ones = Tensor::ones((3000, 1), DType::F32, &candle_core::Device::Cpu).unwrap();
    let mask = |seed| {
        let kernel = Linear::dense(64, Activation::Relu { dropout: 0.2, seed });
        let step = Step::new(kernel, vec![ones.narrow(0, 0, 64).unwrap()]);
        flat(&fuse(&Pool::default(), &ones, None, vec![step]).unwrap())
    };
    let (first, second) = (mask(1), mask(0x9000_0000));
    assert!(first.iter().all(|&value| value == 0.0 || value == 1.25));
    let share = |dropped: &dyn Fn(usize) -> bool| (0..100_000).filter(|&at| dropped(at)).count() as f32 / 1e5;
    assert!((share(&|at| first[at] == 0.0) - 0.2).abs() < 0.005);
    // Neighbours, rows, tasks and seeds are independent.
    for other in [&first[1..], &first[64..], &first[64 * 1024..], &second] {
        assert!((share(&|at| first[at] == 0.0 && other[at] == 0.0) - 0.04).abs() < 0.004);
    }
}

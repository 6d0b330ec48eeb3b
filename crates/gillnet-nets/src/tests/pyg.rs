//! Outputs, loss and gradients against PyTorch's and PyTorch Geometric's, as recorded by `tests/fixtures/pyg.py`.

use serde::Deserialize;

use super::{assert_close, flat};
use crate::adam::Adam;
use crate::batches::Classes;
use crate::models::{Batch, Pass, parameters};
use crate::ops::Pool;
use crate::settings::Design;
use crate::train::{cross_entropy, nodes};
use crate::weights::{Stored, Weights};
use crate::{Architecture, Graph, Inputs, Link, Orientation, predict};

#[derive(Deserialize)]
struct Fixture {
    width: usize,
    hidden: usize,
    heads: usize,
    links: Vec<((u32, u32), [f32; 3])>,
    inputs: Vec<f32>,
    examples: Vec<(u32, bool)>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    architecture: Architecture,
    directed: bool,
    weights: Stored,
    logits: Vec<f32>,
    loss: f32,
    gradients: Stored,
    /// The loss after five steps of Adam at a rate of 0.01.
    later_loss: f32,
}

#[test]
fn networks_match_pytorch() {
    let Fixture { width, hidden, heads, links, inputs, examples, cases } =
        serde_json::from_str(include_str!("../../tests/fixtures/pyg.json")).unwrap();
    let all: Vec<u32> = (0..(inputs.len() / width) as u32).collect();
    let inputs = Inputs::new(&inputs, width).unwrap();
    let examples = Classes::new(&examples).unwrap().all();
    assert_eq!(cases.len(), 2 * Architecture::ALL.len());
    for case in cases {
        let orientation = if case.directed { Orientation::Directed } else { Orientation::Undirected };
        let name = format!("{:?} {orientation:?}", case.architecture);
        let links = links.iter().map(|&((from, to), features)| Link { from, to, features });
        let graph = Graph::new(all.len(), links.collect(), orientation).unwrap();
        let design = Design { architecture: case.architecture, width, hidden, heads };
        let mut weights = Weights::load(parameters(design), case.weights).unwrap();
        assert_close(&predict::logits(design, &weights, &graph, &inputs, &all).unwrap(), &case.logits, 1e-5, &name);

        let mut adam = Adam::new(&mut weights, 0.01).unwrap();
        let batch = Batch::new(design, &graph, &inputs, &nodes(&examples), None).unwrap();
        let pass = Pass { design, weights: &weights, pool: &Pool::default(), dropout: 0.0, seed: 0 };
        let loss = || cross_entropy(&pass.forward(&batch).unwrap(), &examples).unwrap();
        assert_close(&flat(&loss()), &[case.loss], 1e-5, &name);
        let found = loss().backward().unwrap();
        for (parameter, weight) in &weights.0 {
            let what = format!("{name} {parameter}");
            assert_close(&flat(found.get(weight).unwrap()), &case.gradients[parameter], 1e-5, &what);
        }

        for _ in 0..5 {
            adam.step(&[adam.slopes(&loss().backward().unwrap()).unwrap()]).unwrap();
        }
        assert_close(&flat(&loss()), &[case.later_loss], 1e-4, &name);
    }
}

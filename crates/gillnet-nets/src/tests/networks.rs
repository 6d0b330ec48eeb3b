//! Whole networks, on a graph large enough to be split into tasks.

use candle_core::Tensor;
use rand::RngExt;

use super::{assert_close, flat, random, random_graph, values};
use crate::adam::Adam;
use crate::batches::{Classes, Example};
use crate::models::{Batch, Pass, parameters};
use crate::ops::Pool;
use crate::settings::Design;
use crate::train::{cross_entropy, nodes};
use crate::weights::Weights;
use crate::{Architecture, Graph, Inputs, Orientation, predict};

const WIDTH: usize = 5;

struct Scene {
    design: Design,
    graph: Graph,
    inputs: Vec<f32>,
    examples: Vec<Example>,
    weights: Weights,
    batch: Batch,
}

impl Scene {
    fn new(architecture: Architecture) -> Self {
        let random = &mut random(5);
        let design = Design { architecture, width: WIDTH, hidden: 16, heads: 2 };
        let (graph, inputs) = (random_graph(5000, Orientation::Undirected, random), values(5000 * WIDTH, random));
        let every = if architecture.is_transformer() { 50 } else { 3 };
        let labels = (0..5000).rev().step_by(every).map(|node| (node, inputs[node as usize * WIDTH] > 0.0));
        let examples = Classes::new(&labels.collect::<Vec<_>>()).unwrap().all();
        let mut weights = Weights::initial(&parameters(design), random);
        // Biases of exactly 0 would leave some values on a ReLU's kink, where there is no one slope.
        weights.values_mut().flatten().for_each(|weight| *weight += random.random_range(-0.2..0.2));
        let weights = Weights::load(parameters(design), weights).unwrap();
        let batch = Batch::new(design, &graph, &Inputs::new(&inputs, WIDTH).unwrap(), &nodes(&examples), None).unwrap();
        Self { design, graph, inputs, examples, weights, batch }
    }

    fn logits(&self, dropout: f32) -> Tensor {
        let pass = Pass { design: self.design, weights: &self.weights, pool: &Pool::default(), dropout, seed: 1 };
        pass.forward(&self.batch).unwrap()
    }

    fn loss(&self) -> Tensor {
        cross_entropy(&self.logits(0.2), &self.examples).unwrap()
    }
}

#[test]
fn every_parameter_gets_a_gradient_that_predicts_the_loss() {
    for architecture in Architecture::ALL {
        let mut scene = Scene::new(architecture);
        Adam::new(&mut scene.weights, 0.01).unwrap();
        let slopes = scene.loss().backward().unwrap();
        for (name, weight) in scene.weights.0.clone() {
            let slope = slopes.get(&weight).unwrap_or_else(|| panic!("{architecture:?} {name} has none")).detach();
            let length = flat(&slope).iter().map(|value| value * value).sum::<f32>().sqrt();
            assert!(length > 1e-6, "{architecture:?} {name}: {length}");

            let [before, after] = [-0.01, 0.01].map(|step| {
                let moved = (weight.detach() + (&slope * f64::from(step / length)).unwrap()).unwrap();
                scene.weights.0.insert(name.clone(), moved);
                flat(&scene.loss())[0]
            });
            let measured = (after - before) / 0.02;
            assert!((measured - length).abs() < 0.04 * length + 5e-5, "{architecture:?} {name}: {length}, {measured}");
            scene.weights.0.insert(name, weight);
        }
    }
}

#[test]
fn prediction_in_batches_equals_the_full_batch() {
    for architecture in Architecture::ALL {
        let scene = Scene::new(architecture);
        let inputs = Inputs::new(&scene.inputs, WIDTH).unwrap();
        let found = predict::logits(scene.design, &scene.weights, &scene.graph, &inputs, &nodes(&scene.examples));
        assert_close(&found.unwrap(), &flat(&scene.logits(0.0)), 1e-4, &format!("{architecture:?}"));
    }
}

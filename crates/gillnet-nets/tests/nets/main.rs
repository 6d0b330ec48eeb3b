mod learning;
mod refusals;

use gillnet_nets::{Fit, Graph, Inputs, Link, Network, Orientation, Settings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Where an example's class shows.
#[derive(Clone, Copy, PartialEq)]
enum Clue {
    Neighbours,
    Links,
}

/// Examples whose own inputs are noise, each paid by four nodes and paying one of ten hubs.
struct Task {
    graph: Graph,
    inputs: Vec<f32>,
    examples: Vec<(u32, bool)>,
}

impl Task {
    fn new(clue: Clue, count: u32, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let nodes = 5 * count as usize + 10;
        let mut inputs: Vec<f32> = (0..2 * nodes).map(|_| random.random()).collect();
        let examples: Vec<(u32, bool)> = (0..count).map(|node| (node, random.random_bool(0.2))).collect();
        let mut links = Vec::new();
        for &(node, positive) in &examples {
            for payer in (1..5).map(|round| round * count + node) {
                let mut features: [f32; 3] = random.random();
                let shows = if clue == Clue::Links { &mut features[1] } else { &mut inputs[2 * payer as usize] };
                *shows = 0.4 * *shows + if positive { 0.6 } else { 0.0 };
                links.push(Link { from: payer, to: node, features });
            }
            links.push(Link { from: node, to: 5 * count + random.random_range(0..10), features: random.random() });
        }
        Self { graph: Graph::new(nodes, links, Orientation::Undirected).unwrap(), inputs, examples }
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs::new(&self.inputs, 2).unwrap()
    }

    fn fit(&self, settings: &Settings) -> Fit {
        Network::fit(&self.graph, &self.inputs(), &self.examples, settings, &|_, _| ()).unwrap()
    }

    fn scores(&self, network: &Network) -> Vec<f32> {
        let nodes: Vec<u32> = self.examples.iter().map(|example| example.0).collect();
        network.predict(&self.graph, &self.inputs(), &nodes).unwrap()
    }

    fn f1(&self, network: &Network) -> f32 {
        let calls: Vec<_> = self.scores(network).iter().zip(&self.examples).map(|(&p, of)| (p > 0.5, of.1)).collect();
        let hits = calls.iter().filter(|&&call| call == (true, true)).count() as f32;
        2.0 * hits / (2.0 * hits + calls.iter().filter(|(called, truth)| called != truth).count() as f32)
    }
}

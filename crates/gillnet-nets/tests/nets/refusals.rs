use std::fmt::Debug;

use gillnet_nets::{Architecture, Error, Graph, Inputs, Link, Network, Orientation, Settings};
use serde_json::{Value, json};

use crate::{Clue, Task};

#[track_caller]
fn assert_refused(result: Result<impl Debug, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn quick() -> Settings {
    Settings { epochs: 2, hidden: 8, ..Settings::new(Architecture::Gat) }
}

#[test]
fn faulty_links_and_inputs() {
    let graph = |links: &[(u32, u32, f32)]| {
        let links = links.iter().map(|&(from, to, feature)| Link { from, to, features: [feature; 3] });
        Graph::new(3, links.collect(), Orientation::Undirected)
    };
    assert_refused(graph(&[(0, 3, 0.0)]), "node 3 is not in a graph of 3");
    assert_refused(graph(&[(1, 1, 0.0)]), "is a loop");
    assert_refused(graph(&[(0, 1, 0.0), (1, 0, 0.0), (0, 1, 1.0)]), "from node 0 to node 1 is given twice");
    assert_refused(graph(&[(0, 1, f32::NAN)]), "not a finite number");
    assert_refused(Inputs::new(&[0.0; 5], 2), "whole rows");
    assert_refused(Inputs::new(&[], 0), "whole rows");
    assert_refused(Inputs::new(&[0.0, 0.0, 0.0, f32::INFINITY], 2), "input 1 of node 1");
}

#[test]
fn faulty_training() {
    let task = Task::new(Clue::Neighbours, 20, 1);
    let fit = |examples: &[_], settings| Network::fit(&task.graph, &task.inputs(), examples, &settings, &|_, _| ());
    assert_refused(fit(&[(0, true), (1, true)], quick()), "both classes");
    assert_refused(fit(&[(0, true), (110, false)], quick()), "node 110");
    assert_refused(fit(&task.examples, Settings { epochs: 0, ..quick() }), "epochs");
    assert_refused(fit(&task.examples, Settings { heads: 3, ..quick() }), "heads");
    assert_refused(fit(&task.examples, Settings { heads: 0, ..quick() }), "heads");
    assert_refused(fit(&task.examples, Settings { dropout: 1.0, ..quick() }), "dropout");
    assert_refused(fit(&task.examples, Settings { rate: f32::NAN, ..quick() }), "rate");
    assert_refused(fit(&task.examples, Settings { rate: 1e30, ..quick() }), "overflowed");
}

#[test]
fn faulty_prediction() {
    let task = Task::new(Clue::Neighbours, 20, 1);
    let network = task.fit(&quick()).network;
    let predict = |values, width, node| network.predict(&task.graph, &Inputs::new(values, width).unwrap(), &[node]);
    assert_refused(predict(&task.inputs[..110], 1, 0), "reads 2 inputs a node, and was given 1");
    assert_refused(predict(&task.inputs[2..], 2, 0), "inputs for 109 nodes");
    assert_refused(predict(&task.inputs, 2, 110), "node 110");
}

#[test]
fn damaged_networks() {
    let bytes = Task::new(Clue::Neighbours, 20, 1).fit(&quick()).network.to_bytes();
    assert_refused(Network::from_bytes(&bytes[..bytes.len() / 2]), "not a saved network");
    let changed = |part: &str, key: &str, value: Value| {
        let mut saved: Value = serde_json::from_slice(&bytes).unwrap();
        saved[part][key] = value;
        Network::from_bytes(saved.to_string().as_bytes())
    };
    assert_refused(changed("design", "architecture", json!("egat")), "weights");
    assert_refused(changed("design", "hidden", json!(1u64 << 40)), "hidden");
    assert_refused(changed("design", "heads", json!(0)), "heads");
    assert_refused(changed("weights", "2.bias", json!([0.0])), "2.bias");
    assert_refused(changed("weights", "3.bias", json!([0.0])), "3.bias");
    assert!(changed("weights", "2.bias", json!([0.0, 1e39])).is_err());
}

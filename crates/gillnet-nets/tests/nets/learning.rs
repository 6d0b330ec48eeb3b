use std::sync::Mutex;

use gillnet_nets::{Architecture, Graph, Inputs, Link, Network, Orientation, Settings};

use crate::{Clue, Task};

fn small(architecture: Architecture, epochs: usize) -> Settings {
    Settings { epochs, hidden: 16, heads: 2, rate: 0.02, ..Settings::new(architecture) }
}

#[test]
fn each_learns_from_neighbours_and_scores_another_graph() {
    let (seen, unseen) = (Task::new(Clue::Neighbours, 150, 1), Task::new(Clue::Neighbours, 250, 2));
    for architecture in Architecture::ALL {
        for memory in [0, 1 << 30] {
            let fit = seen.fit(&Settings { memory, ..small(architecture, 80) });
            let on_egos = matches!(architecture, Architecture::Graphormer | Architecture::MGraphormer);
            assert_eq!(fit.sampled, memory == 0 || on_egos);
            let f1 = unseen.f1(&fit.network);
            assert!(f1 > 0.9 && fit.loss < 0.3, "{architecture:?} in {memory} bytes: F1 {f1}, loss {}", fit.loss);
        }
    }
}

#[test]
fn only_those_that_read_links_learn_from_them() {
    let (seen, unseen) = (Task::new(Clue::Links, 200, 1), Task::new(Clue::Links, 250, 2));
    let f1 = |architecture| unseen.f1(&seen.fit(&small(architecture, 120)).network);
    for architecture in [Architecture::Egat, Architecture::Graphormer, Architecture::MGraphormer] {
        let f1 = f1(architecture);
        assert!(f1 > 0.85, "{architecture:?}: F1 {f1}");
    }
    assert!(f1(Architecture::Gat) < 0.5);
}

#[test]
fn the_seed_decides_the_network_and_threads_do_not() {
    let task = Task::new(Clue::Neighbours, 1500, 1);
    for architecture in Architecture::ALL {
        for memory in [0, 1 << 30] {
            let run = |threads, seed| {
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                    let network = task.fit(&Settings { memory, seed, ..small(architecture, 2) }).network;
                    (network.to_bytes(), task.scores(&network))
                })
            };
            let first = run(1, 0);
            assert!(first == run(3, 0) && first != run(1, 1), "{architecture:?} in {memory} bytes");
        }
    }
}

#[test]
fn a_saved_network_gives_the_same_scores() {
    let task = Task::new(Clue::Neighbours, 50, 1);
    for architecture in Architecture::ALL {
        let network = task.fit(&small(architecture, 3)).network;
        let read = Network::from_bytes(&network.to_bytes()).unwrap();
        assert_eq!(read.width(), 2);
        assert_eq!(task.scores(&read), task.scores(&network));
    }
}

#[test]
fn nodes_without_links_are_judged_by_their_inputs() {
    let inputs = Inputs::new(&[0.0, 1.0, 0.1, 0.9], 1).unwrap();
    for architecture in Architecture::ALL {
        for orientation in [Orientation::Undirected, Orientation::Directed] {
            let graph = Graph::new(4, Vec::new(), orientation).unwrap();
            let fit = Network::fit(&graph, &inputs, &[(0, false), (1, true)], &small(architecture, 60), &|_, _| ());
            let network = fit.unwrap().network;
            let scores = network.predict(&graph, &inputs, &[3, 2, 3]).unwrap();
            assert_eq!(scores[0], scores[2]);
            // These hear their own node only through a self-loop, which a directed graph lacks.
            let deaf = [Architecture::Gcn, Architecture::Gat, Architecture::GatV2, Architecture::Egat];
            if orientation == Orientation::Directed && deaf.contains(&architecture) {
                assert_eq!(scores[0], scores[1]);
            } else {
                assert!(scores[0] > 0.5 && scores[1] < 0.5, "{architecture:?} {orientation:?}: {scores:?}");
            }
            assert_eq!(network.predict(&graph, &inputs, &[]).unwrap(), [0.0; 0]);
        }
    }
}

#[test]
fn a_hub_too_large_for_the_budget_is_sampled() {
    let links = (1..40_000).map(|from| Link { from, to: 0, features: [0.5; 3] }).collect();
    let graph = Graph::new(40_000, links, Orientation::Undirected).unwrap();
    let values: Vec<f32> = (0..40_000).map(|node| (node % 2) as f32).collect();
    let inputs = Inputs::new(&values, 1).unwrap();
    let settings = Settings { memory: 1 << 20, ..small(Architecture::GraphSage, 40) };
    let fit = Network::fit(&graph, &inputs, &[(1, true), (2, false)], &settings, &|_, _| ()).unwrap();
    let scores = fit.network.predict(&graph, &inputs, &[3, 4]).unwrap();
    assert!(fit.sampled && scores[0] > 0.9 && scores[1] < 0.1, "{scores:?}");
}

#[test]
fn progress_counts_epochs() {
    let (task, heard) = (Task::new(Clue::Neighbours, 50, 1), Mutex::new(Vec::new()));
    let progress = |done, total| heard.lock().unwrap().push((done, total));
    Network::fit(&task.graph, &task.inputs(), &task.examples, &small(Architecture::Gcn, 2), &progress).unwrap();
    assert_eq!(*heard.lock().unwrap(), [(0, 2), (1, 2), (2, 2)]);
}

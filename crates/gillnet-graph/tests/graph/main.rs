mod building;
mod centralities;
mod embedding;
mod folding;
mod sampling;
mod walks;

use gillnet_graph::Event;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const QUIET: gillnet_graph::Progress = &|_, _| ();

fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn event(from: u32, to: u32, amount: f64, time: u32) -> Event {
    Event { from, to, amount, time }
}

fn plain(links: impl IntoIterator<Item = (u32, u32)>) -> Vec<Event> {
    links.into_iter().map(|(from, to)| event(from, to, 1.0, 0)).collect()
}

/// Events that favour low nodes, with repeats, replies, self-loops and zero amounts among them.
fn random_events(nodes: usize, count: usize, seed: u64) -> Vec<Event> {
    let mut random = random(seed);
    let mut events = Vec::new();
    for _ in 0..count {
        let (a, b) = (random.random_range(0..nodes as u32), (random.random::<f64>().powi(2) * nodes as f64) as u32);
        for _ in 0..random.random_range(1..4) {
            let (from, to) = if random.random_bool(0.7) { (a, b) } else { (b, a) };
            let amount = if random.random_bool(0.1) { 0.0 } else { random.random_range(-3.0..3.0f64).exp() };
            events.push(event(from, to, amount, random.random_range(0..1000)));
        }
    }
    events
}

const COMMUNITIES: u32 = 8;

/// Every node links to five others, nine in ten of them with its own remainder by `COMMUNITIES`.
fn planted(nodes: u32, seed: u64) -> Vec<Event> {
    let mut random = random(seed);
    let mut link = |from: u32| {
        let any = random.random_range(0..nodes);
        let to = if random.random_bool(0.9) { any - any % COMMUNITIES + from % COMMUNITIES } else { any };
        event(from, to, random.random_range(0.5..2.0), random.random_range(0..1000))
    };
    (0..5 * nodes).map(|at| link(at % nodes)).collect()
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], share_of_largest: f64) {
    assert_eq!(found.len(), expected.len());
    let allowed = share_of_largest * expected.iter().fold(1e-3, |largest, value| value.abs().max(largest));
    for (node, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= allowed, "node {node}: {found}, not {expected}");
    }
}

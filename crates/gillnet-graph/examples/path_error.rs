//! Measures sampled betweenness and closeness against the exact values.
//!
//! Reads `from,to` lines from standard input. Each argument is a budget to try.

use std::collections::HashMap;
use std::error::Error;

use gillnet_graph::{Digraph, Event, PathSettings, path_centralities};

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut nodes = HashMap::new();
    let mut events = Vec::new();
    for line in text.lines() {
        let ends: [&str; 2] = line.split_once(',').ok_or("each line must be from,to")?.into();
        let [from, to] = ends.map(|name| {
            let next = nodes.len() as u32;
            *nodes.entry(name).or_insert(next)
        });
        events.push(Event { from, to, amount: 0.0, time: 0 });
    }
    let graph = Digraph::new(nodes.len(), events);
    let run = |budget| path_centralities(&graph, &PathSettings { budget, seed: 0 }, &|_, _| ());
    let exact = run(u64::MAX);
    println!("{} nodes, {} links", graph.node_count(), graph.link_count());
    for budget in std::env::args().skip(1) {
        let sampled = run(budget.parse::<f64>()? as u64);
        println!("budget {budget}: {:?}", sampled.accuracy);
        println!("  betweenness: {}", errors(&sampled.betweenness, &exact.betweenness));
        println!("  closeness:   {}", errors(&sampled.closeness, &exact.closeness));
    }
    Ok(())
}

fn errors(found: &[f64], exact: &[f64]) -> String {
    let pairs = || found.iter().zip(exact).map(|(found, &exact)| (100.0 * (found - exact).abs(), exact));
    let worst = pairs().map(|pair| pair.0).fold(0.0, f64::max) / exact.iter().copied().fold(0.0, f64::max);
    let mut relative: Vec<f64> = pairs().filter(|pair| pair.1 > 0.0).map(|(error, exact)| error / exact).collect();
    relative.sort_by(f64::total_cmp);
    let [median, ninth] = [5, 9].map(|tenths| relative.get(relative.len() * tenths / 10).unwrap_or(&0.0));
    format!("median {median:.1}% and 90th percentile {ninth:.1}% of the value; worst {worst:.1}% of the largest")
}

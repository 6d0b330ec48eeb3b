//! The page for `inspect`: the degree distribution and a picture of part of the graph, as in R-NTN's Figure 1.

use std::collections::BTreeMap;

use gillnet_features::Workspace;
use gillnet_features::words::{counted, percent};
use gillnet_graph::{Digraph, SampleSettings, sample_neighbourhoods};
use gillnet_ledger::{Label, Labels};
use maud::{Html, html};

use super::chart::{Plot, Scale};
use super::page;

type Side = fn(&Digraph, u32) -> &[u32];

const SOURCES: usize = 16;
const SAMPLE: SampleSettings = SampleSettings { depth: 2, size: 40, seed: 0 };

/// Labelled accounts are coloured.
pub fn graph(workspace: &Workspace, labels: &Labels) -> String {
    let graph = workspace.digraph();
    let nodes = 0..graph.node_count() as u32;
    let distribution = |(name, side): (&str, Side)| {
        let mut counts: BTreeMap<usize, f64> = BTreeMap::new();
        nodes
            .clone()
            .map(|node| side(graph, node).len())
            .filter(|&degree| degree > 0)
            .for_each(|degree| *counts.entry(degree).or_default() += 1.0);
        (name.to_string(), counts.into_iter().map(|(degree, count)| ((degree as f64).log10(), count.log10())).collect())
    };
    let series = [("payers", Digraph::predecessors as Side), ("payees", Digraph::successors)].map(distribution).into();
    let leaves = nodes.clone().filter(|&node| graph.neighbours(node).nth(1).is_none()).count();
    let body = html! {
        p { (counted(graph.node_count(), "account")) " moved ETH over " (counted(graph.link_count(), "link")) "; " (percent(leaves as f64 / graph.node_count().max(1) as f64)) " deal with one other account at most." }
        .charts { (Plot { x: "number of payers or payees", y: "Accounts", logarithmic: true, series }.draw()) (picture(workspace, labels)) }
    };
    page("The transaction graph", &workspace.monitor.notes(), body)
}

fn picture(workspace: &Workspace, labels: &Labels) -> Html {
    let graph = workspace.digraph();
    let address = |node: u32| workspace.ledger.address(workspace.active_accounts()[node as usize]);
    // Nodes are in order of address, so the first few are as good as a random draw.
    let mut sources: Vec<u32> = (0..graph.node_count() as u32).collect();
    sources.sort_by_cached_key(|&node| (!labels.contains_key(&address(node)), graph.neighbours(node).nth(4).is_none()));
    let shown = sample_neighbourhoods(workspace.weighted(), &sources[..sources.len().min(SOURCES)], &SAMPLE);
    let links_of = |(from, &node): (usize, &u32)| {
        graph.successors(node).iter().filter_map(|to| shown.binary_search(to).ok()).map(move |to| (from, to))
    };
    let links: Vec<(usize, usize)> = shown.iter().enumerate().flat_map(links_of).collect();
    let places = layout(shown.len(), &links);
    let reach = places.iter().flatten().fold(1.0, |reach: f64, coordinate| reach.max(coordinate.abs()));
    let scale = Scale { values: -reach..reach, pixels: 8.0..532.0 };
    let at = |node: usize| places[node].map(|coordinate| scale.at(coordinate));
    html! { .card {
        h3 { (counted(shown.len(), "account")) ", sampled around " (sources.len().min(SOURCES)) }
        @if !labels.is_empty() { p.legend { span.high { "phishing" } span.low { "benign" } span.unknown { "unlabelled" } } }
        svg viewBox="0 0 540 540" role="img" aria-label="A sample of the transaction graph" {
            path.stroke.unknown opacity="0.35" d={@for &(from, to) in &links { "M" (at(from)[0]) " " (at(from)[1]) "L" (at(to)[0]) " " (at(to)[1]) }} {}
            @for (index, &node) in shown.iter().enumerate() {
                @let (class, radius) = match labels.get(&address(node)) { Some(Label::Phishing) => ("high", 4.5), Some(Label::Benign) => ("low", 4.5), None => ("unknown", 2.2) };
                circle class={"mark " (class)} cx=(at(index)[0]) cy=(at(index)[1]) r=(radius) { title { (address(node)) } }
            }
        }
    } }
}

/// Fruchterman and Reingold's layout from a spiral, with a pull to the centre that keeps components in view.
fn layout(nodes: usize, links: &[(usize, usize)]) -> Vec<[f64; 2]> {
    const STEPS: usize = 200;
    let spiral =
        |node: usize| [(node as f64 * 2.4).cos(), (node as f64 * 2.4).sin()].map(|axis| axis * (node as f64).sqrt());
    let mut places: Vec<[f64; 2]> = (0..nodes).map(spiral).collect();
    for step in 0..STEPS {
        let mut forces: Vec<[f64; 2]> = places.iter().map(|place| place.map(|axis| -0.5 * axis)).collect();
        let mut push = |a: usize, b: usize, strength: fn(f64) -> f64| {
            let apart = [0, 1].map(|axis| places[a][axis] - places[b][axis]);
            let strength = strength((apart[0] * apart[0] + apart[1] * apart[1]).max(1e-4));
            for axis in [0, 1] {
                forces[a][axis] += apart[axis] * strength;
                forces[b][axis] -= apart[axis] * strength;
            }
        };
        (0..nodes).for_each(|a| (0..a).for_each(|b| push(a, b, f64::recip)));
        links.iter().for_each(|&(a, b)| push(a, b, |squared| -squared.sqrt()));
        let limit = 4.0 * (1.0 - step as f64 / STEPS as f64);
        for (place, force) in places.iter_mut().zip(forces) {
            let damping = (limit / force[0].hypot(force[1])).min(1.0);
            *place = [0, 1].map(|axis| place[axis] + force[axis] * damping);
        }
    }
    places
}

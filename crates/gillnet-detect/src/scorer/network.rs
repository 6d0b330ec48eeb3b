//! The graph networks as methods: Fishing for Phishers' GCN and seven of R-NTN's baselines.

use gillnet_features::{Feature, FeatureSet, Numbers, Values, Workspace};
use gillnet_graph::Event;
use gillnet_learn::{Matrix, MinMax};
use gillnet_ledger::AccountId;
use gillnet_nets::{Architecture, Graph, Inputs, Link, Network, Orientation};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::inputs::{check_width, matrix};
use super::{Outcome, Question, Scorer, leading};
use crate::model::Parts;
use crate::{Error, Example, Scaling, Settings};

/// Explaining takes a pass of the network for each column, so a wide input is explained in this many groups.
const MOST_GROUPS: usize = 16;

pub(super) struct NetworkScorer {
    encoding: Encoding,
    network: Network,
    epoch_seconds: Option<f64>,
}

/// How a ledger becomes a network's input.
#[derive(Serialize, Deserialize)]
struct Encoding {
    sets: Vec<FeatureSet>,
    scaling: Scaling,
    directed: bool,
    /// Fitted to the training graph.
    ranges: MinMax,
}

fn unscaled(workspace: &Workspace, sets: &[FeatureSet]) -> (Matrix, Vec<Feature>) {
    let accounts = workspace.active_accounts();
    let sets: Vec<_> = sets.iter().map(|&set| workspace.values(set, accounts)).collect();
    (matrix(&sets, accounts.len()), sets.into_iter().flat_map(|set| set.features).collect())
}

/// A missing value becomes 0, and one outside the ranges its nearer end.
fn bound(ranges: &MinMax, compressed: Matrix) -> Matrix {
    let mut rows = ranges.apply(compressed);
    rows.values_mut().iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) });
    rows
}

impl Scaling {
    /// The sets, of this many rows, as a network that is trained on them reads them.
    pub fn apply(self, sets: &[Values], rows: usize) -> Values {
        let compressed = self.compress(matrix(sets, rows));
        Values {
            features: sets.iter().flat_map(|set| set.features.clone()).collect(),
            numbers: Numbers::Single(bound(&MinMax::fit(&compressed), compressed).values().to_vec()),
        }
    }

    fn compress(self, mut rows: Matrix) -> Matrix {
        if self == Self::LogMinMax {
            rows.values_mut().par_iter_mut().for_each(|value| *value = value.abs().ln_1p().copysign(*value));
        }
        rows
    }
}

impl Encoding {
    /// Each link carries its count, amount and last time, scaled over this graph's links.
    fn graph(&self, workspace: &Workspace) -> Result<Graph, Error> {
        workspace.monitor.stage("graph", |_| {
            let mut events: Vec<Event> = workspace.events().filter(|event| event.from != event.to).collect();
            events.par_sort_unstable_by_key(|event| (event.from, event.to, event.time, event.amount.to_bits()));
            let pairs = || events.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to));
            let summary = |pair: &[Event]| {
                let amount = pair.iter().map(|event| event.amount).sum::<f64>();
                [(pair.len() as f32).ln(), amount.ln_1p() as f32, pair[pair.len() - 1].time as f32]
            };
            let features = Matrix::new(pairs().flat_map(summary).collect(), 3);
            let features = MinMax::fit(&features).apply(features);
            let links = pairs().zip(features.values().as_chunks().0).map(|(pair, &features)| Link {
                from: pair[0].from,
                to: pair[0].to,
                features,
            });
            let orientation = if self.directed { Orientation::Directed } else { Orientation::Undirected };
            Ok(Graph::new(workspace.active_accounts().len(), links.collect(), orientation)?)
        })
    }
}

fn node(workspace: &Workspace, account: AccountId) -> u32 {
    workspace.node(account).expect("an active account")
}

impl NetworkScorer {
    pub(super) fn fit(
        architecture: Architecture,
        workspace: &Workspace,
        examples: &[Example],
        sets: Vec<FeatureSet>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let compressed = settings.scaling.compress(unscaled(workspace, &sets).0);
        let encoding =
            Encoding { sets, scaling: settings.scaling, directed: settings.directed, ranges: MinMax::fit(&compressed) };
        let (rows, graph) = (bound(&encoding.ranges, compressed), encoding.graph(workspace)?);
        let usual = gillnet_nets::Settings::new(architecture);
        let training = gillnet_nets::Settings {
            epochs: settings.epochs.unwrap_or(usual.epochs),
            heads: settings.heads.unwrap_or(usual.heads),
            seed: settings.seed,
            ..usual
        };
        let labelled: Vec<(u32, bool)> =
            examples.iter().map(|example| (node(workspace, example.account), example.phishing)).collect();
        let inputs = Inputs::new(rows.values(), rows.width())?;
        let fit = workspace
            .monitor
            .stage("network", |progress| Network::fit(&graph, &inputs, &labelled, &training, progress))?;
        Ok(Self { encoding, network: fit.network, epoch_seconds: Some(fit.epoch_seconds) })
    }

    pub(super) fn load(parts: &Parts) -> Result<Self, Error> {
        let (encoding, network): (Encoding, _) =
            (parts.json("encoding")?, Network::from_bytes(parts.get("network")?).map_err(Error::damaged)?);
        if encoding.sets.is_empty() || encoding.sets.contains(&FeatureSet::Embedding) {
            return Err(Error::damaged("a network cannot read its feature sets"));
        }
        check_width(encoding.ranges.width(), network.width())?;
        Ok(Self { encoding, network, epoch_seconds: None })
    }

    fn predict(&self, graph: &Graph, rows: &Matrix, nodes: &[u32]) -> Result<Vec<f32>, Error> {
        Ok(self.network.predict(graph, &Inputs::new(rows.values(), rows.width())?, nodes)?)
    }

    fn encode(&self, raw: Matrix) -> Matrix {
        bound(&self.encoding.ranges, self.encoding.scaling.compress(raw))
    }
}

impl Scorer for NetworkScorer {
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error> {
        let (rows, graph) = (self.encode(unscaled(workspace, &self.encoding.sets).0), self.encoding.graph(workspace)?);
        let nodes: Vec<u32> = accounts.iter().map(|&account| node(workspace, account)).collect();
        Ok(workspace.monitor.stage("scoring", |_| self.predict(&graph, &rows, &nodes))?.into_iter().map(Ok).collect())
    }

    /// By occlusion: how far the log-odds fall when a column is set to its mean for every account.
    fn explain(&self, workspace: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error> {
        let (raw, features) = unscaled(workspace, &self.encoding.sets);
        let (rows, graph) = (self.encode(raw.clone()), self.encoding.graph(workspace)?);
        let nodes: Vec<u32> = questions.iter().map(|question| node(workspace, question.0)).collect();
        let odds = |rows: &Matrix| -> Result<Vec<f32>, Error> {
            Ok(self
                .predict(&graph, rows, &nodes)?
                .into_iter()
                .map(|score| (score + 1e-7).ln() - (1.0 - score + 1e-7).ln())
                .collect())
        };
        let (whole, columns): (_, Vec<usize>) = (odds(&rows)?, (0..rows.width()).collect());
        let groups: Vec<&[usize]> = columns.chunks(columns.len().div_ceil(MOST_GROUPS)).collect();
        let mut occluded = Vec::new();
        for group in &groups {
            let mut blanked = rows.clone();
            for &column in *group {
                let mean = rows.rows().map(|row| f64::from(row[column])).sum::<f64>() / rows.height() as f64;
                blanked.rows_mut().for_each(|row| row[column] = mean as f32);
            }
            occluded.push(odds(&blanked)?);
            workspace.monitor.advance(occluded.len() as u64, groups.len() as u64);
        }
        let reasons = |(at, &(_, raised)): (usize, &Question)| {
            let sentence = |group: usize| match *groups[group] {
                [column] => format!(
                    "{} (read with its neighbours')",
                    features[column].state(raw.row(nodes[at] as usize)[column].into())
                ),
                ref several => format!(
                    "its and its neighbours' features from {} to {}",
                    features[several[0]].name,
                    features[several[several.len() - 1]].name
                ),
            };
            leading(occluded.iter().map(|without| whole[at] - without[at]).enumerate(), raised)
                .into_iter()
                .map(sentence)
                .collect()
        };
        Ok(questions.iter().enumerate().map(reasons).collect())
    }

    fn epoch_seconds(&self) -> Option<f64> {
        self.epoch_seconds
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error> {
        parts.put_json("encoding", &self.encoding);
        parts.put("network", self.network.to_bytes());
        Ok(())
    }
}

//! One interface over all methods: fit, score, explain, save.

mod context;
mod history;
mod inputs;
mod network;
mod rntn;
mod trans2vec;

use gillnet_features::{Feature, Workspace};
use gillnet_learn::Matrix;
use gillnet_ledger::AccountId;
pub(crate) use history::HistoryScorer;
pub(crate) use inputs::matrix;

use crate::model::Parts;
use crate::{Error, Example, Method, Settings};

/// A score from 0 to 1, or why there is none.
pub(crate) type Outcome = Result<f32, Abstention>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Abstention {
    TooLittleHistory,
    /// Its part of the graph does not touch the graph that the model was trained on. It may still have a
    /// score from its other features, which ranks it but was not measured for the tiers.
    Unanchored(Option<f32>),
    /// The input as a whole is too unlike that graph.
    UnlikeGraph,
}

/// Any score that an outcome has.
pub(crate) fn rank(outcome: Outcome) -> Option<f32> {
    match outcome {
        Ok(score) | Err(Abstention::Unanchored(Some(score))) => Some(score),
        Err(_) => None,
    }
}

/// The most sentences that a model gives for one score.
const MOST_REASONS: usize = 3;

/// An account to explain, and whether to say what raised its score or what lowered it.
pub(crate) type Question = (AccountId, bool);

pub(crate) trait Scorer: Send + Sync {
    /// An outcome for each of `accounts`, which all have a successful ETH transfer.
    fn score(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<Vec<Outcome>, Error>;

    /// Whether scores on this ledger can be read against the model's tiers.
    fn suits(&self, _workspace: &Workspace) -> bool {
        true
    }

    /// The leading reasons for the scores of accounts that have one.
    fn explain(&self, workspace: &Workspace, questions: &[Question]) -> Result<Vec<Vec<String>>, Error>;

    /// The mean time of an epoch, for a network that was just trained.
    fn epoch_seconds(&self) -> Option<f64> {
        None
    }

    fn save(&self, parts: &mut Parts) -> Result<(), Error>;

    fn as_boosted(&self) -> Option<&dyn Boosted> {
        None
    }
}

/// A scorer that is boosted trees on a table.
pub(crate) trait Boosted {
    fn xgboost_json(&self) -> Result<Vec<u8>, Error>;

    /// The rows as the trees read them.
    fn inputs(&self, workspace: &Workspace, accounts: &[AccountId]) -> Result<(Matrix, Vec<Feature>), Error>;
}

pub(crate) fn fit(
    method: Method,
    workspace: &Workspace,
    examples: &[Example],
    settings: &Settings,
) -> Result<Box<dyn Scorer>, Error> {
    let sets = method.sets(settings)?;
    Ok(match method {
        Method::History => Box::new(HistoryScorer::fit(workspace, examples, settings.seed)?),
        Method::Context => Box::new(context::ContextScorer::fit(workspace, examples, settings.seed)?),
        Method::Rntn => Box::new(rntn::Rntn::fit(workspace, examples, sets, settings)?),
        Method::Trans2vec => Box::new(trans2vec::Trans2Vec::fit(workspace, examples, settings)?),
        _ => Box::new(network::NetworkScorer::fit(
            method.architecture().expect("the rest are networks"),
            workspace,
            examples,
            sets,
            settings,
        )?),
    })
}

pub(crate) fn load(method: Method, parts: &Parts) -> Result<Box<dyn Scorer>, Error> {
    Ok(match method {
        Method::History => Box::new(HistoryScorer::load(parts)?),
        Method::Context => Box::new(context::ContextScorer::load(parts)?),
        Method::Rntn => Box::new(rntn::Rntn::load(parts, "")?),
        Method::Trans2vec => Box::new(trans2vec::Trans2Vec::load(parts)?),
        _ => Box::new(network::NetworkScorer::load(parts)?),
    })
}

fn place_in_graph(raised: bool) -> String {
    format!("its place in the graph is {} that of the phishers in training", if raised { "like" } else { "unlike" })
}

/// The keys whose summed contributions push furthest in the direction asked about, strongest first.
fn leading<K: Copy + Ord>(contributions: impl IntoIterator<Item = (K, f32)>, raised: bool) -> Vec<K> {
    let mut sums: Vec<(K, f32)> = Vec::new();
    for (key, contribution) in contributions {
        let push = if raised { contribution } else { -contribution };
        match sums.iter_mut().rev().find(|sum| sum.0 == key) {
            Some(sum) => sum.1 += push,
            None => sums.push((key, push)),
        }
    }
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    // The strongest is given even if it pushes the other way, so that no verdict is left without a reason.
    sums.iter()
        .enumerate()
        .take(MOST_REASONS)
        .filter(|(rank, sum)| *rank == 0 || sum.1 > 0.0)
        .map(|(_, sum)| sum.0)
        .collect()
}

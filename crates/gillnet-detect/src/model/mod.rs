//! A fitted method with its risk tiers and the facts that verdicts quote about it.

mod built_in;
mod export;
mod file;
mod tiers;

use std::io::{self, Read, Write};
use std::sync::Arc;

pub(crate) use file::Parts;
use gillnet_features::{Activity, Workspace};
use gillnet_learn::splits::grouped_folds;
use gillnet_ledger::Time;
use serde::{Deserialize, Serialize};
pub(crate) use tiers::HeldOut;
pub use tiers::{Population, Tier, Tiers};

use crate::examples::{accounts, campaigns, part, require, thinned};
use crate::scorer::{self, Scorer};
use crate::{Error, Example, Method, Settings};

/// Each account is scored for the tiers by a model trained on the other folds.
const TIER_FOLDS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The method and a fingerprint of the weights.
    pub version: String,
    pub method: Method,
    pub tiers: Tiers,
    /// When the last training phisher was active. Recall on later activity is unmeasured.
    pub phishers_until: Time,
    /// Whether it was trained on mainnet, and so says nothing about other chains.
    pub mainnet: bool,
}

#[derive(Clone)]
pub struct Model {
    pub card: Card,
    pub(crate) scorer: Arc<dyn Scorer>,
}

impl Model {
    pub fn train(
        method: Method,
        workspace: &Workspace,
        examples: &[Example],
        settings: &Settings,
    ) -> Result<Self, Error> {
        const HINT: &str = "label more accounts of the smaller class";
        settings.check(&[method])?;
        require("the training set", examples, TIER_FOLDS, HINT)?;
        let examples =
            &if method == Method::History { examples.to_vec() } else { thinned(workspace, examples, settings.seed) };
        let ledger = workspace.ledger;
        let strata: Vec<usize> = examples.iter().map(|example| usize::from(example.phishing)).collect();
        let mut folds = grouped_folds(
            &strata,
            &campaigns(examples.iter().map(|&example| (ledger, example))),
            TIER_FOLDS,
            settings.seed,
        );
        if (0..TIER_FOLDS).any(|fold| require("", &part(examples, &folds, fold).0, 2, HINT).is_err()) {
            workspace.monitor.note(
                "the phishers are too few campaigns to keep each in one fold, so the stated recall is optimistic",
            );
            folds =
                gillnet_learn::splits::stratified_folds(&crate::examples::classes(examples), TIER_FOLDS, settings.seed);
        }

        let mut held_out = [Vec::new(), Vec::new()];
        let scorer = workspace.monitor.stage("training", |progress| {
            for fold in 0..TIER_FOLDS {
                let (train, test) = part(examples, &folds, fold);
                let outcomes = scorer::fit(method, workspace, &train, settings)?.score(workspace, &accounts(&test))?;
                test.iter()
                    .zip(outcomes)
                    .for_each(|(example, outcome)| held_out[usize::from(example.phishing)].extend(outcome));
                progress(fold as u64 + 1, TIER_FOLDS as u64 + 1);
            }
            scorer::fit(method, workspace, examples, settings)
        })?;
        let [benign, phishers] = held_out;
        if benign.len() < 99 {
            workspace.monitor.note(format!(
                "{} scored benign accounts are too few to promise 1% false positives; see the tiers' intervals",
                benign.len()
            ));
        }
        let tiers = Tiers::new(&phishers, &[HeldOut { name: "benign".into(), scores: benign }]);
        let last_seen = examples
            .iter()
            .filter(|example| example.phishing)
            .map(|example| Activity::of(ledger, example.account).last);
        Self::new(method, scorer, tiers, last_seen.max().unwrap_or(0), ledger.is_mainnet())
    }

    fn new(
        method: Method,
        scorer: Box<dyn Scorer>,
        tiers: Tiers,
        phishers_until: Time,
        mainnet: bool,
    ) -> Result<Self, Error> {
        let mut parts = Parts::default();
        scorer.save(&mut parts)?;
        Ok(Self {
            card: Card { version: format!("{method}-{}", parts.fingerprint()), method, tiers, phishers_until, mainnet },
            scorer: scorer.into(),
        })
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut parts = Parts::default();
        self.scorer.save(&mut parts).map_err(io::Error::other)?;
        parts.put_json("card", &self.card);
        parts.write(out)
    }

    pub fn read(input: impl Read) -> Result<Self, Error> {
        let parts = Parts::read(input)?;
        let card: Card = parts.json("card")?;
        Ok(Self { scorer: scorer::load(card.method, &parts)?.into(), card })
    }
}

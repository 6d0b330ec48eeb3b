//! The three ways to split labelled accounts into training and test.

use gillnet_features::{Activity, Workspace};
use gillnet_learn::splits::stratified_folds;
use gillnet_ledger::{Ledger, Time};
use rand::seq::SliceRandom;
use strum::{Display, EnumString, VariantNames};

use crate::examples::{carry, classes, part, require};
use crate::{Error, Example};

const FOLDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Protocol {
    /// Accounts in order of their first transfer, 65/15/20. Each part sees the transfers up to the start of the next.
    Temporal,
    /// A stratified 80/20, as in Fishing for Phishers.
    Holdout,
    /// As many benign accounts as phishers, in five folds, as in R-NTN.
    Balanced,
}

pub(super) struct Split {
    pub(super) train: Part,
    pub(super) validation: Option<Part>,
    pub(super) test: Part,
}

pub(super) struct Part {
    examples: Vec<Example>,
    /// It sees no transfer from this time on.
    cut_off: Option<Time>,
}

impl Part {
    /// Runs `work` on a ledger that holds only what this part may see.
    pub(super) fn within<T>(&self, workspace: &Workspace, work: impl FnOnce(&Workspace, &[Example]) -> T) -> T {
        let Some(cut_off) = self.cut_off else { return work(workspace, &self.examples) };
        let past = workspace.ledger.window(None, Some(cut_off - 1));
        let past = Workspace::new(&past, workspace.monitor);
        work(&past, &carry(&self.examples, workspace.ledger, &past))
    }
}

impl Protocol {
    pub(super) fn splits(self, ledger: &Ledger, examples: &[Example], seed: u64) -> Result<Vec<Split>, Error> {
        require("the input", examples, FOLDS, "label more accounts of the smaller class")?;
        let folded = |examples: &[Example], tested: usize| {
            let folds = stratified_folds(&classes(examples), FOLDS, seed);
            let split = |fold| {
                let (train, test) = part(examples, &folds, fold);
                Split {
                    train: Part { examples: train, cut_off: None },
                    validation: None,
                    test: Part { examples: test, cut_off: None },
                }
            };
            (0..tested).map(split).collect()
        };
        Ok(match self {
            Self::Temporal => vec![temporal(ledger, examples)?],
            Self::Holdout => folded(examples, 1),
            Self::Balanced => folded(&balance(examples, seed), FOLDS),
        })
    }
}

fn balance(examples: &[Example], seed: u64) -> Vec<Example> {
    let mut shuffled = examples.to_vec();
    shuffled.shuffle(&mut gillnet_learn::random(seed, 3));
    let (phishers, benign): (Vec<Example>, Vec<Example>) = shuffled.into_iter().partition(|example| example.phishing);
    phishers.into_iter().zip(benign).flat_map(|(phisher, benign)| [phisher, benign]).collect()
}

fn temporal(ledger: &Ledger, examples: &[Example]) -> Result<Split, Error> {
    const HINT: &str =
        "the classes began at different times, so a split by time cannot test both; use --protocol holdout";
    let mut dated: Vec<(Time, Example)> =
        examples.iter().map(|&example| (Activity::of(ledger, example.account).first, example)).collect();
    dated.sort_by_key(|dated| dated.0);
    let [validation_from, test_from] = [65, 80].map(|percent| dated[dated.len() * percent / 100].0);
    let part = |name: &str, from: Time, cut_off: Option<Time>| {
        let inside = dated.iter().filter(|dated| dated.0 >= from && cut_off.is_none_or(|cut_off| dated.0 < cut_off));
        let examples: Vec<Example> = inside.map(|dated| dated.1).collect();
        require(&format!("the {name} part of protocol temporal"), &examples, 1, HINT)
            .map(|()| Part { examples, cut_off })
    };
    Ok(Split {
        test: part("test", test_from, None)?,
        validation: Some(part("validation", validation_from, Some(test_from))?),
        train: part("training", 0, Some(validation_from))?,
    })
}

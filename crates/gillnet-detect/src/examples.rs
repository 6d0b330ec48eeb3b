//! The labelled accounts that methods learn from and are judged on.

use gillnet_features::Workspace;
use gillnet_features::history::Payment;
use gillnet_ledger::{AccountId, Address, Coverage, Label, Labels, Ledger};
use hashbrown::HashMap;
use rand::seq::SliceRandom;
use strum::{EnumString, VariantNames};

use crate::Error;
use crate::matching::{Likeness, pair_off};

/// Unlabelled accounts drawn for each phisher when there are no benign labels.
const NEGATIVES_A_PHISHER: usize = 3;
/// This bounds the time and memory of training a graph method, and still measures a tier to a tenth of a percent.
const MOST_A_CLASS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    pub account: AccountId,
    pub phishing: bool,
}

impl Example {
    pub(crate) fn label(&self) -> Label {
        if self.phishing { Label::Phishing } else { Label::Benign }
    }
}

/// What to do with accounts that have no label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Unlabelled {
    #[default]
    Ignore,
    Benign,
}

/// The labelled accounts that have a successful ETH transfer.
pub fn labelled_examples(
    workspace: &Workspace,
    labels: &Labels,
    unlabelled: Unlabelled,
) -> Result<Vec<Example>, Error> {
    let label = |&account: &AccountId| labels.get(&workspace.ledger.address(account)).copied();
    let found = workspace.active_accounts().iter().filter_map(label).count();
    if found == 0 {
        return Err(Error::NoLabelMatches(labels.len()));
    }
    if found < labels.len() {
        let missing = labels.len() - found;
        workspace.monitor.note(format!(
            "{missing} of {} labelled addresses have no successful ETH transfer here and are left out",
            labels.len()
        ));
    }
    let otherwise = (unlabelled == Unlabelled::Benign).then_some(Label::Benign);
    let example = |account: &AccountId| {
        Some(Example { account: *account, phishing: label(account).or(otherwise)? == Label::Phishing })
    };
    Ok(workspace.active_accounts().iter().filter_map(example).collect())
}

/// As [`labelled_examples`], but a list of phishers alone gets negatives from unlabelled accounts of like activity.
pub fn training_examples(
    workspace: &Workspace,
    labels: &Labels,
    unlabelled: Unlabelled,
    seed: u64,
) -> Result<Vec<Example>, Error> {
    let mut examples = labelled_examples(workspace, labels, unlabelled)?;
    if examples.iter().any(|example| !example.phishing) {
        return Ok(examples);
    }
    let ledger = workspace.ledger;
    // Where a phisher's money goes is too likely to be the phisher again.
    let mut suspects: Vec<AccountId> = examples
        .iter()
        .flat_map(|example| [Some(example.account), main_payee(ledger, example.account)])
        .flatten()
        .collect();
    suspects.sort_unstable();
    let eligible = |account: &&AccountId| {
        ledger.coverage(**account) != Coverage::Glimpse && suspects.binary_search(account).is_err()
    };
    let mut pool = examples.clone();
    pool.extend(
        workspace.active_accounts().iter().filter(eligible).map(|&account| Example { account, phishing: false }),
    );
    let phishers = examples.len();
    examples.extend(
        pair_off(ledger, &pool, &[Likeness::Activity], NEGATIVES_A_PHISHER, seed)
            .into_iter()
            .filter(|example| !example.phishing),
    );
    require(
        "the training set",
        &examples,
        2,
        "add benign accounts with --benign LIST, or an input that holds other accounts' histories",
    )?;
    workspace.monitor.note(format!(
        "no account is labelled benign, so {} unlabelled accounts of like activity stand in as negatives. Some may be phishers, \
         and if the input holds only part of their histories the model learns that instead",
        examples.len() - phishers
    ));
    examples.sort_unstable_by_key(|example| example.account);
    Ok(examples)
}

/// At most [`MOST_A_CLASS`] of each class, drawn at random, in their old order.
pub(crate) fn thinned(workspace: &Workspace, examples: &[Example], seed: u64) -> Vec<Example> {
    let mut kept = Vec::new();
    for label in [Label::Phishing, Label::Benign] {
        let mut class: Vec<usize> = (0..examples.len()).filter(|&at| examples[at].label() == label).collect();
        if class.len() > MOST_A_CLASS {
            let (name, all) = (label.name(), class.len());
            workspace.monitor.note(format!("training uses a random {MOST_A_CLASS} of the {all} {name} accounts"));
            class.shuffle(&mut gillnet_learn::random(seed, 11));
        }
        kept.extend(class.into_iter().take(MOST_A_CLASS));
    }
    kept.sort_unstable();
    kept.into_iter().map(|at| examples[at]).collect()
}

pub(crate) fn require(what: &str, examples: &[Example], needed: usize, hint: &'static str) -> Result<(), Error> {
    let phishing = examples.iter().filter(|example| example.phishing).count();
    let benign = examples.len() - phishing;
    if phishing.min(benign) < needed {
        Err(Error::TooFewExamples { what: what.into(), phishing, benign, needed, hint })
    } else {
        Ok(())
    }
}

pub(crate) fn accounts(examples: &[Example]) -> Vec<AccountId> {
    examples.iter().map(|example| example.account).collect()
}

pub(crate) fn classes(examples: &[Example]) -> Vec<bool> {
    examples.iter().map(|example| example.phishing).collect()
}

/// The items outside and inside one fold.
pub(crate) fn part<T: Copy>(items: &[T], folds: &[usize], fold: usize) -> (Vec<T>, Vec<T>) {
    let pick = |inside: bool| {
        items.iter().zip(folds).filter(|&(_, &at)| (at == fold) == inside).map(|(item, _)| *item).collect()
    };
    (pick(false), pick(true))
}

/// The same examples in another ledger, without those that have no ETH transfer there.
pub(crate) fn carry(examples: &[Example], from: &Ledger, to: &Workspace) -> Vec<Example> {
    let moved = |example: &Example| {
        let account = to.ledger.account(from.address(example.account)).filter(|&account| to.node(account).is_some())?;
        Some(Example { account, ..*example })
    };
    examples.iter().filter_map(moved).collect()
}

/// The account that got the most ETH from this one.
fn main_payee(ledger: &Ledger, account: AccountId) -> Option<AccountId> {
    let mut totals: HashMap<u32, u128> = HashMap::new();
    let payments = ledger.history(account).iter().flat_map(|&row| Payment::in_row(ledger, account, row));
    for payment in payments.filter(|payment| payment.sent && payment.party != account.0) {
        *totals.entry(payment.party).or_default() += u128::from(payment.amount);
    }
    totals.into_iter().max_by_key(|&(party, total)| (total, party)).map(|(party, _)| AccountId(party))
}

/// A group for each example, from any ledgers. Phishers that cash out to one address, or to each other, share one.
pub(crate) fn campaigns<'a>(examples: impl IntoIterator<Item = (&'a Ledger, Example)>) -> Vec<usize> {
    let mut nodes: HashMap<Address, u32> = HashMap::new();
    let mut node = |address| {
        let next = nodes.len() as u32;
        *nodes.entry(address).or_insert(next)
    };
    let link = |(ledger, example): (&Ledger, Example)| {
        let payee = example.phishing.then(|| main_payee(ledger, example.account)).flatten().unwrap_or(example.account);
        gillnet_graph::Event {
            from: node(ledger.address(example.account)),
            to: node(ledger.address(payee)),
            amount: 0.0,
            time: 0,
        }
    };
    let links: Vec<_> = examples.into_iter().map(link).collect();
    let components = gillnet_graph::components(&gillnet_graph::Digraph::new(nodes.len(), links.iter().copied()));
    links.iter().map(|link| components.of_node[link.from as usize] as usize).collect()
}

/// The ledger without these accounts' transfers.
pub(crate) fn without(ledger: &Ledger, removed: &[Example]) -> Ledger {
    let (columns, removed): (_, hashbrown::HashSet<AccountId>) =
        (ledger.columns(), removed.iter().map(|example| example.account).collect());
    ledger.filter(|row| !removed.contains(&columns.from[row as usize]) && !removed.contains(&columns.to[row as usize]))
}

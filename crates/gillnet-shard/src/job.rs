//! What is to be computed, and how a piece of the input is sent on its way.

use std::path::PathBuf;

use gillnet_detect::scan::Options;
use gillnet_detect::{Method, Model};
use gillnet_features::FeatureSet;
use gillnet_io::{Origin, ReadOptions, Source, read_piece};
use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row};

use crate::letter::{Letter, Message, Outbox};
use crate::survey::{Survey, landmarks};
use crate::{Error, Inbox};

pub enum Task {
    /// With `details`, each verdict also comes whole, as JSON.
    Scan {
        model: Model,
        details: bool,
    },
    Features(Vec<FeatureSet>),
}

/// Every machine must have the same.
pub struct Job {
    pub task: Task,
    pub reading: ReadOptions,
    /// As `--chain`.
    pub chain: Option<u64>,
    /// Features heed only the accounts and the window.
    pub options: Options,
    /// How many tables the input has, such as transactions and token transfers.
    pub tables: u16,
    pub shards: u32,
    /// An account with more rows is a hub, whose history is never held whole.
    pub hub_rows: usize,
    /// Where a shard sorts the rows that it does not hold.
    pub scratch: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    /// Each second's rows of all tables meet, so that copies merge and transfers learn who signed them.
    Join,
    /// The rules read each account's history, and send what they find to whom it concerns.
    Find,
    /// Accounts are scored, and their counterparties hear of those that matter.
    Rank,
    Judge,
    Measure,
}

impl Job {
    /// About 250 MB of memory.
    pub const HUB_ROWS: usize = 1_000_000;

    /// Refuses what does not distribute.
    pub fn checked(self) -> Result<Self, Error> {
        use FeatureSet::{Context, Embedding, Structure};
        match &self.task {
            Task::Scan { model, .. } if model.card.method != Method::History => {
                Err(Error::GraphMethod(model.card.method))
            }
            Task::Features(sets) => match sets.iter().find(|set| matches!(set, Context | Embedding | Structure)) {
                Some(&set) => Err(Error::GraphFeatures(set)),
                None => Ok(self),
            },
            Task::Scan { .. } => Ok(self),
        }
    }

    fn plan(&self) -> &'static [Round] {
        let plan: &[Round] = match self.task {
            Task::Scan { .. } => &[Round::Join, Round::Find, Round::Rank, Round::Judge],
            Task::Features(_) => &[Round::Join, Round::Measure],
        };
        &plan[usize::from(self.tables == 1)..]
    }

    /// How many times letters change hands.
    pub fn rounds(&self) -> usize {
        self.plan().len()
    }

    /// # Panics
    /// If there is no such round.
    pub fn inbox(&self, round: usize, shard: u32) -> Inbox {
        Inbox::new(self, self.plan()[round], shard)
    }

    /// The columns of a table like this one that are read. The others can be left empty, but their names still count.
    pub fn columns_read(&self, table: Source) -> Result<Vec<usize>, Error> {
        Ok(read_piece(table, &self.reading)?.columns)
    }

    /// Reads any run of one table's rows, and gives the letters for the first round.
    pub fn scatter(&self, table: u16, rows: Source) -> Result<Vec<Letter>, Error> {
        let piece = read_piece(rows, &self.reading)?;
        if piece.records_coverage {
            return Err(Error::RecordsCoverage);
        }
        let mut survey = Survey::of(table, &piece, self.reading.unit.is_some());
        let (mut ledger, Options { since, as_of, .. }) = (piece.ledger, &self.options);
        if since.or(*as_of).is_some() {
            ledger = ledger.window(*since, *as_of);
        }
        survey.any_in_window = !ledger.is_empty();
        if self.tables == 1 {
            return Ok(self.by_account(&ledger, survey));
        }
        let mut outbox = Outbox::new(self.shards);
        outbox.send(0..self.shards, &Message::Survey(survey));
        for transfer in (0..ledger.len() as Row).map(|row| ledger.transfer(row)) {
            let origin = Origin { table, any_depth: piece.any_depth && transfer.kind != Kind::Token };
            outbox.send([self.shard_by(transfer.time.into())], &Message::Row(origin, transfer));
        }
        for approval in ledger.approvals() {
            outbox.send([self.shard_by(approval.time.into())], &Message::Approval(approval.clone()));
        }
        Ok(outbox.finish())
    }

    /// Sends each row to the shards of its two ends, and the landmarks to all.
    pub(crate) fn by_account(&self, ledger: &Ledger, survey: Survey) -> Vec<Letter> {
        let mut outbox = Outbox::new(self.shards);
        outbox.send(0..self.shards, &Message::Survey(survey));
        let shards: Vec<u32> = ledger.addresses().iter().map(|&address| self.shard_of(address)).collect();
        let (columns, landmarks) = (ledger.columns(), landmarks(ledger));
        for row in 0..ledger.len() as Row {
            let message = Message::row(ledger, row);
            if landmarks.contains(&row) {
                outbox.send(0..self.shards, &message);
            } else {
                let shard = |ends: &[AccountId]| shards.get(ends[row as usize].index()).copied();
                let (from, to) = (shard(&columns.from), shard(&columns.to));
                outbox.send(from.into_iter().chain(to.filter(|_| to != from)), &message);
            }
        }
        for (at, approval) in ledger.approvals().iter().enumerate() {
            let shard = self.shard_of(approval.owner);
            outbox.send(if at == 0 { 0..self.shards } else { shard..shard + 1 }, &Message::Approval(approval.clone()));
        }
        outbox.finish()
    }

    /// Every byte counts, as vanity addresses and lookalikes share their ends.
    pub(crate) fn shard_of(&self, address: Address) -> u32 {
        let words = address.as_chunks::<4>().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
        self.shard_by(words.fold(0, |sum, word| stir(sum) ^ word))
    }

    fn shard_by(&self, key: u64) -> u32 {
        (((stir(key) >> 32) * u64::from(self.shards)) >> 32) as u32
    }
}

/// Fibonacci hashing, which unlike a library's hasher is the same on every machine.
fn stir(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

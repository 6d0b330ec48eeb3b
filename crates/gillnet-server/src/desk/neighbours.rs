//! The accounts that an account has dealt with, and how much.

use std::cmp::Reverse;

use gillnet_detect::scan::{Category, Risk};
use gillnet_ledger::{Address, Kind, Time, Wei};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::{Entry, View};
use crate::extract::{Hex, lower_case};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Direction {
    In,
    Out,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub(crate) struct Total {
    #[serde(serialize_with = "as_text")]
    #[schema(value_type = String)]
    pub(crate) wei: Wei,
    pub(crate) token_transfers: usize,
    /// Transactions and internal transfers.
    pub(crate) transfers: usize,
    /// Forged logs and poisoners' dust, which the other fields leave out.
    pub(crate) planted: usize,
}

fn as_text<S: Serializer>(wei: &Wei, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(wei)
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Neighbour {
    #[serde(serialize_with = "lower_case")]
    #[schema(value_type = Hex)]
    pub(crate) address: Address,
    pub(crate) risk: Risk,
    pub(crate) category: Option<Category>,
    /// What the account received from this neighbour.
    pub(crate) received: Total,
    pub(crate) sent: Total,
    #[schema(value_type = u32)]
    pub(crate) first: Time,
    #[schema(value_type = u32)]
    pub(crate) last: Time,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Neighbours {
    pub(crate) total: usize,
    /// False if the account has more transfers than the 100,000 that were read.
    pub(crate) complete: bool,
    /// Largest first.
    pub(crate) neighbours: Vec<Neighbour>,
}

impl Total {
    fn add(&mut self, Entry { transfer, planted }: &Entry) {
        if *planted {
            self.planted += 1;
        } else if transfer.kind == Kind::Token {
            self.token_transfers += 1;
        } else {
            self.transfers += 1;
            self.wei = self.wei.saturating_add(transfer.amount.saturating_to());
        }
    }
}

impl Neighbour {
    fn size(&self, direction: Option<Direction>) -> Total {
        match direction {
            Some(Direction::In) => self.received,
            Some(Direction::Out) => self.sent,
            None => self.received.max(self.sent),
        }
    }
}

impl View<'_> {
    /// Failed transfers, and those to itself, make no neighbour.
    pub(crate) fn neighbours(&self, address: Address, direction: Option<Direction>, limit: usize) -> Neighbours {
        let mut found: HashMap<Address, Neighbour> = HashMap::new();
        let complete = self.visit_latest(address, |entry| {
            let (transfer, time) = (&entry.transfer, entry.transfer.time);
            let sent = transfer.from == Some(address);
            let other = if sent { transfer.to } else { transfer.from };
            let Some(other) = other.filter(|&other| other != address && !transfer.failed) else { return };
            let neighbour = found.entry(other).or_insert_with(|| Neighbour {
                address: other,
                risk: Risk::Unknown,
                category: None,
                received: Total::default(),
                sent: Total::default(),
                first: time,
                last: time,
            });
            neighbour.first = time;
            if sent { &mut neighbour.sent } else { &mut neighbour.received }.add(&entry);
        });
        let mut neighbours: Vec<Neighbour> =
            found.into_values().filter(|neighbour| neighbour.size(direction) != Total::default()).collect();
        neighbours.sort_unstable_by_key(|neighbour| (Reverse(neighbour.size(direction)), neighbour.address));
        let total = neighbours.len();
        neighbours.truncate(limit);
        for neighbour in &mut neighbours {
            let brief = self.brief(neighbour.address);
            (neighbour.risk, neighbour.category) = (brief.risk, brief.category);
        }
        Neighbours { total, complete, neighbours }
    }
}

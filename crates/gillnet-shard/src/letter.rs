//! What shards tell each other.

use gillnet_detect::scan::Repute;
use gillnet_io::Origin;
use gillnet_ledger::{Address, Approval, Ledger, Row, Transfer};
use serde::{Deserialize, Serialize};

use crate::citation::Citation;
use crate::hub::HubFacts;
use crate::survey::Survey;

/// Large enough that an engine's cost for each record vanishes, and small enough for it to batch ten thousand.
const LETTER_BYTES: usize = 8 << 10;

/// The shard that it is for, and some messages.
pub type Letter = (u32, Vec<u8>);

#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    Row(Origin, Transfer),
    Approval(Approval),
    Survey(Survey),
    Hub(HubFacts),
    Finding(Citation),
    Repute(Address, Repute),
}

impl Message {
    pub(crate) fn row(ledger: &Ledger, row: Row) -> Self {
        Self::Row(Origin::default(), ledger.transfer(row))
    }
}

pub(crate) struct Outbox {
    open: Vec<Vec<u8>>,
    sealed: Vec<Letter>,
    encoded: Vec<u8>,
}

impl Outbox {
    pub(crate) fn new(shards: u32) -> Self {
        Self { open: vec![Vec::new(); shards as usize], sealed: Vec::new(), encoded: Vec::new() }
    }

    pub(crate) fn send(&mut self, shards: impl IntoIterator<Item = u32>, message: &Message) {
        self.encoded.clear();
        postcard::to_extend(message, &mut self.encoded).expect("a message is plain data");
        for shard in shards {
            let letter = &mut self.open[shard as usize];
            if letter.len() + self.encoded.len() > LETTER_BYTES {
                self.sealed.push((shard, std::mem::replace(letter, Vec::with_capacity(LETTER_BYTES))));
            }
            letter.extend_from_slice(&self.encoded);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Letter> {
        self.sealed.extend((0..).zip(self.open).filter(|(_, letter)| !letter.is_empty()));
        self.sealed
    }
}

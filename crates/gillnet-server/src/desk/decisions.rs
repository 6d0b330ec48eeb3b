//! Analysts' decisions. Each is on disk before any verdict shows it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gillnet_detect::scan::{Decision, Judge};
use gillnet_io::terminal_safe;
use gillnet_ledger::Address;
use serde::Serialize;
use utoipa::ToSchema;

use super::Desk;
use super::store::Store;
use crate::Error;
use crate::error::StoreError;
use crate::extract::{Hex, lower_case};
use crate::problem::Problem;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Decided {
    #[serde(serialize_with = "lower_case")]
    #[schema(value_type = Hex)]
    pub(crate) address: Address,
    pub(crate) decision: Decision,
    pub(crate) note: String,
    /// Unix seconds.
    pub(crate) time: i64,
}

pub(super) struct Decisions {
    path: PathBuf,
    /// The file is made by the first decision, so that a server that only screens writes nothing.
    store: Option<Store>,
    pub(super) current: BTreeMap<Address, Decided>,
}

impl Decisions {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let read = || {
            let store = path.exists().then(|| Store::open(path)).transpose()?;
            let all = store.as_ref().map(Store::all).transpose()?.unwrap_or_default();
            Ok(Self { path: path.into(), store, current: all.into_iter().map(|each| (each.address, each)).collect() })
        };
        read().map_err(|cause| Error::Decisions { path: terminal_safe(&path.to_string_lossy()).into(), cause })
    }

    pub(super) fn teach(&self, judge: &mut Judge) {
        self.current.values().for_each(|decided| judge.decide(decided.address, Some(decided.decision)));
    }

    fn store(&mut self) -> Result<&Store, StoreError> {
        let store = self.store.take().map_or_else(|| Store::open(&self.path), Ok)?;
        Ok(self.store.insert(store))
    }
}

fn unsaved(cause: StoreError) -> Problem {
    Problem::internal(format!(
        "the decision was not saved: {cause}; the server needs a --decisions file that it can write"
    ))
}

impl Desk {
    pub(crate) fn decision(&self, address: Address) -> Option<Decided> {
        self.decisions.lock().unwrap().current.get(&address).cloned()
    }

    /// In order of address.
    pub(crate) fn decisions(&self) -> Vec<Decided> {
        self.decisions.lock().unwrap().current.values().cloned().collect()
    }

    /// No decision reopens the account. Gives the decision that then holds.
    pub(crate) fn decide(
        &self,
        address: Address,
        decision: Option<Decision>,
        note: &str,
    ) -> Result<Option<Decided>, Problem> {
        self.amend(address, |decisions| {
            // A request that is sent again adds no step to undo.
            let before = decisions.current.get(&address).map(|decided| (decided.decision, decided.note.as_str()));
            if before != decision.map(|decision| (decision, note)) {
                decisions.store().and_then(|store| store.add(address, decision, note)).map_err(unsaved)?;
            }
            Ok(())
        })
    }

    /// Takes back the account's latest act, and gives the decision that then holds.
    pub(crate) fn undo(&self, address: Address) -> Result<Option<Decided>, Problem> {
        self.amend(address, |decisions| {
            let undone = decisions.store.as_ref().map_or(Ok(false), |store| store.undo(address)).map_err(unsaved)?;
            undone.then_some(()).ok_or_else(|| Problem::not_found("this account has no decision to undo"))
        })
    }

    fn amend(
        &self,
        address: Address,
        write: impl FnOnce(&mut Decisions) -> Result<(), Problem>,
    ) -> Result<Option<Decided>, Problem> {
        let mut decisions = self.decisions.lock().unwrap();
        write(&mut decisions)?;
        let decided =
            decisions.store.as_ref().map_or(Ok(None), |store| store.of(address)).map_err(Problem::internal)?;
        match &decided {
            Some(decided) => decisions.current.insert(address, decided.clone()),
            None => decisions.current.remove(&address),
        };
        let looked_up = self.lookups.iter().flat_map(|lookups| lookups.judges());
        for judge in self.served().cloned().chain(self.uploads.judges()).chain(looked_up) {
            judge.write().unwrap().decide(address, decided.as_ref().map(|decided| decided.decision));
        }
        // Its payers' verdicts change with it.
        self.answers.forget_all();
        self.rank_again(&[address]);
        Ok(decided)
    }
}

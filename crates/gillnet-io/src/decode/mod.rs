//! Turns records into transfers and approvals. Each chunk of a file has a [`Sink`], which ends as a [`Harvest`].

mod amount;
mod approval;
mod authorization;
mod doubts;
mod event;
mod facts;
mod harvest;
mod log;
mod meaning;
mod outcome;
mod row;
mod sink;
mod store;
pub(crate) mod trace_path;
mod transfer;

pub(crate) use amount::{Amounts, MOST_WEI};
pub(crate) use approval::{Granted, kind_name};
pub use authorization::Authorization;
pub(crate) use doubts::Doubts;
pub use event::{ETH_LOGGER, Event, decode_log};
pub(crate) use harvest::{Common, Harvest, Part, Receipt, Skip};
pub use outcome::predates_status;
pub(crate) use row::{Inherited, Record};
pub(crate) use sink::Sink;
pub(crate) use store::Store;

/// The time of a row whose file has none, until another file gives it.
pub(crate) const NO_TIME: gillnet_ledger::Time = gillnet_ledger::Time::MAX;

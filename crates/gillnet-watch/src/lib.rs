//! Follows a chain block by block, stores it and raises alerts.
//!
//! A [`Follower`] adds each block to a judge in memory, which answers every question about histories, and appends it to
//! a SQLite store in one transaction with the block's alerts. A restart replays the store into a new judge. Alerts and
//! their retractions are [`Event`]s in the store, from which each [`Outlet`] is fed on a thread of its own. Other threads
//! reach a running follower through its [`Handle`].

mod alerts;
mod error;
mod event;
mod fill;
mod follower;
mod fork;
mod handle;
mod outlet;
mod settings;
mod source;
mod store;
mod webhook;
mod window;

pub use error::Error;
pub use event::{Event, EventKind};
pub use follower::{Follower, Update};
pub use handle::{Handle, Status};
pub use outlet::Outlet;
pub use settings::{FillIn, OpenExplorer, Retention, Settings};
pub use store::{is_store, read_store};

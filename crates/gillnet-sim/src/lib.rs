//! A seeded simulated Ethereum chain, for the demo, tests and scale benchmarks.
//!
//! [`Settings`] make a [`Chain`]: an iterator of transfers in time order, among accounts that each play a [`Role`].
//! Its memory grows with the accounts and not with the transfers. Scores on it say nothing of accuracy on real data.
//! [`Scenes`] follow the chain in time: a [`Script`] of the attacks that show in token logs, and of their honest twins.
//!
//! ```
//! use gillnet_ledger::Label;
//! use gillnet_sim::{Chain, Settings};
//!
//! let mut chain = Chain::new(Settings { accounts: 200, transfers: 1_000, seed: 1 })?;
//! assert_eq!(chain.by_ref().count(), 1_000);
//! assert!(chain.labels().values().any(|&label| label == Label::Phishing));
//! # Ok::<(), gillnet_sim::SettingsError>(())
//! ```

mod accounts;
mod actors;
mod agenda;
mod calendar;
mod chain;
mod dice;
mod pool;
mod scenes;
mod script;
mod settings;
mod world;
mod write;

pub use accounts::Role;
pub use chain::Chain;
pub use scenes::{Part, Scenes};
pub use script::Script;
pub use settings::{Settings, SettingsError};

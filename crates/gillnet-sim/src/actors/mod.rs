//! Who is on the chain. Phishers and crowdsales put their whole lives on the agenda before the first block, and users
//! fill the transfers that remain.

mod burst;
pub(crate) mod crowdsale;
mod deposit;
pub(crate) mod exchange;
pub(crate) mod phisher;
mod user;
pub(crate) mod users;

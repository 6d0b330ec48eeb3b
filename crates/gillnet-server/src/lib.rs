//! Gillnet's screening API and analyst's page.
//!
//! A [`Server`] puts its [`Sources`] on one `Desk`, which the routes of `api` and `page` share. `listen` owns the
//! connections, and every request passes `guard` before it reaches a route.

mod api;
mod desk;
mod error;
mod extract;
mod guard;
mod limits;
mod listen;
mod metrics;
mod page;
mod problem;
mod server;
mod stall;

pub use desk::Sources;
pub use error::Error;
pub use guard::Access;
pub use server::{Server, Stopper};

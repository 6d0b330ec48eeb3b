//! Results for people and for other programs: [`text`] for a terminal, [`html`] for a self-contained page,
//! [`tables`] for CSV and Parquet, and [`blocklist`] for wallets and GraphSense. A [`trail`] is the money
//! that a page follows from an account.

pub mod blocklist;
pub mod html;
mod sheets;
pub mod tables;
pub mod text;
pub mod trail;
pub mod wording;

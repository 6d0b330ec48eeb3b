//! Files written from scratch, and the real ones under ../shared.

mod approvals;
mod binary;
mod coverage;
mod errors;
mod labels;
mod layouts;
mod memory;
mod merging;
mod properties;
mod real;
mod saved;
mod support;
mod writing;

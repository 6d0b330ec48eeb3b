//! Runs the real binary in scratch folders.

mod bad_input;
mod evaluation;
mod explorer;
mod invariance;
mod judgement;
mod models;
mod outputs;
mod real_data;
mod support;

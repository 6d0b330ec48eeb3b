//! Runs the real binary in scratch folders.

mod bad_input;
mod endings;
mod etherscan;
mod evaluation;
mod explorer;
mod fetch;
mod help;
#[path = "../../../gillnet-chain/tests/chain/http.rs"]
mod http;
mod invariance;
mod judgement;
mod kernels;
mod models;
mod outputs;
mod poisoning;
mod real_data;
mod real_poisoning;
mod real_sweeping;
mod serve;
mod simulated;
mod support;
mod watch;

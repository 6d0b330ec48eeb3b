//! Attacks and their innocent twins, each read whole, block by block, and across reorganisations.

mod batch;
mod counterfeit;
mod drainers;
mod payment;
mod poisoning;
mod random;
mod scenes;
mod spenders;
mod support;
mod sweepers;

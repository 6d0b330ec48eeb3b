//! The node client against a mock on loopback. The explorer's tests run through the command line.

mod blocks;
mod faults;
mod http;
mod mock;
mod real;
mod tokens;

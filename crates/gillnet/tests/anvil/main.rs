//! Runs against a real node, anvil, which `.ci/integration anvil` installs and names in `GILLNET_ANVIL`.

mod attacks;
mod client;
mod fetch;
#[path = "../../../gillnet-chain/tests/chain/http.rs"]
mod http;
mod node;
#[expect(dead_code, reason = "the rest serves the tests of the command line")]
#[path = "../cli/watch/running.rs"]
mod running;
mod scenes;
mod stage;
#[expect(dead_code, reason = "the rest serves the tests of the command line")]
#[path = "../cli/support.rs"]
mod support;
mod traffic;
mod watch;

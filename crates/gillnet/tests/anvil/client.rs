//! The node client against real blocks, receipts, traces and contracts.

use gillnet_chain::Node;

use crate::node::{Anvil, ETH, MAINNET};
use crate::support::address;

#[test]
fn a_stopped_node_is_a_passing_error_and_comes_back_with_its_chain() {
    let mut anvil = Anvil::start(MAINNET);
    let node = Node::new(&anvil.url).unwrap();
    anvil.pay(&address(1), &address(2), ETH);
    let number = anvil.mine();
    let before = node.block(number).unwrap().unwrap();
    assert_eq!((node.chain_id().unwrap(), node.head().unwrap(), before.transfers.len()), (1, before.header, 1));
    assert_eq!((number, before.header.time), (MAINNET.number + 1, MAINNET.time + 12));
    assert_eq!(node.block(number + 1).unwrap(), None);

    anvil.stop();
    let error = node.block(number).unwrap_err();
    assert!(error.is_passing() && !error.to_string().contains("127.0.0.1"), "{error}");
    anvil.resume();
    assert_eq!(node.block(number).unwrap().unwrap(), before);
    let next = node.header(anvil.mine()).unwrap().unwrap();
    assert_eq!((next.number, next.parent, next.time), (number + 1, before.header.hash, before.header.time + 12));
}

//! Approvals and delegations, from logs, receipts and blocks.

use alloy_primitives::{hex, keccak256};
use gillnet_io::LedgerFormat;
use gillnet_ledger::{Address, Approval, ApprovalKind, Ledger, U256};
use secp256k1::ecdsa::RecoverableSignature;
use secp256k1::{Message, SecretKey};
use serde_json::{Value, json};

use crate::properties::rewritten;
use crate::support::{Folder, T, address, assert_has};

const PERMIT2: &str = "0x000000000022D473030F116dDEE9F6B43aC78BA3";
const APPROVAL: &str = "Approval(address,address,uint256)";
const PERMIT: &str = "Permit(address,address,address,uint160,uint48,uint48)";
/// The account of the private key 1.
const SIGNER: &str = "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf";

fn party(name: char) -> U256 {
    address(name).into_word().into()
}

fn log(contract: &str, event: &str, topics: &[U256], data: &[U256]) -> Value {
    let topics = topics.iter().map(|topic| format!("{topic:#066x}"));
    let topics: Vec<_> = [keccak256(event).to_string()].into_iter().chain(topics).collect();
    let data: String = data.iter().map(|word| format!("{word:064x}")).collect();
    json!({ "address": contract, "topics": topics, "data": format!("0x{data}") })
}

/// Logs of `@a`'s transaction.
fn logs() -> Vec<Value> {
    let ([a, b, c], n) = (['a', 'b', 'c'].map(party), U256::from::<u8>);
    let mut logs = vec![
        log("@c", APPROVAL, &[a, b], &[U256::MAX]),
        log("@d", APPROVAL, &[a, b, n(7)], &[]),
        log("@d", "ApprovalForAll(address,address,bool)", &[a, b], &[n(1)]),
        log("@d", "ApprovalForAll(address,address,bool)", &[a, b], &[n(0)]),
        log(PERMIT2, "Approval(address,address,address,uint160,uint48)", &[a, c, b], &[n(5), n(9)]),
        log(PERMIT2, PERMIT, &[a, c, b], &[n(6), n(9), n(0)]),
        log(PERMIT2, "Lockdown(address,address,address)", &[a], &[c, b]),
        // Not approvals: Permit2's event from another contract, an item's approval cleared, and a short log.
        log("@e", PERMIT, &[a, c, b], &[n(6), n(9), n(0)]),
        log("@d", APPROVAL, &[a, n(0), n(7)], &[]),
        log("@c", APPROVAL, &[a, b], &[]),
    ];
    for (position, log) in logs.iter_mut().enumerate() {
        let place =
            json!({ "blockNumber": "$B", "transactionHash": "#1", "transactionIndex": 3, "logIndex": position });
        log.as_object_mut().unwrap().extend(place.as_object().unwrap().clone());
    }
    logs
}

fn block(authorizations: &[Value]) -> String {
    let transaction = json!({
        "hash": "#1", "blockNumber": "$B", "transactionIndex": "0x3", "from": "@a", "to": "@c", "value": "0x0",
        "nonce": "0x0", "gas": "0x5208", "input": "0x", "chainId": "0x1", "authorizationList": authorizations,
    });
    json!({ "number": "$B", "timestamp": "$T", "miner": "@f", "transactions": [transaction] }).to_string()
}

fn receipt(status: &str, logs: Vec<Value>) -> String {
    json!({ "transactionHash": "#1", "from": "@a", "status": status, "cumulativeGasUsed": "0x1", "logs": logs })
        .to_string()
}

/// With nonce 300.
fn authorization(chain: u8, code: Address) -> Value {
    let chain_rlp = if chain == 0 { 0x80 } else { chain };
    let message = [&[0x05, 0xd9, chain_rlp, 0x94], code.as_slice(), &[0x82, 0x01, 0x2c]].concat();
    let key = SecretKey::from_secret_bytes(U256::ONE.to_be_bytes()).unwrap();
    let signature = RecoverableSignature::sign_ecdsa_recoverable(Message::from_digest(keccak256(message).0), &key);
    let (parity, halves) = signature.serialize_compact();
    let (r, s) = (hex::encode_prefixed(&halves[..32]), hex::encode_prefixed(&halves[32..]));
    json!({ "chainId": chain, "address": code, "nonce": "0x12c", "yParity": parity.to_u8(), "r": r, "s": s })
}

#[track_caller]
fn assert_placed_and_kept(ledger: &Ledger) {
    let place = |it: &Approval| (it.time, it.block, it.index, it.sender, it.hash.map(|hash| hash[0]));
    let expected = (T, Some(18_000_000), Some(3), Some(address('a')), Some(0x11));
    assert!(ledger.approvals().iter().all(|approval| place(approval) == expected), "{:?}", ledger.approvals());
    for format in [LedgerFormat::Csv, LedgerFormat::Parquet] {
        let again = rewritten(ledger, format);
        assert!(again == *ledger && again.approvals() == ledger.approvals(), "{format:?}");
    }
}

#[test]
fn every_kind_of_approval_is_read_once_however_its_log_is_given() {
    use ApprovalKind::{Allowance, Item, Operator, Permit2};
    let (block, receipt, bare) = (block(&[]), receipt("0x1", logs()), Value::from(logs()).to_string());
    for files in [vec![&*block, &receipt], vec![&bare, &block], vec![&receipt, &bare, &block, &receipt]] {
        let folder = Folder::of(&files);
        let ledger = folder.ledger();
        let found = ledger.approvals().iter().map(|it| (it.kind, it.token.unwrap(), it.amount.saturating_to::<u8>()));
        let (c, d) = (address('c'), address('d'));
        let on_logs = [(Allowance, c, 255), (Item, d, 1), (Operator, d, 1), (Operator, d, 0)];
        let on_permit2 = [(Permit2, c, 5), (Permit2, c, 6), (Permit2, c, 0)];
        assert_eq!(Vec::from_iter(found), [&on_logs[..], &on_permit2].concat());
        assert!(ledger.approvals().iter().all(|it| (it.owner, it.spender) == (address('a'), address('b'))));
        assert_placed_and_kept(&ledger);
        assert_eq!((ledger.len(), folder.inspect().accounts, folder.inspect().approvals), (1, 2, 7));
    }
}

#[test]
fn a_delegation_is_its_signers_and_outlives_a_failed_transaction() {
    let valid = authorization(1, address('b'));
    let mut mirrored = valid.clone();
    let order: U256 = "0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141".parse().unwrap();
    mirrored["s"] = json!(order - valid["s"].as_str().unwrap().parse::<U256>().unwrap());
    mirrored["yParity"] = json!(1 - valid["yParity"].as_u64().unwrap());
    let list = [valid, mirrored, authorization(10, address('b')), authorization(0, Address::ZERO)];
    let ledger = Folder::of(&[&block(&list), &receipt("0x0", Vec::new())]).ledger();
    let found = ledger.approvals().iter().map(|it| (it.owner, it.spender, it.amount.to::<u8>(), it.position.unwrap()));
    let signer: Address = SIGNER.parse().unwrap();
    assert_eq!(Vec::from_iter(found), [(signer, address('b'), 1, 0), (signer, Address::ZERO, 0, 3)]);
    assert_placed_and_kept(&ledger);
}

#[test]
fn what_cannot_be_placed_or_read_is_left_out_with_a_note() {
    let table = "from,to,value_eth,time,authorization_list\n@a,@b,1,$T,\n@b,@a,1,$T,[{'nonce': 1}]";
    let found = Folder::of(&[table, &Value::from(logs()).to_string()]).inspect();
    assert_eq!(found.approvals, 0);
    assert_has(&found.notes.join("\n"), &["7 approvals without a time", "authorization lists"]);
}

#[test]
fn an_approval_row_is_never_a_transfer_even_in_an_edited_file() {
    let table = "time,from,to,value_wei,kind,token_address\n$T,@a,@b,5,transaction,\n$T,@a,@b,1E+30,erc20-approval,@c";
    let ledger = Folder::of(&[table]).ledger();
    assert_eq!((ledger.len(), ledger.approvals()[0].amount), (1, U256::from(10u128.pow(30))));
    assert_has(&Folder::of(&[&table.replace("@b,1E", ",1E")]).error(), &["row 3", "no spender"]);
}

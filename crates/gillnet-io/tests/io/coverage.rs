//! Whose histories the input holds, and which chain it is from.

use gillnet_ledger::{Chain, CoverageSource, Ledger};

use crate::support::{Folder, address, assert_has};

/// Rows such as `ab` for a payment from @a to @b, each with its own hash and the sender's next nonce.
fn api(rows: &str) -> String {
    let row = |(n, row): (usize, &str)| {
        let (from, to, nonce) = (&row[..1], &row[1..2], &row[2..]);
        format!("$B,$T,0x{from}{to}{n:062},{nonce},@{from},@{to},5,0\n")
    };
    format!(
        "blockNumber,timeStamp,hash,nonce,from,to,value,isError\n{}",
        rows.split(' ').enumerate().map(row).collect::<String>()
    )
}

fn plain(rows: &str) -> String {
    api(rows).replacen("value,isError", "value_wei,x", 1).replacen("blockNumber", "height", 1)
}

fn coverage(ledger: &Ledger) -> String {
    ledger.accounts().map(|account| ledger.coverage(account).name()).collect::<Vec<_>>().join(" ")
}

fn covered(files: &[&str]) -> String {
    coverage(&Folder::of(files).ledger())
}

#[test]
fn an_export_covers_its_owner_alone() {
    assert_eq!(covered(&[&api("ab bc")]), "glimpse window glimpse");
    assert_eq!(covered(&[&plain("ab bc")]), "glimpse window glimpse");
    assert_eq!(covered(&[&api("ab9 bc0 bc1")]), "glimpse whole glimpse");
    assert_eq!(covered(&[&api("ab bc"), &api("cd bc")]), "glimpse window window glimpse");
    let mut ledger = Folder::of(&[&api("ab bc")]).ledger();
    ledger.cover_named([address('c')]);
    assert_eq!((ledger.coverage_source(), &*coverage(&ledger)), (CoverageSource::Owners, "glimpse window glimpse"));
}

#[test]
fn a_file_of_two_accounts_needs_more_evidence() {
    let named = |name| coverage(&Folder::of(&[]).text(name, &api("ab")).ledger());
    assert_eq!(named("export-@b.csv"), "glimpse window");
    assert_eq!(named("export-@c.csv"), "window window");
    assert_has(&Folder::of(&[&api("ab ba")]).inspect().notes.concat(), &["owner is unknown"]);
    assert_eq!(covered(&[&api("ab"), &api("bc bd")]), "glimpse window glimpse glimpse");
    assert_eq!(covered(&[&api("ab"), &api("cd ce")]), "glimpse glimpse window glimpse glimpse");
    let sided = "From,To,Value_IN(ETH),Value_OUT(ETH),UnixTimestamp\n@a,@b,0,1,$T";
    assert_eq!(covered(&[sided]), "window glimpse");
}

#[test]
fn a_bare_file_is_windows_unless_nonces_show_gaps() {
    let folder = Folder::of(&[&plain("ab7 ab8 cd1 cd3")]);
    assert_eq!(coverage(&folder.ledger()), "window window glimpse window");
    assert_has(&folder.inspect().notes.concat(), &["1 account whose nonces show gaps"]);
    // A small shard is part of its table.
    assert_eq!(covered(&[&plain("ab cd"), &plain("ea ef")]), ["window"; 6].join(" "));
}

#[test]
fn exports_beside_a_bare_file_keep_what_they_show() {
    let mut ledger = Folder::of(&[&api("ab bc"), &plain("cd ef")]).ledger();
    assert_eq!(coverage(&ledger), "glimpse window window window window window");
    ledger.cover_named([address('a'), address('c')]);
    assert_eq!(coverage(&ledger), "glimpse window window glimpse glimpse glimpse");
}

#[test]
fn an_export_of_tokens_does_not_complete_an_account_s_transactions() {
    let tokens =
        "blockNumber,timeStamp,from,to,contractAddress,value,tokenDecimal\n$B,$T,@a,@d,@f,1,6\n$B,$T,@e,@a,@f,1,6";
    assert_eq!(covered(&[tokens]), "window glimpse glimpse");
    assert_eq!(covered(&[tokens, &api("ab bc")]), "glimpse window glimpse glimpse glimpse");
}

#[test]
fn an_export_at_a_row_cap_is_cut_unless_another_page_follows() {
    let page = |rows: usize| api(&format!("{}bc", "ab ".repeat(rows - 1)));
    assert_eq!(covered(&[&page(999)]), "glimpse window glimpse");
    assert_eq!(covered(&[&page(1000)]), "glimpse cut-off glimpse");
    assert_has(&Folder::of(&[&page(1000)]).inspect().notes.concat(), &["cut at"]);
    assert_eq!(covered(&[&page(1000), &page(5)]), "glimpse cut-off glimpse");
    assert_eq!(covered(&[&page(1000), &api("ba bc").replace("$T", "1693067000")]), "glimpse window glimpse");
}

#[test]
fn other_chains_are_told_from_mainnet_and_not_mixed_with_it() {
    let chain = |text: &str| Folder::of(&[text]).ledger().chain();
    assert_eq!(chain(&api("ab")), Chain::Mainnet);
    assert_eq!(chain("from,to,value_eth,time\n@a,@b,1,5"), Chain::Mainnet);
    assert_eq!(chain(&api("ab").replace("$B", "31000000")), Chain::Other(None));
    assert_eq!(chain("from,to,value_eth,time,chain_id\n@a,@b,1,$T,10"), Chain::Other(Some(10)));
    let coin = "Blockno,UnixTimestamp,From,To,Value_IN(XYZ),Value_OUT(XYZ)\n$B,$T,@a,@b,1,0";
    assert_eq!((chain(coin), Folder::of(&[coin]).inspect().wei), (Chain::Other(None), None));
    assert_has(&Folder::of(&[coin, &api("ab")]).error(), &["XYZ", "1.csv is from mainnet"]);
}

//! Lists of addresses and labels.

use gillnet_io::{read_addresses, read_labels, read_list};
use gillnet_ledger::{Address, Label};

use crate::support::{Folder, address, assert_has};

fn letters(addresses: impl IntoIterator<Item = Address>) -> String {
    addresses.into_iter().map(|address| format!("{address:x}").remove(0)).collect()
}

/// The phishing addresses, a slash and the benign ones; or the error.
fn table(folder: &Folder) -> String {
    read_labels(&folder.paths, &[], &[]).map_or_else(
        |error| error.to_string(),
        |read| {
            [Label::Phishing, Label::Benign]
                .map(|label| letters(read.labels.iter().filter(|row| *row.1 == label).map(|row| *row.0)))
                .join("/")
        },
    )
}

const TAGPACK: &str = "title: Pack\ncurrency: ETH\ntags:\n- address: @a\n  abuse: phishing\n- address: '@b'\n  category: exchange\n\
    - address: 1BoatSLRHtKNngkdXEeobR76b53LETtpyT\n  currency: BTC\n- address: @c\n  category: gambling\n";

#[test]
fn labels_in_every_usual_spelling() {
    for text in [
        "address,label\n@a,phishing\n@b,benign",
        "My labels\n\nLabel;Address\r\nTRUE ; @a\r\n;\r\nfalse;@b\r\n",
        ",Index,Address,FLAG,Sent tnx\n0,1,@a,1,0\n1,2,@b,0.0,1",
        "wallet\tis_benign\n@a\t0\n@b\t1",
        "who,what\n@a,Scam\n@b,non-phishing",
        "address,label\n@a,1\n@b,0\n@c,\n@d,unknown",
        "@a,1\n@b,0",
        "@a phishing\n@b benign # checked",
        r#"[{"address":"@a","label":1},{"address":"@b","label":false}]"#,
        "{\"address\":\"@a\",\"label\":\"fraud\"}\n{\"address\":\"@b\",\"label\":\"normal\"}",
        r#"{"@a":"phishing","@b":"benign"}"#,
        r#"{"phishing":["@a"],"benign":["@b"]}"#,
        TAGPACK,
    ] {
        assert_eq!(table(&Folder::of(&[text])), "a/b", "{text}");
    }
    assert_eq!(table(&Folder::of(&[]).bytes("x", &crate::binary::workbook(&["address,label\n@a,1\n@b,0"]))), "a/b");
    let mut parquet = Vec::new();
    let columns = gillnet_io::Table::new(2)
        .address("address", |row| address(['a', 'b'][row]))
        .integer("label", |row| 1 - row as i64);
    columns.write_parquet(&mut parquet).unwrap();
    assert_eq!(table(&Folder::of(&[]).bytes("x", &parquet)), "a/b");
}

#[test]
fn a_bare_list_takes_its_meaning_from_the_flag() {
    for text in [
        "@b\n@a\n@b\n",
        "# My list\nwallets\n\n@b  # the first\n  @a\n",
        "@b, @a",
        "@b,Some name\n@a,Another",
        "address,comment\n@b,\"two\nlines\"\n@a,",
        r#"["@b","@a"]"#,
        r#"{"name":"List","keywords":["x"],"tokens":[{"address":"@b","chainId":1},{"address":"@a","chainId":1},{"address":"@c","chainId":10}]}"#,
    ] {
        let folder = Folder::of(&[text]);
        assert_eq!(letters(read_addresses(&folder.paths[0]).unwrap()), "ba", "{text}");
        assert_eq!(letters(read_list(&folder.paths[0], Label::Benign).unwrap().addresses), "ba");
        assert_eq!(table(&folder), "ab/");
        assert_has(&read_labels(&folder.paths, &[], &[]).unwrap().notes.concat(), &["taken as phishing"]);
    }
}

#[test]
fn a_flag_never_overrules_a_label() {
    let only = |text, label| letters(read_list(&Folder::of(&[text]).paths[0], label).unwrap().addresses);
    let both = "address,label\n@a,phishing\n@b,benign\n@c,";
    assert_eq!(
        [only(both, Label::Phishing), only(both, Label::Benign), only(TAGPACK, Label::Phishing)],
        ["a", "b", "a"]
    );
    assert_eq!(only("address,label\n@a,benign", Label::Phishing), "");
    assert_eq!(only("address,label\n@a,Fake_Phishing7\n@b,Some Hacker", Label::Phishing), "ab");
}

#[test]
fn an_address_labelled_both_ways_is_named_and_left_out() {
    let folder = Folder::of(&["address,label\n@a,1\n@b,1", "@b\n@c"]);
    let read = read_labels(&folder.paths[..1], &[], &folder.paths[1..]).unwrap();
    assert_eq!(letters(read.labels.into_keys()), "ac");
    assert_has(&read.notes.concat(), &["both phishing and benign: @b"]);
}

#[test]
fn bad_lists_say_why() {
    for (text, parts) in [
        ("", &["no Ethereum address"][..]),
        ("address,label\n@a,1\n0x12,0", &["row 3", "\"0x12\""]),
        ("address,label\nalice,1\n@b,0", &["row 2", "\"alice\""]),
        ("@a\nnonsense\n@b", &["row 2", "\"nonsense\""]),
        ("address,label\n@a,1\n@b,maybe", &["row 3", "\"maybe\" is not a known label"]),
        ("@a,1\n@b,0\n@c,2", &["row 3", "not a known label"]),
        ("address,checked\n@a,1\n@b,0", &["\"checked\"", "whether 1 means phishing"]),
        ("from,to,value\n@a,@b,1", &["more than one column of addresses"]),
    ] {
        assert_has(&table(&Folder::of(&[text])), &[&["0.csv"], parts].concat());
    }
}

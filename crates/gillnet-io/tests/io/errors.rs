//! Bad input gets a message that names the place and the cause; input past a limit gets a refusal.

use std::io::Write;

use crate::support::{Folder, assert_has, expand};

const HEADER: &str = "from,to,value_eth,time,memo\n";

#[test]
fn a_bad_row_is_named_or_counted() {
    for (row, parts) in [
        ("@a,0x12,1,$T,", &["column \"to\"", "\"0x12\"", "2 hex digits"][..]),
        ("@a,@b,-1,$T,", &["column \"value_eth\"", "negative"]),
        ("@a,@b,5k,$T,", &["\"5k\" is not an amount"]),
        ("@a,@b,NaN,$T,", &["amount is missing"]),
        ("@a,@b,1e30,$T,", &["more ETH than there is"]),
        ("@a,@b,1,2023-02-30,", &["column \"time\"", "not a time"]),
        ("@a,@b,1,2023-08-26 16:21 CEST,", &["not a time"]),
        ("@a,@b,1,5,$T,x", &["6 fields"]),
        ("@a,@b,1,169", &["4 fields"]),
        (",,1,$T,", &["no sender and no recipient"]),
    ] {
        let folder = Folder::of(&[&format!("{HEADER}@a,@b,1,$T,\"two\nlines\"\r\n\r\n{row}\n")]);
        assert_has(&folder.error(), &[&["0.csv, row 5", "\n  hint: "], parts].concat());
        let found = folder.with(|options| options.skip_bad_rows = true).inspect();
        assert_eq!((found.rows, found.skipped[0].reason, found.skipped[0].rows), (1, "bad rows", 1), "{row}");
    }
}

#[test]
fn the_first_bad_row_is_named_however_the_threads_run() {
    let good = expand("@a,@b,1,$T,\n").repeat(20_000);
    assert_has(
        &Folder::of(&[]).bytes("big", format!("{HEADER}{good}x,,,,\n{good}y,,,,\n").as_bytes()).error(),
        &["row 20002"],
    );
}

#[test]
fn a_stray_quote_never_swallows_rows() {
    let folder = Folder::of(&[&format!("{HEADER}@a,@b,1,$T,5\" disk\n@a,@c,1,$T,\n@a,@d,1,$T,3\" disk\n")]);
    assert_has(&folder.with(|options| options.skip_bad_rows = true).error(), &["row 2", "quote"]);
}

#[test]
fn files_that_are_not_transfers_say_why() {
    let line = r#"{"from":"@a","to":"@b","value_wei":1,"time":$T}"#;
    for (text, parts) in [
        ("", &["empty"][..]),
        (HEADER, &["no transfers"]),
        ("<html>Too many requests</html>", &["web page"]),
        (&format!("// my notes\n{line}"), &["above its JSON"]),
        ("from,to,contractAddress,value_wei,time\n@a,,oops,1,$T", &["\"oops\" is not an address"]),
        ("address,label\n@a,1", &["--labels"]),
        ("@a,@b,1,$T", &["header row"]),
        ("from,to,value_wei,block\n@a,@b,1,$B", &["no time", "add the blocks"]),
        (r#"{"status":"0","message":"NOTOK","result":"Invalid API Key"}"#, &["error reply", "Invalid API Key"]),
        (r#"{"status":"0","message":"Query Timeout occured","result":null}"#, &["error reply", "Timeout"]),
        (r#"{"jsonrpc":"2.0","id":1,"error":{"code":4444,"message":"Pruned"}}"#, &["error reply", "Pruned"]),
        (r#"{"status":"0","message":"No transactions found","result":[]}"#, &["no transfers"]),
        (&format!("[{line},{line}"), &["cut short"]),
        (&format!("{line}\n{line}\n{}", &line[..20]), &["row 3", "cut short"]),
        (&format!("{line}\n{}", line.replace("value_wei", "x")), &["row 2", "no column for value"]),
        (&format!("{line}\n{}", line.replace(":1,", ":1e,")), &["row 2"]),
        (&line.replace("\"to\"", "\"nach\""), &["--column to=NAME"]),
    ] {
        assert_has(&Folder::of(&[text]).error(), &[&["0.csv"], parts].concat());
    }
    let mut missing = Folder::of(&[]);
    missing.paths.push("nowhere.csv".into());
    assert_eq!(missing.error(), "nowhere.csv: there is no such file or folder");
}

#[test]
fn hostile_text_in_a_message_is_escaped_and_short() {
    let error = Folder::of(&[&format!("{HEADER}\u{1b}[2J\u{202e}{},@b,1,$T,", "x".repeat(100_000))]).error();
    assert!(error.len() < 400 && error.contains(r"\u{1b}[2J\u{202e}") && !error.contains('\u{1b}'), "{error}");
}

#[test]
fn input_past_a_limit_is_refused() {
    let packed = |start: &str, filler: &[u8], mebibytes: usize| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.write_all(start.as_bytes()).unwrap();
        let block = filler.repeat((1 << 20) / filler.len());
        (0..mebibytes).for_each(|_| encoder.write_all(&block).unwrap());
        Folder::of(&[]).bytes("packed", &encoder.finish().unwrap())
    };
    assert_has(&packed(HEADER, b"x", 70).error(), &["row 2", "over 64 MiB"]);
    assert_has(&packed("[\n", b" ", 140).error(), &["expands to over 200 times"]);
    assert_has(&Folder::of(&[&("[".repeat(50_000) + &"]".repeat(50_000))]).error(), &["nests over 32"]);
    let whole = zstd::encode_all(expand(&format!("{HEADER}@a,@b,1,$T,")).as_bytes(), 1).unwrap();
    assert_has(&Folder::of(&[]).bytes("cut", &whole[..whole.len() - 3]).error(), &["cut short"]);
}

//! Each fault gets a message that names its place and cause, status 2, and no file.

use crate::support::{Scratch, address, csv, phisher};

#[track_caller]
fn refuses(scratch: &Scratch, line: &str, words: &[&str]) {
    let message = scratch.fails(&format!("{line} -o out"));
    assert!(words.iter().all(|word| message.contains(word)), "gillnet {line}\n{message}");
    assert!(!scratch.path("out").exists());
}

#[test]
fn bad_transactions() {
    let (scratch, good) = (Scratch::new(), csv(&phisher(1)));
    scratch.write("empty.csv", "");
    scratch.write("address.csv", good.replace(&address(103), "0x12zz"));
    scratch.write("amount.csv", good.replacen("730000000000000000", "lots", 1));
    for command in ["scan", "features", "convert", "inspect"] {
        refuses(&scratch, &format!("{command} missing.csv"), &["missing.csv"]);
        refuses(&scratch, &format!("{command} empty.csv"), &["empty.csv", "empty"]);
        refuses(&scratch, &format!("{command} address.csv"), &["address.csv", "row 4", "from", "0x12zz"]);
        refuses(&scratch, &format!("{command} amount.csv"), &["amount.csv", "row 5", "value", "lots"]);
    }
}

#[test]
fn bad_labels_and_settings() {
    let scratch = Scratch::simulated();
    scratch.write("strangers.csv", format!("address,label\n{},phishing\n{},benign\n", address(1), address(2)));
    scratch.write("benign.csv", scratch.read("chain/labels.csv").replace("phishing", "benign"));
    for command in ["train", "evaluate"] {
        let line = |flags: &str| format!("{command} chain/transactions.csv {flags}");
        refuses(&scratch, &line("--labels strangers.csv"), &["none of the 2 labelled addresses"]);
        refuses(&scratch, &line("--labels benign.csv"), &["0 phishing"]);
        refuses(&scratch, &line("--method rntn"), &["--labels"]);
        refuses(&scratch, &line("--labels chain/labels.csv --method rntn --dimensions 0"), &["dimensions"]);
        refuses(&scratch, &line("--labels chain/labels.csv --method gcn --set embedding"), &["gcn", "embedding"]);
    }
}

#[test]
fn a_model_that_is_cut_changed_or_foreign() {
    let scratch = Scratch::simulated();
    scratch
        .ok("train chain/transactions.csv --labels chain/labels.csv --method rntn --walks 2 --dimensions 8 -o whole");
    let whole = std::fs::read(scratch.path("whole")).unwrap();
    let changed = |at: usize| {
        whole.iter().enumerate().map(|(index, byte)| byte ^ (2 * u8::from(index == at))).collect::<Vec<u8>>()
    };
    let mut cases: Vec<(Vec<u8>, &str)> =
        [5, 10, 40, whole.len() / 2, whole.len() - 1].map(|length| (whole[..length].to_vec(), "truncated")).into();
    cases.extend([
        (changed(whole.len() / 2), "damaged"),
        (changed(8), "format version 3"),
        (b"address,label".into(), "not a Gillnet model"),
        (Vec::new(), "not a Gillnet model"),
    ]);
    for (bytes, cause) in cases {
        scratch.write("bad.model", bytes);
        refuses(&scratch, "scan chain/transactions.csv --model bad.model", &["bad.model", cause]);
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let (scratch, rows) = (Scratch::new(), csv(&phisher(1)));
    scratch.write("export.csv", &rows);
    for line in [
        "scan export.csv -o export.csv",
        "features export.csv -o ./export.csv",
        "scan export.csv --blocklist export.csv",
    ] {
        assert!(scratch.fails(line).contains("would replace"));
    }
    assert!(scratch.fails("scan export.csv -o same.csv --blocklist ./same.csv").contains("two outputs"));
    assert!(scratch.fails("scan export.csv -o nowhere/report.html").contains("folder does not exist"));
    assert_eq!(scratch.read("export.csv"), rows);
}

//! Protocols, the shortcut audit and the studies, on made-up data whose answers are known.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::models::{METHODS, QUICK};
use crate::support::{DAY, Pay, START, Scratch, address, csv, pay};

const ACCOUNTS: u32 = 400;

/// Odd accounts are labelled phishing. Each begins on its own day, with five payments from a common crowd.
fn labelled(shape: impl Fn(Pay, bool) -> Vec<Pay>) -> Scratch {
    let (scratch, mut random) = (Scratch::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut transfers = Vec::new();
    for (account, _) in (0..ACCOUNTS).flat_map(|account| (0..5).map(move |payment| (account, payment))) {
        let time = START + account * DAY + random.random_range(0..DAY / 2);
        transfers.extend(shape(
            pay(1_000 + random.random_range(0..600), account, random.random_range(0.1..5.0), time),
            account % 2 == 1,
        ));
    }
    scratch.write("rows.csv", csv(&transfers));
    write_labels(&scratch, (0..ACCOUNTS).map(|account| account % 2 == 1));
    scratch
}

fn write_labels(scratch: &Scratch, phishing: impl IntoIterator<Item = bool>) {
    let rows = phishing
        .into_iter()
        .zip(0..)
        .map(|(phishing, account)| format!("{},{}\n", address(account), u8::from(phishing)));
    scratch.write("labels.csv", format!("address,label\n{}", rows.collect::<String>()));
}

fn richer_phishers() -> Scratch {
    labelled(|payment, phishing| vec![Pay { eth: payment.eth * if phishing { 2.5 } else { 1.0 }, ..payment }])
}

fn auc(result: &Value) -> f64 {
    result["auc"].as_f64().unwrap()
}

#[test]
fn with_shuffled_labels_every_method_is_at_chance() {
    let scratch = richer_phishers();
    let line = format!("evaluate rows.csv --labels labels.csv --protocol balanced {QUICK}");
    let signal = scratch.json(&format!("{line} --method history,context,rntn"));
    assert!(signal["results"].as_array().unwrap().iter().all(|result| auc(result) > 0.9));

    let mut labels: Vec<bool> = (0..ACCOUNTS).map(|account| account % 2 == 1).collect();
    labels.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(2));
    write_labels(&scratch, labels);
    let canary = scratch.json(&format!("{line} --threads 1 --method {}", METHODS.join(",")));
    assert_eq!(canary["results"].as_array().unwrap().len(), METHODS.len());
    for result in canary["results"].as_array().unwrap() {
        assert!((auc(result) - 0.5).abs() < 0.11, "{}: {}", result["method"], auc(result));
    }
}

#[test]
fn temporal_training_sees_nothing_after_its_cut_off() {
    // Phishers give themselves away only after every account has begun.
    let late = |payment: Pay| Pay { from: payment.to, to: 5_000, time: START + 2 * ACCOUNTS * DAY, ..payment };
    let scratch = labelled(|payment, phishing| if phishing { vec![payment, late(payment)] } else { vec![payment] });
    let aucs = |protocol: &str| -> Vec<f64> {
        let evaluation = scratch.json(&format!(
            "evaluate rows.csv --labels labels.csv --method history,context,rntn --threads 1 {QUICK}{protocol}"
        ));
        evaluation["results"].as_array().unwrap().iter().map(auc).collect()
    };
    assert!(aucs(" --protocol holdout").iter().all(|&auc| auc > 0.99));
    let temporal = aucs("");
    assert!(temporal.iter().all(|&auc| auc < 0.85), "{temporal:?}");
}

#[test]
fn a_method_is_not_charged_for_the_memory_of_the_one_before() {
    let scratch = Scratch::new();
    scratch.ok("simulate --accounts 60000 --transfers 120000 -o chain");
    let evaluation = scratch.json(
        "evaluate chain/transactions.csv --labels chain/labels.csv --protocol balanced --threads 2 \
         --method gatv2,history --epochs 2",
    );
    let [large, small] = [0, 1].map(|at| evaluation["results"][at]["peak_mb"].as_f64().unwrap());
    assert!(small < 0.55 * large, "{small} MB after {large} MB");
}

#[test]
fn a_class_missing_from_a_period_names_the_protocol_that_fits() {
    let scratch = richer_phishers();
    write_labels(&scratch, (0..ACCOUNTS).map(|account| account >= ACCOUNTS / 2));
    let message = scratch.fails("evaluate rows.csv --labels labels.csv");
    assert!(
        message.contains("0 benign")
            && message.contains("--protocol holdout")
            && message.contains("warning: first_seen"),
        "{message}"
    );
}

#[test]
fn the_audit_exposes_a_shortcut_and_matching_removes_it() {
    let scratch = richer_phishers();
    let volume = |flags: &str| {
        let evaluation = scratch.json(&format!(
            "evaluate rows.csv --labels labels.csv --method rntn --set behaviour --protocol holdout{flags}"
        ));
        assert_eq!(evaluation["shortcuts"][0]["feature"], "volume");
        (auc(&evaluation["shortcuts"][0]), evaluation["notes"].to_string())
    };
    let ((plain, warning), (matched, count)) = (volume(""), volume(" --match volume"));
    assert!(plain > 0.95 && warning.contains("volume alone nearly separates"), "{plain}");
    assert!(matched < plain - 0.05 && count.contains("of 200 phishers were matched"), "{matched}");
    assert_eq!(
        scratch.json(
            "evaluate rows.csv --labels labels.csv --protocol holdout --method rntn --set behaviour --unlabelled benign"
        )["benign"],
        scratch.table("features rows.csv").len() - 200
    );
}

#[test]
fn testing_on_other_data_leaves_out_shared_accounts() {
    let scratch = richer_phishers();
    scratch.write("some.csv", scratch.read("labels.csv").lines().take(301).collect::<Vec<_>>().join("\n"));
    let evaluation = scratch.json("evaluate rows.csv --labels some.csv --test-on rows.csv --test-labels labels.csv");
    assert_eq!((&evaluation["phishing"], &evaluation["benign"]), (&50.into(), &50.into()));
    assert!(auc(&evaluation["results"][0]) > 0.9);
}

#[test]
fn every_study_writes_its_tables_and_leaves_nothing_behind() {
    let scratch = richer_phishers();
    for (study, trials) in
        [("ablation", 7), ("sensitivity", 6), ("scale", 3), ("importance", 16), ("evasion", 5), ("fold-in", 2)]
    {
        let result = scratch
            .json(&format!("study {study} rows.csv --labels labels.csv --protocol holdout --walk-length 5 {QUICK}"));
        assert_eq!(result["tables"][0]["trials"].as_array().unwrap().len(), trials, "{study}");
        if study == "importance" {
            assert_eq!(result["tables"][0]["trials"][0]["setting"], "value_received");
        }
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2);
    scratch.ok("study importance rows.csv --labels labels.csv -o study.html");
    assert!(scratch.read("study.html").contains("<svg"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_study_that_could_not_finish_resumes_from_its_journal() {
    let scratch = richer_phishers();
    let line = format!("study ablation rows.csv --labels labels.csv --protocol holdout {QUICK}");
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_eq!(scratch.command(&line).stdout(full).output().unwrap().status.code(), Some(2));
    assert!(scratch.ok(&line).stderr.contains("7 finished trials"));
    assert!(!scratch.ok(&line).stderr.contains("finished trials"));
}

//! Training, saving and scanning with one's own model.

use crate::support::{Scratch, address, by_address, csv, phisher};

pub(crate) const METHODS: [&str; 13] = [
    "history",
    "context",
    "rntn",
    "fishing-explicit",
    "fishing-implicit",
    "trans2vec",
    "gcn",
    "graphsage",
    "gat",
    "gatv2",
    "egat",
    "graphormer",
    "m-graphormer",
];
pub(crate) const QUICK: &str = "--walks 4 --dimensions 16 --epochs 3";
const CHAIN: &str = "chain/transactions.csv --labels chain/labels.csv";

#[test]
fn every_method_saves_a_model_that_scores_and_explains_a_later_graph() {
    let scratch = Scratch::simulated();
    let rows = scratch.read("chain/transactions.csv");
    scratch.write("earlier.csv", rows.lines().take(4_000).collect::<Vec<_>>().join("\n"));
    let earlier = scratch.table("features earlier.csv");
    for method in METHODS {
        scratch.ok(&format!("train earlier.csv --labels chain/labels.csv --method {method} {QUICK} -o model"));
        let verdicts = scratch.table("scan chain/transactions.csv --model model --all");
        let judged: Vec<_> = verdicts.values().filter(|verdict| verdict["basis"] == "model").collect();
        assert!(
            judged.iter().any(|verdict| !earlier.contains_key(&verdict["address"])),
            "{method} judges no new account"
        );
        assert!(
            judged.iter().all(|verdict| !verdict["reasons"].is_empty() && verdict["model"].starts_with(method)),
            "{method}"
        );
        assert_eq!(verdicts, scratch.table("scan chain/transactions.csv --model model --all --threads 1"), "{method}");
    }
}

#[test]
fn the_same_seed_gives_the_same_model() {
    let scratch = Scratch::simulated();
    let model = |flags: &str| {
        scratch.ok(&format!("train {CHAIN} {QUICK} {flags} -o model"));
        std::fs::read(scratch.path("model")).unwrap()
    };
    assert!(model("--threads 2") == model("--threads 1"));
    assert!(model("--method rntn --threads 1") == model("--method rntn --threads 1"));
    assert!(model("--method rntn --threads 1") != model("--method rntn --threads 1 --seed 1"));
}

#[test]
fn trees_never_read_an_embedding_from_another_run() {
    let scratch = Scratch::simulated();
    scratch.ok(&format!("train {CHAIN} --method rntn --set embedding {QUICK} -o model"));
    let scan = |inputs: &str| scratch.ok(&format!("scan {inputs} --model model --all --seed 7 --format csv"));
    let before = by_address(&scan("chain/transactions.csv").stdout);

    // An island of new accounts has no place in the stored space, and moves nobody else.
    scratch.write("island.csv", csv(&phisher(1)));
    for (address, verdict) in by_address(&scan("chain/transactions.csv island.csv").stdout) {
        assert_eq!(verdict["score"], before.get(&address).map_or("", |verdict| &verdict["score"]));
    }
    assert!(scan("island.csv").stderr.contains("a few accounts' exports"));
    scratch.write("islands.csv", csv(&[phisher(1), phisher(1_000)].concat()));
    let alone = scan("islands.csv");
    assert!(
        alone.stderr.contains("too unlike")
            && by_address(&alone.stdout).values().all(|verdict| verdict["risk"] == "unknown")
    );
}

#[test]
fn an_account_that_cannot_be_folded_in_is_ranked_but_unknown() {
    let scratch = Scratch::simulated();
    scratch.ok(&format!("train {CHAIN} --method rntn {QUICK} -o model"));
    scratch.write("island.csv", csv(&phisher(1)));
    let verdict = &scratch.table("scan chain/transactions.csv island.csv --model model --all")[&address(1)];
    assert!(verdict["risk"] == "unknown" && !verdict["score"].is_empty(), "{verdict:?}");
}

/// Saved models must keep opening, and keep their scores.
#[test]
fn models_of_format_1_give_their_saved_scores() {
    let (scratch, kept) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models"));
    for method in ["history", "context", "rntn", "trans2vec", "gat"] {
        let line = format!("scan {kept}/transactions.parquet --model {kept}/v1-{method}.model --all");
        let (verdicts, saved) =
            (scratch.table(&line), by_address(&std::fs::read_to_string(format!("{kept}/v1-{method}.csv")).unwrap()));
        assert!(!saved.is_empty());
        for (address, saved) in saved {
            let [now, then] = [&verdicts[&address], &saved].map(|verdict| verdict["score"].parse::<f64>().unwrap());
            assert!((now - then).abs() < 1e-4, "{method}, {address}: {now} was {then}");
        }
    }
}

#[test]
fn a_list_of_phishers_alone_trains_and_says_how() {
    let scratch = Scratch::simulated();
    let labels = by_address(&scratch.read("chain/labels.csv"));
    let phishers: Vec<&str> =
        labels.values().filter(|row| row["label"] == "phishing").map(|row| &*row["address"]).collect();
    scratch.write("phishers.txt", phishers.join("\n"));
    let notes = scratch.ok("train chain/transactions.csv --labels phishers.txt -o model").stderr;
    assert!(notes.contains("unlabelled accounts of like activity"), "{notes}");
    let verdicts = scratch.table("scan chain/transactions.csv --model model --accounts phishers.txt");
    assert!(2 * verdicts.values().filter(|verdict| verdict["risk"] == "high").count() > phishers.len());
}

#[test]
fn a_sample_keeps_every_source_and_only_real_rows() {
    let scratch = Scratch::simulated();
    let labels = by_address(&scratch.read("chain/labels.csv"));
    let sources: Vec<&str> = labels.keys().step_by(100).map(String::as_str).collect();
    scratch.write("sources.txt", sources.join("\n"));
    scratch.ok("sample chain/transactions.csv --phishing sources.txt --size 5 -o sample.csv");
    let kept = scratch.table("features sample.csv");
    assert!(sources.iter().all(|source| kept.contains_key(*source)) && kept.len() <= 5 * sources.len());
    assert_eq!(
        scratch.json("inspect sample.csv chain/transactions.csv")["wei"],
        scratch.json("inspect chain/transactions.csv")["wei"]
    );
}

//! Checks on the data sets in `../shared`, against the Python peers and the published figures.

use std::process::Command;

use crate::support::{SHARED, Scratch, by_address};

const XBLOCK: &str = "@/data/xblock/transactions.csv.zst --labels @/data/xblock/labels.csv";
const TXLIST: &str = "@/data/txlist/transactions.parquet --labels @/data/txlist/labels.csv";

fn python(scratch: &Scratch, arguments: &[&str]) {
    let interpreter = std::env::var("GILLNET_PEER_PYTHON")
        .expect("GILLNET_PEER_PYTHON names a Python with .ci/requirements.txt installed");
    let ran = Command::new(interpreter).arg("-B").args(arguments).current_dir(scratch.path("")).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

/// The same accounts and column names, and every value within 1e-6 of its column's largest.
fn assert_same_columns(ours: &str, theirs: &str) {
    assert_eq!((ours.lines().next(), ours.lines().count()), (theirs.lines().next(), theirs.lines().count()));
    let names: Vec<&str> = ours.lines().next().unwrap().split(',').skip(1).collect();
    let (mut largest, mut worst) = (vec![0f64; names.len()], vec![0f64; names.len()]);
    for (ours, theirs) in ours.lines().zip(theirs.lines()).skip(1) {
        assert_eq!(ours[..42], theirs[..42]);
        for (column, (ours, theirs)) in ours.split(',').zip(theirs.split(',')).skip(1).enumerate() {
            let (ours, theirs): (f64, f64) = (ours.parse().unwrap(), theirs.parse().unwrap());
            (largest[column], worst[column]) =
                (largest[column].max(theirs.abs()), worst[column].max((ours - theirs).abs()));
        }
    }
    (0..names.len()).for_each(|column| {
        assert!(worst[column] <= 1e-6 * largest[column], "{} is off by {}", names[column], worst[column])
    });
}

#[test]
#[ignore = "needs ../shared"]
fn behaviour_and_structure_equal_the_peers() {
    let scratch = Scratch::new();
    python(
        &scratch,
        &[
            &format!("{SHARED}/peers/rntn_peer.py"),
            &format!("{SHARED}/data/xblock"),
            "--skip-embedding",
            "--features",
            "peer.csv",
        ],
    );
    assert_same_columns(
        &scratch.ok("features @/data/xblock/transactions.csv.zst --set behaviour,structure").stdout,
        &scratch.read("peer.csv"),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn implicit_features_equal_the_peers() {
    // The peer writes its features before it first uses PyTorch, so a stand-in for that spares a large install.
    let run = format!(
        "import runpy, sys\nfrom unittest.mock import Mock\n\
         for name in ('torch', 'torch_geometric', 'torch_geometric.utils'): sys.modules[name] = Mock(Tensor=Mock, tensor=lambda *_, **__: sys.exit())\n\
         runpy.run_path('{SHARED}/peers/fishing_peer.py', run_name='__main__')"
    );
    let scratch = Scratch::new();
    python(&scratch, &["-c", &run, &format!("{SHARED}/data/txlist"), "--features", "peer.csv"]);
    assert_same_columns(
        &scratch.ok("features @/data/txlist/transactions.parquet --set implicit").stdout,
        &scratch.read("peer.csv"),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn rntn_reaches_the_papers_f1_and_its_embedding_gensims_auc() {
    let scratch = Scratch::new();
    let line = format!("evaluate {XBLOCK} --method rntn --protocol balanced --walks 10");
    let whole = scratch.json(&line);
    assert!(whole["results"][0]["f1"].as_f64().unwrap() >= 0.9237);
    assert!(whole["shortcuts"][0]["warning"].as_str().unwrap().contains("volume"));
    let auc =
        |seed| scratch.json(&format!("{line} --set embedding --seed {seed}"))["results"][0]["auc"].as_f64().unwrap();
    let (mean, gensim) = ((0..3).map(auc).sum::<f64>() / 3.0, 0.884);
    assert!(mean >= gensim - 0.015, "{mean}");
}

#[test]
#[ignore = "needs ../shared"]
fn new_accounts_fold_into_a_stored_embedding() {
    let study = Scratch::new().json(&format!("study fold-in {XBLOCK} --walks 10"));
    let auc = |trial: usize| study["tables"][0]["trials"][trial]["figures"][0]["value"].as_f64().unwrap();
    assert!(auc(0) > 0.98 && auc(1) > 0.75, "{} and {}", auc(0), auc(1));
}

#[test]
#[ignore = "needs ../shared"]
fn the_audit_exposes_the_dates_of_txlist() {
    let message = Scratch::new().fails(&format!("evaluate {TXLIST}"));
    assert!(message.contains("warning: first_seen") && message.contains("--protocol holdout"), "{message}");
}

/// The built-in model was trained on these, so this guards against a model and features that have drifted apart.
#[test]
#[ignore = "needs ../shared"]
fn the_built_in_model_keeps_its_tiers_and_calls_no_phisher_a_service() {
    let scratch = Scratch::new();
    for (set, file) in
        [("txlist", "transactions.parquet"), ("xblock", "transactions.csv.zst"), ("recent", "transactions.csv.zst")]
    {
        let labels = by_address(&std::fs::read_to_string(format!("{SHARED}/data/{set}/labels.csv")).unwrap());
        let verdicts = scratch.table(&format!("scan @/data/{set}/{file} --accounts @/data/{set}/labels.csv"));
        let scored = |label: &'static str| {
            verdicts
                .values()
                .filter(|verdict| !verdict["score"].is_empty())
                .filter(|verdict| labels[&verdict["address"]]["label"] == label)
                .collect::<Vec<_>>()
        };
        let high = |label| scored(label).iter().filter(|verdict| verdict["risk"] == "high").count();
        assert!(100 * high("benign") <= scored("benign").len(), "{set}");
        assert!(10 * high("phishing") >= 6 * scored("phishing").len(), "{set}");
        assert!(scored("phishing").iter().all(|verdict| verdict["category"] != "service"), "{set}");
    }
}

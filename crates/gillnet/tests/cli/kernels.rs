//! Every instruction set gives the same answers.

use crate::support::{Ran, Scratch, by_address};

const CHAIN: &str = "chain/transactions.csv";

fn on(kernels: &str, scratch: &Scratch, line: &str) -> Ran {
    scratch.command(line).env("GILLNET_SIMD", kernels).output().unwrap().into()
}

fn narrower() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return vec!["portable", "avx2"];
    }
    vec!["portable"]
}

#[test]
fn trees_give_the_same_verdicts_and_networks_the_same_scores() {
    let (scratch, scan) = (Scratch::simulated(), format!("scan {CHAIN} --all --format csv"));
    let widest = scratch.ok(&scan).stdout;
    narrower().into_iter().for_each(|kernels| assert!(on(kernels, &scratch, &scan).stdout == widest, "{kernels}"));

    for method in ["gcn", "gatv2", "graphormer"] {
        scratch.ok(&format!("train {CHAIN} --labels chain/labels.csv --method {method} --epochs 3 -o model"));
        let scores = |kernels| -> Vec<f64> {
            let verdicts = by_address(&on(kernels, &scratch, &format!("{scan} --model model")).stdout);
            verdicts.values().filter_map(|verdict| verdict["score"].parse().ok()).collect()
        };
        let widest = scores("");
        for theirs in narrower().into_iter().map(scores) {
            assert!(widest.len() > 100 && theirs.len() == widest.len());
            assert!(theirs.iter().zip(&widest).all(|(a, b)| (a - b).abs() < 1e-4), "{method}");
        }
    }
}

#[test]
fn an_unknown_instruction_set_is_refused() {
    let ran = on("avx3", &Scratch::new(), "demo");
    assert!(ran.status == 2 && ran.stderr.contains("GILLNET_SIMD"), "{}", ran.stderr);
}

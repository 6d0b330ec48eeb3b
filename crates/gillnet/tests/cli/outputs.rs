//! Formats, pages and pipes.

use std::process::Stdio;

use crate::support::{Scratch, address, csv, pay, phisher};

#[test]
fn the_demo_says_that_it_is_simulated_and_ends_with_a_report() {
    let scratch = Scratch::new();
    let shown = scratch.ok("demo").stdout;
    assert!(shown.contains("simulated") && shown.contains("high risk"), "{shown}");
    let page = scratch.read("gillnet-demo.html");
    assert!(["simulated", "Timeline", "Money flow", "class=\"sortable\""].iter().all(|part| page.contains(part)));
    assert!(!page.contains("http://") && !page.contains("https://"));
    assert!(!page.split_once("</main>").unwrap().0.contains("NaN"));
}

#[test]
fn machines_get_lower_case_addresses_and_people_checksums() {
    let scratch = Scratch::new();
    // One of the examples in EIP-55.
    let checksummed = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
    scratch.write("export.csv", csv(&phisher(1)).replace(&address(1), &checksummed.to_lowercase()));
    for (format, for_people) in [("table", true), ("html", true), ("csv", false), ("json", false), ("jsonl", false)] {
        let written = scratch.ok(&format!("scan export.csv --format {format}")).stdout;
        assert_eq!(
            (written.contains(checksummed), written.contains(&checksummed.to_lowercase())),
            (for_people, !for_people),
            "{format}"
        );
    }
    scratch.ok("scan export.csv -o verdicts.csv");
    assert!(scratch.read("verdicts.csv").starts_with("address,score,risk,category,reasons,"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::simulated();
    for line in ["features chain/transactions.csv --set history", "scan chain/transactions.csv --all --format json"] {
        let mut child =
            scratch.command(&format!("{line} --quiet")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn features_equal_values_worked_out_on_paper() {
    let scratch = Scratch::new();
    // 1 January 2021 was a Friday.
    let friday = 1_609_459_200;
    scratch.write(
        "rows.csv",
        csv(&[
            pay(1, 2, 3.0, friday),
            pay(2, 3, 1.0, friday + 7_200),
            pay(2, 2, 0.5, friday + 7_200),
            pay(2, 3, 0.0, friday + 93_600),
            pay(4, 5, 1.0, friday),
        ]),
    );
    let ran = scratch.ok("features rows.csv --set behaviour,structure,implicit,explicit");
    let own = &crate::support::by_address(&ran.stdout)[&address(2)];
    let expected = [
        ("degree_out", 3.0),
        ("degree_in", 2.0),
        ("value", 5.0),
        ("value_mean", 1.0),
        ("frequency", 5.0 / 93_600.0),
        ("gap_sd", ((7_200f64.powi(2) + 86_400f64.powi(2)) / 4.0 - 23_400f64.powi(2)).sqrt()),
        ("component_degree_max", 5.0),
        ("component_degree_in_mean", 4.0 / 3.0),
        ("density", 1.0 / 3.0),
        ("betweenness", 1.0),
        ("closeness", 0.25),
        ("weekend_sent", 1.0 / 3.0),
        ("hour_mean_sent", 2.0),
        ("hour_sd_received", 2f64.sqrt()),
        ("gap_max", 86_400.0),
        ("duration", 93_600.0),
        ("last_value", 0.0),
        ("last_time", f64::from(friday + 93_600)),
    ];
    for (column, value) in expected {
        assert!(
            (own[column].parse::<f64>().unwrap() - value).abs() <= 1e-12 * value,
            "{column}: {} is not {value}",
            own[column]
        );
    }
    assert_eq!((&*own["gas_sent"], &*own["last_gas_price"]), ("", ""));
    assert!(ran.stderr.contains("gas") && ran.stderr.contains("are exact"));
}

#[test]
fn every_set_works_on_degenerate_graphs_and_no_two_columns_share_a_name() {
    let scratch = Scratch::new();
    for rows in
        [vec![pay(1, 1, 1.0, 1_600_000_000)], vec![pay(1, 2, 0.0, 1_600_000_000), pay(2, 3, 0.0, 1_600_000_000)]]
    {
        scratch.write("rows.csv", csv(&rows));
        let written = scratch
            .ok("features rows.csv --set behaviour,structure,embedding,explicit,implicit,history,context")
            .stdout;
        let columns = written.lines().next().unwrap().split(',').count();
        let records = crate::support::by_address(&written);
        assert!(records.values().all(|record| record.len() == columns
            && !record["pagerank"].is_empty()
            && !record["embedding_255"].is_empty()));
        scratch.ok("scan rows.csv --all -o report.html");
        scratch.ok("inspect rows.csv -o graph.html");
    }
}

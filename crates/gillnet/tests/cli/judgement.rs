//! The rules of judgement, in the order of `docs/verdicts.md`.

use crate::support::{DAY, Pay, START, Scratch, address, csv, miner, pay, phisher};

const PHISHER: u32 = 1_000;
const VICTIM: u32 = 1_100;
const MINER: u32 = 2_000;

fn dump() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("dump.csv", csv(&[phisher(PHISHER), miner(MINER, START)].concat()));
    for (name, account) in [("phisher.txt", PHISHER), ("victim.txt", VICTIM), ("miner.txt", MINER), ("absent.txt", 9)] {
        scratch.write(name, address(account));
    }
    scratch
}

#[test]
fn a_verdict_carries_reasons_evidence_its_rate_and_the_model() {
    let scan = dump().json("scan dump.csv");
    let verdict = &scan["verdicts"][0];
    assert_eq!(
        (&verdict["address"], &verdict["risk"], &verdict["category"]),
        (&address(PHISHER).into(), &"high".into(), &"phishing".into())
    );
    let reasons = verdict["reasons"].to_string();
    assert!(reasons.contains("it passed on over 99% of the 43.5 ETH that it received"), "{reasons}");
    let evidence = &verdict["evidence"];
    assert_eq!((&evidence["victim_count"], &evidence["victim_wei"]), (&30.into(), &"43548600000000000000".into()));
    assert_eq!(evidence["cash_outs"][0]["address"], address(PHISHER + 1));
    assert_eq!(evidence["transactions"][0]["hash"].as_str().unwrap().len(), 66);
    assert!(verdict["false_positive_rate"]["rate"].as_f64().unwrap() <= 0.01);
    assert_eq!(verdict["model"], scan["model"]["version"]);
    assert!(!verdict["not_checked"].as_array().unwrap().is_empty());
}

#[test]
fn too_little_history_is_unknown_and_fails_a_script_that_asked() {
    let scratch = dump();
    for (list, account) in [("victim.txt", VICTIM), ("absent.txt", 9)] {
        let verdicts = scratch.table(&format!("scan dump.csv --accounts {list}"));
        let verdict = &verdicts[&address(account)];
        assert_eq!((verdicts.len(), &*verdict["risk"], &*verdict["score"]), (1, "unknown", ""));
        assert_eq!(scratch.run(&format!("scan dump.csv --accounts {list} --fail-on high")).status, 1);
    }
    assert_eq!(scratch.run("scan dump.csv --accounts miner.txt --fail-on medium").status, 0);
    assert_eq!(scratch.run("scan dump.csv --fail-on high").status, 1);
    assert_eq!(scratch.run("scan dump.csv").status, 0);
}

#[test]
fn dust_and_failed_transfers_do_not_earn_a_score() {
    let scratch = Scratch::new();
    let rows = |last: &str| {
        format!(
            "from,to,value_eth,timestamp,isError\n{1},{0},1,{START},0\n{2},{0},0.00001,{START},0\n{0},{3},{last}\n",
            address(1),
            address(2),
            address(3),
            address(4)
        )
    };
    for (last, scored) in [("0.000009,1700000000,0", false), ("0.5,1700000000,1", false), ("0.5,1700000000,0", true)] {
        scratch.write("export.csv", rows(last));
        assert_eq!(scratch.table("scan export.csv --all")[&address(1)]["score"].is_empty(), !scored, "{last}");
    }
}

#[test]
fn a_dump_lists_the_flagged_and_victims_and_counts_the_rest() {
    let scratch = dump();
    let verdicts = scratch.table("scan dump.csv");
    assert_eq!(&verdicts[&address(VICTIM)]["category"], "victim");
    assert!(
        verdicts
            .values()
            .all(|verdict| ["high", "medium"].contains(&&*verdict["risk"]) || verdict["category"] == "victim")
    );
    assert!(!verdicts.contains_key(&address(MINER)));
    assert_eq!(scratch.json("scan dump.csv")["tally"]["not_listed"], 35 - verdicts.len());
    assert_eq!(scratch.table("scan dump.csv --all").len(), 35);
}

#[test]
fn an_export_lists_its_owner_and_the_payees_that_it_cannot_judge() {
    let scratch = dump();
    scratch.write("export.csv", csv(&miner(MINER, START)));
    let verdicts = scratch.table("scan export.csv");
    assert_eq!((verdicts.len(), &*verdicts[&address(MINER)]["risk"]), (2, "low"));
    let payee = &verdicts[&address(MINER + 2)];
    assert_eq!((&*payee["risk"], &*payee["score"], &*payee["coverage"]), ("unknown", "", "glimpse"));
    assert!(payee["reasons"].contains(&format!("gillnet check {}", address(MINER + 2))));

    // Naming a counterparty does not put its history in the file.
    scratch.write("payee.txt", address(MINER + 2));
    assert_eq!(scratch.table("scan export.csv --accounts payee.txt")[&address(MINER + 2)]["risk"], "unknown");
}

#[test]
fn a_dump_of_a_few_hours_ranks_but_neither_accuses_nor_clears() {
    let scratch = dump();
    let hurried = |transfer: Pay| Pay { time: START + (transfer.time - START) / 20, ..transfer };
    scratch.write(
        "brief.csv",
        csv(&[phisher(PHISHER), phisher(3_000)].concat().into_iter().map(hurried).collect::<Vec<_>>()),
    );
    let ranked = &scratch.table("scan brief.csv --all")[&address(PHISHER)];
    let named = &scratch.table("scan brief.csv --accounts phisher.txt")[&address(PHISHER)];
    assert_eq!((&*ranked["risk"], &*named["risk"], &ranked["score"]), ("unknown", "high", &named["score"]));
    assert_eq!(scratch.run("scan brief.csv --fail-on high").status, 1, "nobody was judged");
    assert!(scratch.fails("scan brief.csv --since 2030-01-01").contains("no transfer lies between"));
}

#[test]
fn paying_a_known_phisher_in_tokens_makes_a_victim() {
    let scratch = dump();
    let row =
        |from: u32, amount: u32| format!("{},{},{amount},{START},{}\n", address(from), address(PHISHER), address(7));
    scratch.write("tokens.csv", format!("from,to,value,timestamp,token_address\n{}{}", row(5, 50_000), row(6, 0)));
    let verdicts = scratch.table("scan dump.csv tokens.csv --known phisher.txt --all");
    assert_eq!([5, 6].map(|payer| verdicts[&address(payer)]["category"].clone()), ["victim", ""]);
}

#[test]
fn the_built_in_model_is_for_mainnet_alone() {
    let scratch = dump();
    let ran = scratch.ok("scan dump.csv --chain 137 --all --known miner.txt --format csv");
    assert!(ran.stderr.contains("not from Ethereum mainnet"));
    let verdicts = crate::support::by_address(&ran.stdout);
    assert!(verdicts.values().all(|verdict| verdict["score"].is_empty()));
    assert_eq!((&*verdicts[&address(PHISHER)]["risk"], &*verdicts[&address(MINER)]["risk"]), ("unknown", "high"));

    scratch.write("blocks.csv", csv(&phisher(PHISHER)).replace(",,", ",55000000,"));
    assert_eq!(scratch.table("scan blocks.csv")[&address(PHISHER)]["risk"], "unknown");
}

#[test]
fn a_low_on_activity_after_the_last_known_phisher_says_so() {
    let scratch = Scratch::new();
    for (start, says) in [(START, false), (START + 3 * 364 * DAY, true)] {
        scratch.write("export.csv", csv(&miner(MINER, start)));
        assert_eq!(
            scratch.table("scan export.csv")[&address(MINER)]["reasons"].contains("no phisher after 2022"),
            says
        );
    }
}

#[test]
fn lists_outrank_the_model() {
    let scratch = dump();
    let verdicts = scratch.table("scan dump.csv --all --allow phisher.txt --known miner.txt");
    let shown = |account| ["risk", "category", "basis"].map(|column| verdicts[&address(account)][column].clone());
    assert_eq!(shown(PHISHER), ["low", "service", "list"]);
    assert_eq!(shown(MINER), ["high", "phishing", "list"]);
    assert_eq!(shown(VICTIM)[1], "", "nobody is a victim for dealing with a service");

    let both = scratch.table("scan dump.csv --allow miner.txt --known miner.txt");
    assert_eq!(both[&address(MINER)]["risk"], "unknown");
}

#[test]
fn being_a_victim_never_lowers_a_risk() {
    let scratch = dump();
    scratch.write("collector.txt", address(PHISHER + 1));
    let verdict = &scratch.table("scan dump.csv --known collector.txt")[&address(PHISHER)];
    assert_eq!((&*verdict["risk"], &*verdict["category"]), ("high", "phishing"));
    assert!(
        verdict["reasons"].contains(&format!("it paid 43.5 ETH to {}, which is on your list", address(PHISHER + 1)))
    );
}

#[test]
fn a_service_is_neither_accused_nor_a_victim() {
    let scratch = dump();
    let exchange = |customers: u32| -> Vec<Pay> {
        let customer = |number: u32| {
            [pay(10_000 + number, 5, 1.0, START + number * 60), pay(5, 20_000 + number, 0.9, START + number * 60 + 30)]
        };
        (0..customers).flat_map(customer).chain([pay(5, PHISHER, 2.0, START)]).chain(phisher(PHISHER)).collect()
    };
    for (customers, is_service) in [(1_000, true), (900, false)] {
        scratch.write("exchange.csv", csv(&exchange(customers)));
        let verdict = &scratch.table("scan exchange.csv --all --known phisher.txt")[&address(5)];
        assert_eq!(verdict["category"] == "service" && verdict["risk"] == "low", is_service);
        assert_eq!(verdict["reasons"].contains("it paid 2 ETH"), !is_service);
    }
}

#[test]
fn a_blocklist_holds_model_findings_only_on_request() {
    let scratch = dump();
    scratch.ok("scan dump.csv --known miner.txt --blocklist block.txt --tagpack pack.yaml");
    assert_eq!(scratch.read("block.txt"), format!("{}\n", address(MINER)));
    scratch.ok("scan dump.csv --known miner.txt --blocklist block.txt --tagpack pack.yaml --block-model high");
    assert_eq!(scratch.read("block.txt"), format!("{}\n{}\n", address(MINER), address(PHISHER)));
    assert_eq!(scratch.table("scan dump.csv --accounts pack.yaml").len(), 2);
}

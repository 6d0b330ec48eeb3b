//! `check` against a mock of Etherscan.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::etherscan::{Etherscan, KEY, Rows, envelope, refusal};
use crate::support::{HOUR, SHARED, START, Scratch, address, by_address, csv, miner, pay, phisher};

#[track_caller]
fn verdict(explorer: &Etherscan, flags: &str) -> Value {
    let ran = explorer.ok(&Scratch::new(), &format!("check {} --format json{flags}", address(1)));
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["verdicts"][0].take()
}

#[test]
fn a_check_equals_a_scan_of_the_same_rows_after_passing_errors() {
    let (scratch, mut transfers) = (Scratch::new(), phisher(1));
    transfers.sort_by_key(|transfer| transfer.time);
    scratch.write("export.csv", csv(&transfers));
    let explorer = Rows::of(&transfers).serve_but(|_, earlier| match earlier {
        0 => Some(refusal("Max calls per sec rate limit reached (3/sec)")),
        2 => Some(("403 Forbidden", "<html>Just a moment</html>".into())),
        4 => Some(("429 Too Many Requests\r\nRetry-After: 1", String::new())),
        _ => None,
    });
    let checked = by_address(&explorer.ok(&scratch, &format!("check {} --format csv", address(1))).stdout);
    let scanned = scratch.table("scan export.csv");
    for column in ["score", "risk", "reasons", "evidence"] {
        assert_eq!(checked[&address(1)][column], scanned[&address(1)][column]);
    }
}

#[test]
fn a_final_error_stops_at_once_with_no_verdict() {
    let quota = "Max daily rate limit reached. 110000 (100%) of 100000 day/limit";
    let cases = [
        (refusal(&format!("Invalid API Key (#err2) {KEY}")), "Invalid API Key"),
        (refusal("Too many invalid api key attempts, please try again later"), "Too many invalid"),
        (refusal(quota), "Max daily"),
        (("429 Too Many Requests", refusal(quota).1), "Max daily"),
        (refusal("Community Free API limit reached. Resets 00:00 UTC."), "Resets 00:00"),
        (refusal("You are using a deprecated V1 endpoint, switch to Etherscan API V2."), "deprecated"),
        (envelope("0", "Invalid address format", Value::Null), "Invalid address format"),
        (envelope("0", "Something new", json!([])), "Something new"),
        (envelope("1", "OK", Value::Null), "refused"),
        (envelope("1", "OK", json!([{"hash": "0x1"}])), "not the blocks asked for"),
        (("302 Found\r\nLocation: /elsewhere", String::new()), "HTTP 302"),
    ];
    for (reply, said) in cases {
        // The transactions alone would give `low`.
        let explorer = Rows::of(&miner(1, START)).serve_but(move |_, earlier| (earlier > 0).then(|| reply.clone()));
        let ran = explorer.run(&Scratch::new(), &format!("check {}", address(1)));
        assert_eq!((ran.status, &*ran.stdout, explorer.queries().len()), (2, "", 2), "{said}");
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
}

#[test]
fn an_error_that_does_not_pass_ends_the_check() {
    let explorer = Rows::default().serve_but(|_, _| Some(("200 OK", "<html>".into())));
    let ran = explorer.run(&Scratch::new(), &format!("check {}", address(1)));
    assert_eq!((ran.status, &*ran.stdout, explorer.queries().len()), (2, "", 5));
}

#[test]
fn several_accounts_share_one_rate_limit_and_one_refusal() {
    let line = format!("check {}", (1..=4).map(address).collect::<Vec<_>>().join(" "));
    let (start, calls) = (Instant::now(), Mutex::new(Vec::new()));
    let explorer = Rows::default().serve_but(move |_, _| {
        let mut calls = calls.lock().unwrap();
        calls.retain(|call: &Instant| call.elapsed() < Duration::from_secs(1));
        calls.push(Instant::now());
        (calls.len() > 5).then(|| refusal("Max calls per sec rate limit reached (5/sec)"))
    });
    explorer.ok(&Scratch::new(), &format!("{line} --rate 5"));
    // Twelve calls are needed. A pause of the server can make some arrive together, but not most of them.
    assert!(explorer.queries().len() < 16 && start.elapsed() > Duration::from_millis(11 * 200));

    let explorer = Rows::default().serve_but(|_, _| Some(refusal("Invalid API Key")));
    assert_eq!(explorer.run(&Scratch::new(), &format!("{line} --rate 2")).status, 2);
    assert!(explorer.queries().len() < 4);
}

#[test]
fn a_partial_history_is_never_low() {
    let rows = Rows::of(&miner(1, START));
    assert_eq!(verdict(&rows.clone().serve(), "")["risk"], "low");
    let behind = "Some internal transactions within this block range have not yet been processed";
    let odd = move |action: &str| (action == "txlistinternal").then(|| envelope("2", behind, json!([])));
    let incomplete = verdict(&rows.clone().serve_but(move |query, _| odd(&query["action"])), "");

    let mut flooded = rows;
    let token = json!({"contractAddress": address(9), "tokenSymbol": "X", "tokenDecimal": "18"});
    (0..1_500)
        .for_each(|at| flooded.add("tokentx", &pay(8, 1, 1.0, START + at * HOUR), 1_000 + at as usize, token.clone()));
    let explorer = flooded.serve();
    let capped = verdict(&explorer, " --most-rows 900");
    assert_eq!(explorer.queries().len(), 3);
    for verdict in [incomplete, capped] {
        assert_eq!((&verdict["risk"], &verdict["coverage"]), (&"unknown".into(), &"cut-off".into()));
        assert!(verdict["reasons"].to_string().contains("stop at a cap or are incomplete"), "{verdict}");
    }
}

#[test]
fn an_account_without_history_is_unknown() {
    assert_eq!(verdict(&Rows::default().serve(), "")["risk"], "unknown");
}

#[test]
fn no_token_can_keep_its_holder_from_being_checked() {
    let mut rows = Rows::of(&phisher(1));
    let odd = [
        json!({"tokenSymbol": null, "tokenName": null, "tokenDecimal": ""}),
        json!({"tokenSymbol": "HALF", "tokenDecimal": "9".repeat(70), "value": "9".repeat(77)}),
        json!({"tokenSymbol": "ETH\u{0}\n\u{1b}[2J", "tokenDecimal": "255", "value": ""}),
    ];
    for (at, mut more) in odd.into_iter().enumerate() {
        more["contractAddress"] = address(20 + at as u32).into();
        rows.add("tokentx", &pay(8, 1, 1.0, START), 1_000 + at, more);
    }
    let expected = verdict(&Rows::of(&phisher(1)).serve(), "");
    let halved =
        Rows::default().serve_but(move |query, _| Some(("200 OK", rows.page(query).1.replace("HALF", r"\ud83d"))));
    let found = verdict(&halved, "");
    assert_eq!((&found["score"], &found["coverage"]), (&expected["score"], &"cut-off".into()));
}

#[test]
fn another_chain_is_asked_for_and_gets_no_score() {
    let explorer = Rows::of(&phisher(1)).serve();
    assert_eq!(verdict(&explorer, " --chain 10")["score"], Value::Null);
    assert!(explorer.queries().iter().all(|query| query["chainid"] == "10"));
}

#[test]
fn a_url_that_would_change_the_question_is_refused() {
    let (scratch, explorer) = (Scratch::new(), Rows::default().serve());
    for query in ["chainid=137", "module=account&address=0x0"] {
        let error = scratch.fails(&format!("check {} --explorer {}?{query}&apikey={KEY}", address(1), explorer.url));
        assert!(error.contains("the explorer's URL") && !error.contains(KEY), "{error}");
    }
    assert_eq!(explorer.queries(), []);
    scratch.ok(&format!("check {} --rate 1000 --explorer {}?chainid=1&apikey={KEY}", address(1), explorer.url));
}

#[test]
fn without_a_key_etherscan_is_not_called_and_help_shows_no_secret() {
    let opened = gillnet_chain::Explorer::new(gillnet_chain::ETHERSCAN, 1, Some(" "), <_>::default());
    assert!(opened.err().unwrap().to_string().contains("https://etherscan.io/myapikey"));
    for command in ["check", "fetch", "watch"] {
        let mut help = Scratch::new().command(&format!("{command} --help"));
        help.current_dir("/").env("ETHERSCAN_API_KEY", KEY).env("ETH_RPC_URL", format!("http://127.0.0.1:1/{KEY}"));
        let text = String::from_utf8(help.output().unwrap().stdout).unwrap();
        assert!(text.contains("Usage") && !text.contains(KEY));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_replies_are_read() {
    let recorded = |name: &str| std::fs::read_to_string(format!("{SHARED}/formats/{name}.json")).unwrap();
    let replay = |names: [&'static str; 3]| {
        Rows::default().serve_but(move |query, _| {
            let list = ["txlist", "txlistinternal", "tokentx"].iter().position(|action| *action == query["action"]);
            Some(("200 OK", recorded(names[list?])))
        })
    };
    let (scratch, owner) = (Scratch::new(), "0xb8553d9ee35dd23bb96fbd679e651b929821969b");
    let lists = ["etherscan-api/v2-txlist", "etherscan-api/v2-txlistinternal", "etherscan-api/v2-tokentx"];
    let checked = by_address(&replay(lists).ok(&scratch, &format!("check {owner} --format csv")).stdout);
    let scanned = scratch.table(&format!("scan {}", lists.map(|name| format!("@/formats/{name}.json")).join(" ")));
    assert_eq!(checked[owner], scanned[owner]);

    let none =
        ["blockscout/reply-no-transactions", "blockscout/reply-no-internal", "blockscout/reply-no-token-transfers"];
    for names in
        [none, ["etherscan-api/reply-no-transactions"; 3], [none[0], "blockscout/reply-status2-empty", none[2]]]
    {
        assert_eq!(verdict(&replay(names), "")["risk"], "unknown");
    }
    for (names, rows, incomplete) in [
        (["blockscout/api-txlist-same-query", none[1], none[2]], "blockscout/api-txlist-same-query", false),
        (["routescan/txlist-same-query", none[1], none[2]], "etherscan-api/v2-txlist-same-query", false),
        ([none[0], "blockscout/api-txlistinternal-status2", none[2]], "blockscout/api-txlistinternal-status2", true),
        ([none[0], none[1], "blockscout/api-tokentx-optimism"], "blockscout/api-tokentx-optimism", false),
    ] {
        let ran = replay(names).ok(&scratch, &format!("fetch {owner} -o out.csv"));
        assert_eq!(ran.stderr.contains("could not give all"), incomplete);
        let [fetched, saved] =
            ["out.csv", &format!("@/formats/{rows}.json")].map(|file| scratch.json(&format!("inspect {file}")));
        ["rows", "accounts", "first", "last", "wei"]
            .iter()
            .for_each(|fact| assert_eq!(fetched[fact], saved[fact], "{rows}"));
    }

    let ran = replay(["etherscan-api/reply-chain-not-free"; 3]).run(&scratch, &format!("check {owner}"));
    assert!(ran.status == 2 && ran.stderr.contains("not supported for this chain"));
    let busy = move |earlier| (earlier == 0).then(|| ("200 OK", recorded("etherscan-api/reply-free-unavailable")));
    assert_eq!(verdict(&Rows::of(&phisher(1)).serve_but(move |_, earlier| busy(earlier)), "")["coverage"], "whole");
}

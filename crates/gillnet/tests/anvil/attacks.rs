//! The rules' verdicts on what was played on a node, by way of `fetch` and by way of `watch`.

use std::collections::BTreeSet;

use gillnet_sim::Part;
use serde_json::Value;

use crate::node::MAINNET;
use crate::scenes::{Coin, Scene, draining, poisoning, sweeping};
use crate::stage::Stage;
use crate::support::Scratch;

fn play(scenes: &[Scene]) {
    let (mut stage, scratch) = (Stage::new(), Scratch::new());
    let coin = Coin::new(&mut stage, "PEBBLE");
    for (name, play) in scenes {
        stage.scene = name;
        play(&mut stage, coin);
    }
    let (url, first, last) = (&stage.anvil.url, MAINNET.number + 1, stage.anvil.head());
    scratch.write("cast.txt", stage.cast.iter().map(|actor| format!("{}\n", actor.0)).collect::<String>());
    scratch.ok(&format!("fetch --rpc {url} --blocks {first}:{last} -o blocks.parquet"));
    let watch = format!("watch --rpc {url} --store chain.db --from {first} --until {last} --alert-on medium");
    let alerts = scratch.ok(&watch).stdout;
    let alerts: Vec<Value> = alerts.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    let verdicts = scratch.table("scan blocks.parquet --accounts cast.txt");
    assert_eq!(verdicts, scratch.table("scan chain.db --accounts cast.txt"));
    let mut wrong = Vec::new();
    for &(address, part, scene) in &stage.cast {
        let address = format!("{address:#x}");
        let verdict = &verdicts[&address];
        let about = alerts.iter().filter(|it| it["address"] == address && it["basis"] == "rule");
        let alerted: BTreeSet<&str> = about.map(|it| it["category"].as_str().unwrap()).collect();
        // The model judges some of these short histories too, which is not in question here.
        let by_rule = verdict["basis"] == "rule" || verdict["category"] == "victim";
        let category = if by_rule { verdict["category"].as_str() } else { "" };
        let is_attacker = !matches!(part, Part::Victim | Part::Innocent);
        if category != part.category() || alerted != is_attacker.then_some(category).into_iter().collect() {
            wrong.push(format!("{scene}: {part:?}, alerts {alerted:?}, {verdict:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn poisoners_and_counterfeits_are_told_from_airdrops() {
    play(poisoning::SCENES);
}

#[test]
fn drainers_are_told_from_routers_markets_bridges_and_exchanges() {
    play(draining::SCENES);
}

#[test]
fn swept_victims_are_told_from_deposit_addresses() {
    play(sweeping::SCENES);
}

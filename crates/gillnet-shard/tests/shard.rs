//! A job cut by account equals the same job on one machine. The Python package's tests cover the options.

use std::collections::BTreeMap;
use std::fmt::Write;

use gillnet_detect::Model;
use gillnet_detect::scan::{Options, scan};
use gillnet_features::{FeatureSet, Monitor, Workspace};
use gillnet_io::{Batches, ReadOptions, Source, read_memory};
use gillnet_ledger::{Address, Ledger};
use gillnet_report::tables;
use gillnet_shard::{Job, Letter, Outcome, Task};

const SETS: [FeatureSet; 4] = [FeatureSet::Behaviour, FeatureSet::Explicit, FeatureSet::Implicit, FeatureSet::History];

/// Account 0 is in `hub_share` tenths of the rows, which are in no order.
fn rows(count: u64, hub_share: u64) -> Vec<String> {
    let row = |at: u64| {
        let dice = |salt: u64, sides: u64| ((at + salt).wrapping_mul(0x9e37_79b9_7f4a_7c15 ^ salt << 20) >> 33) % sides;
        let mut ends = [if dice(1, 10) < hub_share { 0 } else { dice(2, 60) }, 1 + dice(3, 200)];
        ends.rotate_left(dice(4, 2) as usize);
        let [from, to] = ends.map(|end| Address::with_last_byte(end as u8 + 1));
        format!("{:#066x},{from},{to},{}.5,{}", at + 1, dice(5, 20), 1_600_000_000 + 600 * dice(6, count / 2))
    };
    // The first hundred come twice.
    (0..count).chain(0..100).map(row).collect()
}

fn source(rows: &[String]) -> Source {
    let text = rows.iter().fold(String::from("hash,from,to,value,time\n"), |text, row| text + row + "\n");
    Source::Bytes { name: "rows".into(), bytes: text.into() }
}

fn whole(rows: &[String]) -> Ledger {
    read_memory(vec![source(rows)], &ReadOptions::default()).unwrap().ledger
}

fn sharded(rows: &[String], task: Task, options: Options, hub_rows: usize) -> Batches {
    let (reading, scratch) = (ReadOptions::default(), std::env::temp_dir());
    let job = Job { task, reading, chain: None, options, tables: 1, shards: 3, hub_rows, scratch }.checked().unwrap();
    let pieces = rows.chunks(rows.len() / 4);
    let mut letters: Vec<Letter> = pieces.flat_map(|piece| job.scatter(0, source(piece)).unwrap()).collect();
    let mut result = Vec::new();
    for round in 0..job.rounds() {
        let mut inboxes = BTreeMap::new();
        for (shard, letter) in std::mem::take(&mut letters).into_iter().rev() {
            inboxes.entry(shard).or_insert_with(|| job.inbox(round, shard)).take(&job, &letter).unwrap();
        }
        for inbox in inboxes.into_values() {
            match inbox.finish(&job).unwrap() {
                Outcome::Letters(next) => letters.extend(next),
                Outcome::Rows(batches) => result.extend(batches),
            }
        }
    }
    result
}

/// Each row as text, sorted.
fn lines(batches: &Batches) -> Vec<String> {
    let rows = batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1)));
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        row.columns().iter().for_each(|cell| write!(line, "{cell:?}").unwrap());
        lines.push(line);
    }
    lines.sort();
    lines
}

#[test]
fn verdicts_are_equal() {
    let (rows, model) = (rows(2_000, 0), Model::built_in());
    let options = Options { all: true, known: [Address::with_last_byte(7)].into(), ..Options::default() };
    let expected = scan(whole(&rows), &model, &options, &Monitor::default()).unwrap();
    assert!(expected.tally.victims > 0);
    let ours = sharded(&rows, Task::Scan { model, details: false }, options, Job::HUB_ROWS);
    assert_eq!(lines(&ours), lines(&tables::verdicts(&expected.verdicts).to_arrow()));
}

#[test]
fn features_are_equal_though_a_hub_is_read_in_slices() {
    let (rows, monitor) = (rows(25_000, 8), Monitor::default());
    let ledger = whole(&rows);
    let workspace = Workspace::new(&ledger, &monitor);
    let values = SETS.map(|set| workspace.values(set, workspace.active_accounts()));
    let expected = tables::features(&ledger, workspace.active_accounts(), &values).to_arrow();
    let ours = sharded(&rows, Task::Features(SETS.into()), Options::default(), 4_000);
    assert!(lines(&ours) == lines(&expected));
}

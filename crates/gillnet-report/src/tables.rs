//! Results as flat tables, for CSV, JSON Lines and Parquet.

use gillnet_detect::evaluate::{Evaluation, MethodResult};
use gillnet_detect::scan::Verdict;
use gillnet_detect::study::Study;
use gillnet_features::{Numbers, Values};
use gillnet_io::Table;
use gillnet_ledger::{AccountId, Coverage, Ledger};

/// The most transaction hashes in a verdict's `evidence` cell.
const MOST_HASHES: usize = 5;

pub fn verdicts(verdicts: &[Verdict]) -> Table<'_> {
    let evidence = move |row: usize| verdicts[row].evidence.as_deref();
    let hashes = move |row| {
        let largest = evidence(row)?.largest_first();
        Some(
            largest
                .iter()
                .filter_map(|transaction| Some(transaction.hash?.to_string()))
                .take(MOST_HASHES)
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let rate = move |row: usize| verdicts[row].false_positive_rate;
    Table::new(verdicts.len())
        .address("address", move |row| verdicts[row].address)
        .f32("score", move |row| verdicts[row].score)
        .text("risk", move |row| Some(<&str>::from(verdicts[row].risk)))
        .text("category", move |row| verdicts[row].category.map(<&str>::from))
        .text("reasons", move |row| Some(verdicts[row].reasons.join("; ")))
        .text("basis", move |row| verdicts[row].basis.map(<&str>::from))
        .f32("false_positive_rate", move |row| rate(row).map(|rate| rate.rate as f32))
        .f32("false_positive_rate_low", move |row| rate(row).map(|rate| rate.interval.low as f32))
        .f32("false_positive_rate_high", move |row| rate(row).map(|rate| rate.interval.high as f32))
        .text("coverage", move |row| verdicts[row].coverage.map(Coverage::name))
        .integer("victims", move |row| evidence(row).map(|evidence| evidence.victim_count as i64))
        .address("largest_payee", move |row| {
            evidence(row).and_then(|evidence| Some(evidence.cash_outs.first()?.address))
        })
        .text("evidence", hashes)
        .text("model", move |row| Some(&*verdicts[row].model))
        .text("not_checked", move |row| Some(verdicts[row].not_checked.join("; ")))
}

/// `sets` have a row for each of `accounts`.
pub fn features<'a>(ledger: &'a Ledger, accounts: &'a [AccountId], sets: &'a [Values]) -> Table<'a> {
    let mut table = Table::new(accounts.len()).address("address", |row| ledger.address(accounts[row]));
    for set in sets {
        let width = set.features.len();
        for (column, feature) in set.features.iter().enumerate() {
            table = match &set.numbers {
                Numbers::Double(numbers) => table.f64(&feature.name, move |row| numbers[row * width + column]),
                Numbers::Single(numbers) => table.f32(&feature.name, move |row| numbers[row * width + column]),
            };
        }
    }
    table
}

pub fn evaluation(evaluation: &Evaluation) -> Table<'_> {
    type Column = (&'static str, fn(&MethodResult) -> f64);
    let columns: [Column; 12] = [
        ("precision", |of| of.precision),
        ("recall", |of| of.recall),
        ("f1", |of| of.f1),
        ("accuracy", |of| of.accuracy),
        ("auc", |of| of.auc),
        ("pr_auc", |of| of.pr_auc),
        ("recall_at_1pct_fpr", |of| of.recall_at_1pct_fpr),
        ("false_positive_rate", |of| of.false_positive_rate),
        ("precision_at_prevalence", |of| of.precision_at_prevalence),
        ("weighted_f1", |of| of.classes["weighted"].f1),
        ("seconds", |of| of.seconds["total"]),
        ("peak_mb", |of| of.peak_mb),
    ];
    let results = &evaluation.results;
    let table = Table::new(results.len()).text("method", |row| Some(results[row].method.to_string()));
    columns.into_iter().fold(table, |table, (name, figure)| table.f64(name, move |row| figure(&results[row])))
}

/// One row a figure.
pub fn study(study: &Study) -> Table<'_> {
    let trials = study.tables.iter().flat_map(|sheet| sheet.trials.iter().map(move |trial| (sheet, trial)));
    let rows: std::sync::Arc<[_]> =
        trials.flat_map(|(sheet, trial)| trial.figures.iter().map(move |figure| (sheet, trial, figure))).collect();
    let count = rows.len();
    let at = move |row: usize| rows[row];
    let [sheet, trial, name, value, low, high] = std::array::repeat(at);
    Table::new(count)
        .text("table", move |row| Some(&sheet(row).0.title))
        .text("setting", move |row| Some(&trial(row).1.setting))
        .text("figure", move |row| Some(&name(row).2.name))
        .f64("value", move |row| value(row).2.value)
        .f64("low", move |row| low(row).2.interval.map(|interval| interval.low))
        .f64("high", move |row| high(row).2.interval.map(|interval| interval.high))
}

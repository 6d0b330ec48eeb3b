//! A scan for a terminal: the accounts that matter most in full, then a line each.

use std::io::{self, Write};

use gillnet_detect::scan::{Evidence, Flow, Risk, Scan, Verdict};
use gillnet_features::words::counted;
use gillnet_io::terminal_safe;

use super::aligned;
use crate::wording::{self, ether, moment};

const IN_FULL: usize = 3;
/// Lines for each of: flagged accounts, victims, and the rest.
const LINES_A_KIND: usize = 10;
const EVIDENCE_LINES: usize = 3;

/// With `every`, no listed account is left to the other formats.
pub fn scan(scan: &Scan, every: bool, mut out: impl Write) -> io::Result<()> {
    let in_full =
        scan.verdicts.iter().take(IN_FULL).take_while(|verdict| verdict.asked || verdict.risk >= Risk::Medium).count();
    let (leading, rest) = scan.verdicts.split_at(in_full);
    leading.iter().try_for_each(|verdict| full(verdict, &mut out))?;

    let (mut shown, mut lines) =
        ([0; 3], vec![["address", "risk", "score", "category", "reason"].map(String::from).to_vec()]);
    for verdict in rest {
        let kind =
            &mut shown[if verdict.risk >= Risk::Medium { 0 } else { 1 + usize::from(verdict.category.is_none()) }];
        *kind += 1;
        if every || verdict.asked || *kind <= LINES_A_KIND {
            let category = verdict.category.map_or("-", Into::into).into();
            let reason = verdict.reasons.first().cloned().unwrap_or_default();
            lines.push(vec![
                verdict.address.to_string(),
                verdict.risk.to_string(),
                wording::score(verdict.score),
                category,
                reason,
            ]);
        }
    }
    if !rest.is_empty() {
        aligned(&lines, "", &mut out)?;
        if let left @ 1.. = rest.len() + 1 - lines.len() {
            writeln!(
                out,
                "and {}: add --format csv for the whole list, or -o report.html",
                counted(left, "more account")
            )?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", wording::tally(&scan.tally))?;
    writeln!(out, "model {}", terminal_safe(&scan.model.version))?;
    wording::tiers(&scan.model.tiers).iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn full(verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
    let category = verdict.category.map(|category| format!(", {category}")).unwrap_or_default();
    let score = verdict.score.map(|_| format!(", score {}", wording::score(verdict.score))).unwrap_or_default();
    writeln!(out, "{}  {} risk{category}{score}", verdict.address, verdict.risk)?;
    verdict.reasons.iter().try_for_each(|reason| writeln!(out, "  - {}", terminal_safe(reason)))?;
    if let Some(rate) = verdict.false_positive_rate {
        writeln!(out, "  benign accounts ranked {} or above: {}", verdict.risk, wording::rate(rate))?;
    }
    if let Some(found) =
        verdict.evidence.as_deref().filter(|_| verdict.risk >= Risk::Medium || verdict.category.is_some())
    {
        evidence(found, verdict.risk >= Risk::Medium, out)?;
    }
    if !verdict.not_checked.is_empty() {
        writeln!(out, "  not checked: {}", verdict.not_checked.join("; "))?;
    }
    writeln!(out)
}

fn evidence(evidence: &Evidence, flagged: bool, out: &mut impl Write) -> io::Result<()> {
    let mut list = |title: String, rows: Vec<Vec<String>>| {
        if rows.is_empty() {
            return Ok(());
        }
        writeln!(out, "  {title}")?;
        aligned(&rows, "    ", &mut *out)
    };
    let flows = |flows: &[Flow]| {
        flows
            .iter()
            .take(EVIDENCE_LINES)
            .map(|flow| vec![flow.address.to_string(), ether(flow.wei), counted(flow.transfers, "transfer")])
            .collect()
    };
    if flagged {
        list(
            format!(
                "{} paid {} and did not get it back; the largest:",
                counted(evidence.victim_count, "account"),
                ether(evidence.victim_wei)
            ),
            flows(&evidence.victims),
        )?;
        list("the money went to:".into(), flows(&evidence.cash_outs))?;
    }
    let largest = evidence.largest_first();
    let rows = largest.iter().take(EVIDENCE_LINES).map(|transaction| {
        let place = transaction
            .hash
            .map_or_else(|| format!("{} to {}", transaction.from, transaction.to), |hash| hash.to_string());
        vec![moment(transaction.time), terminal_safe(&wording::amount(transaction)).into_owned(), place]
    });
    let by_rule = largest.first().is_some_and(|transaction| transaction.proof);
    list(if by_rule { "evidence:" } else { "largest transactions:" }.into(), rows.collect())
}

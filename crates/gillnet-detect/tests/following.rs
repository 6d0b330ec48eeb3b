//! A judge that follows blocks against a scan of the same transfers.

use std::collections::BTreeMap;

use gillnet_detect::Model;
use gillnet_detect::scan::{Basis, Category, Decision, Judge, Options, Risk, scan};
use gillnet_features::Monitor;
use gillnet_ledger::{Address, Chain, Claim, Coverage, Ledger, Transfer, U256, WEI_PER_ETH};
use gillnet_sim::Settings;

const START: u32 = 1_623_024_000;

fn address(number: u32) -> Address {
    Address::from_word((U256::from(number) * U256::from_limbs([0x9e37_79b9_7f4a_7c15; 4])).into())
}

fn every_account() -> Options {
    Options { all: true, ..Options::default() }
}

fn follower() -> Judge {
    Judge::new(Ledger::growing(Chain::Mainnet), &Model::built_in(), &every_account(), &Monitor::default()).unwrap()
}

#[track_caller]
fn assert_equals_a_scan(judge: &Judge, transfers: &[Transfer]) {
    let monitor = Monitor::default();
    let whole = scan(transfers.iter().cloned().collect(), &Model::built_in(), &every_account(), &monitor).unwrap();
    let (verdicts, tally) = judge.list(&monitor).unwrap();
    assert_eq!(tally, whole.tally);
    for (followed, scanned) in verdicts.iter().zip(&whole.verdicts) {
        assert_eq!(serde_json::json!(followed), serde_json::json!(scanned));
    }
}

/// Thirty strangers pay account 0 within hours, and it sweeps.
fn scam(first_nonce: u32) -> Vec<Transfer> {
    let amounts = [50, 100, 200, 73, 500, 50, 120, 300, 10, 48].map(|cents| cents * WEI_PER_ETH / 100);
    let payment =
        |at: u32| Transfer::payment(address(100 + at), address(0), amounts[at as usize % 10], START + at * at * 40);
    let sweep =
        Transfer::payment(address(0), address(1), 3 * amounts.iter().sum::<u128>() - 10u128.pow(15), START + 40_000);
    (0..30).map(payment).chain([Transfer { nonce: Some(first_nonce), ..sweep }]).collect()
}

/// Account 0 is paid by, or pays, someone new.
fn with_hub(at: u32) -> Transfer {
    let (from, to) = if at.is_multiple_of(2) { (at + 1, 0) } else { (0, at + 1) };
    Transfer::payment(address(from), address(to), u128::from(at % 17 + 1) * WEI_PER_ETH / 7, START + at * 300)
}

#[test]
fn blocks_and_reorganisations_end_in_the_verdicts_of_a_scan_and_every_change_is_reported() {
    let chain = |seed| gillnet_sim::Chain::new(Settings { accounts: 400, transfers: 3_000, seed }).unwrap();
    let (transfers, orphans): (Vec<Transfer>, Vec<Transfer>) = (chain(1).collect(), chain(2).collect());
    let blocks: Vec<&[Transfer]> = transfers.chunk_by(|a, b| a.time / 400_000 == b.time / 400_000).collect();
    let (mut judge, mut told) = (follower(), BTreeMap::new());
    for (block, orphans) in blocks.iter().zip(orphans.chunks(40).cycle()) {
        let mark = judge.ledger().mark();
        let orphans = orphans.iter().chain(*block).map(|orphan| Transfer { time: block[0].time, ..orphan.clone() });
        let mut changed = judge.extend(&orphans.collect::<Vec<_>>(), &[]);
        changed.extend(judge.rewind(mark));
        changed.extend(judge.extend(block, &[]));
        told.extend(changed.into_iter().map(|address| (address, judge.brief(address).risk)));
    }
    assert_equals_a_scan(&judge, &transfers);
    assert!(told.values().any(|&risk| risk == Risk::High));
    assert!(told.iter().all(|(&address, &risk)| judge.brief(address).risk == risk));
}

#[test]
fn within_a_day_only_a_new_account_gets_a_risk_and_the_rest_get_theirs_when_the_day_is_over() {
    for (first_nonce, at_first) in [(0, Risk::High), (7, Risk::Unknown)] {
        let (mut judge, mut transfers) = (follower(), scam(first_nonce));
        judge.extend(&transfers, &[]);
        assert_eq!(judge.brief(address(0)).risk, at_first);
        assert_equals_a_scan(&judge, &transfers);

        let (mark, later) = (judge.ledger().mark(), Transfer::payment(address(7), address(8), 1, START + 90_000));
        assert!(judge.extend(std::slice::from_ref(&later), &[]).contains(&address(0)));
        assert_eq!(judge.brief(address(0)).risk, Risk::High);
        transfers.push(later);
        assert_equals_a_scan(&judge, &transfers);
        judge.rewind(mark);
        assert_eq!(judge.brief(address(0)).risk, at_first);
    }
}

#[test]
fn a_service_whose_score_was_put_off_has_the_score_of_a_scan() {
    let (transfers, mut judge): (Vec<Transfer>, _) = ((0..2_400).map(with_hub).collect(), follower());
    judge.extend(&transfers[..1_900], &[]);
    let mark = judge.ledger().mark();
    transfers[1_900..].chunks(100).for_each(|block| drop(judge.extend(block, &[])));
    assert_eq!(judge.brief(address(0)).basis, Some(Basis::Scale));
    assert_equals_a_scan(&judge, &transfers);
    judge.rewind(mark);
    assert_equals_a_scan(&judge, &transfers[..1_900]);
}

#[test]
fn a_hub_with_more_payments_than_the_model_reads_has_the_score_of_a_scan_after_every_block() {
    let paid = |at: u32| {
        let wei = u128::from(at * at % 5) * WEI_PER_ETH / 7;
        Transfer::payment(address(1 + at % 90), address(0), wei, START + at / 70 * 5_000)
    };
    let (transfers, mut judge): (Vec<Transfer>, _) = ((0..2_800).map(paid).collect(), follower());
    for (block, end) in transfers.chunks(350).zip((350..).step_by(350)) {
        if end == 2_100 {
            let mark = judge.ledger().mark();
            judge.extend(&transfers[end - 350..], &[]);
            judge.rewind(mark);
        }
        judge.extend(block, &[]);
        assert_equals_a_scan(&judge, &transfers[..end]);
    }
}

#[test]
fn a_decision_outranks_the_model_reaches_the_payers_and_can_be_undone() {
    let mut judge = follower();
    judge.extend(&scam(0), &[]);
    for (decision, risk, basis, payer) in [
        (Some(Decision::Dismissed), Risk::Low, Basis::Analyst, None),
        (Some(Decision::Confirmed), Risk::High, Basis::Analyst, Some(Category::Victim)),
        (None, Risk::High, Basis::Model, Some(Category::Victim)),
    ] {
        judge.decide(address(0), decision);
        let verdict = judge.verdict(address(0)).unwrap();
        assert_eq!((verdict.risk, verdict.basis), (risk, Some(basis)));
        assert_eq!(judge.verdict(address(100)).unwrap().category, payer);
    }
}

#[test]
fn a_service_whose_rows_are_cut_off_is_not_cleared() {
    let ledger: Ledger = (0..2_400).map(with_hub).collect();
    let claims = vec![Claim::shown(Coverage::CutOff); ledger.addresses().len()];
    let judge = Judge::new(ledger.with_claims(claims), &Model::built_in(), &every_account(), &Monitor::default());
    let verdict = judge.unwrap().verdict(address(0)).unwrap();
    assert_eq!((verdict.risk, verdict.category), (Risk::Unknown, Some(Category::Service)));
    assert!(verdict.reasons.iter().any(|reason| reason.contains("stop at a cap")), "{:?}", verdict.reasons);
}

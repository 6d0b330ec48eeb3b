//! The rules on real histories, real lookalikes and real receipts in `../shared`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use gillnet_detect::scan::rules::{Finding, Imitation, Role, Rule, Rules, Settings};
use gillnet_io::{ReadOptions, read_addresses, read_list, read_token_list};
use gillnet_ledger::{Address, Kind, Label, Ledger, Token, Transfer, U256, WEI_PER_ETH};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::support::{SHARED, Scratch};

fn shared(name: &str) -> PathBuf {
    format!("{SHARED}/{name}").into()
}

static TXLIST: LazyLock<Ledger> = LazyLock::new(|| {
    let files = ["transactions", "token-transfers"].map(|name| shared(&format!("data/txlist/{name}.parquet")));
    gillnet_io::read(&files, &ReadOptions::default()).unwrap().ledger
});

fn charges(mut ledger: Ledger, settings: &Settings) -> Vec<Finding> {
    let mut rules = Rules::new(settings);
    rules.advance(&mut ledger).iter().filter(|finding| finding.role >= Role::Suspected).cloned().collect()
}

const WAYS: [&str; 6] =
    ["zero-value token", "zero-value ETH", "dust ETH", "dust token", "disguised token", "namesake token"];

fn bait(way: &str, Imitation { lookalike, victim, .. }: Imitation, time: u32) -> Transfer {
    let (usdt, fake) = ("0xdac17f958d2ee523a2206206994597c13d831ec7".parse().unwrap(), Address::repeat_byte(0xfa));
    let log = |from, to, units: u64, contract, symbol: &str| Transfer {
        kind: Kind::Token,
        amount: U256::from(units),
        token: Some(Arc::new(Token { contract: Some(contract), symbol: symbol.into(), decimals: Some(6), nft: false })),
        ..Transfer::payment(from, to, 0, time)
    };
    match way {
        "zero-value token" => log(victim, lookalike, 0, usdt, "USDT"),
        "zero-value ETH" => Transfer::payment(lookalike, victim, 0, time),
        "dust ETH" => Transfer::payment(lookalike, victim, WEI_PER_ETH / 10_000, time),
        "dust token" => log(lookalike, victim, 20_000, usdt, "USDT"),
        "disguised token" => log(victim, lookalike, 5_000_000_000, fake, "UЅDТ"),
        _ => log(victim, lookalike, 5_000_000_000, fake, "USDT"),
    }
}

/// The owner's history as the victim's, where a party that it paid, or that paid it 0.01 ETH, is the imitated address.
/// Also gives a time after that dealing.
fn recast(owner: Address, pair: Imitation, random: &mut Xoshiro256PlusPlus) -> Option<(Vec<Transfer>, u32)> {
    let mut rows: Vec<Transfer> =
        TXLIST.history(TXLIST.account(owner)?).iter().map(|&row| TXLIST.transfer(row)).collect();
    let dealing = |row: &Transfer| {
        let (other, least) = if row.from == Some(owner) { (row.to?, 1) } else { (row.from?, WEI_PER_ETH / 100) };
        let counts = !row.failed && row.amount >= U256::from(least) && (row.token.is_none() || row.from == Some(owner));
        (counts && other != owner && !other.is_zero()).then_some((other, row.time))
    };
    let &(party, time) = rows.iter().filter_map(dealing).collect::<Vec<_>>().choose(random)?;
    for end in rows.iter_mut().flat_map(|row| [&mut row.from, &mut row.to, &mut row.sender]).flatten() {
        *end = [(owner, pair.victim), (party, pair.imitated)]
            .iter()
            .find(|name| name.0 == *end)
            .map_or(*end, |name| name.1);
    }
    let later = time + random.random_range(1..30 * 86_400);
    Some((rows, later))
}

fn strip(row: &mut Transfer) {
    (row.block, row.index, row.sender) = (None, None, None);
    row.token = row.token.as_ref().map(|token| Arc::new(Token { decimals: None, ..Token::clone(token) }));
}

/// The thresholds were chosen on the even rows of the pairs alone.
#[test]
#[ignore = "needs ../shared"]
fn real_lookalikes_are_found_in_real_histories() {
    let mut file = csv::Reader::from_path(shared("data/poisoning/lookalikes.csv")).unwrap();
    let pair = |[victim, lookalike, imitated]: [String; 3]| {
        let [victim, lookalike, imitated] = [victim, lookalike, imitated].map(|text| text.parse().unwrap());
        Imitation { lookalike, imitated, victim }
    };
    let pairs: Vec<Imitation> = file.deserialize().map(|row| pair(row.unwrap())).collect();
    let mut owners = read_addresses(&shared("data/txlist/labels.csv")).unwrap();
    owners.sort_by_key(|&owner| TXLIST.account(owner).map_or(0, |account| TXLIST.history(account).len()));
    let settings = Settings::default();

    for (histories, owners) in [("any history", &owners[..]), ("the 200 longest", &owners[owners.len() - 200..])] {
        let is_found = |(at, &pair): (usize, &Imitation)| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(at as u64);
            let (mut rows, time) =
                std::iter::repeat(()).find_map(|()| recast(*owners.choose(&mut random)?, pair, &mut random)).unwrap();
            rows.insert(rows.partition_point(|row| row.time <= time), bait(WAYS[at / 2 % WAYS.len()], pair, time));
            if at / 12 % 2 == 1 {
                rows.iter_mut().for_each(strip);
            }
            let found = charges(Ledger::from_iter(rows), &settings);
            assert!(found.iter().all(|finding| ![pair.victim, pair.imitated].contains(&finding.subject)), "{found:?}");
            found.iter().any(|finding| finding.subject == pair.lookalike && finding.imitation == Some(pair))
        };
        let found: Vec<bool> = pairs.par_iter().enumerate().map(is_found).collect();
        for (half, start) in [("even", 0), ("odd", 1)] {
            let (hits, all) = (found.iter().skip(start).step_by(2).filter(|&&hit| hit).count(), pairs.len() / 2);
            println!("{histories}, {half} rows: {hits} of {all}");
            assert!(hits * 100 >= all * 98, "{histories}, {half} rows: {hits} of {all}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn hardly_a_benign_account_and_no_service_or_listed_token_is_charged() {
    let benign = read_list(&shared("data/txlist/labels.csv"), Label::Benign).unwrap().addresses;
    let lists = [
        "etherscan-labels/exchange.csv",
        "etherscan-labels/bridge.csv",
        "etherscan-labels/dex.csv",
        "uniswap/mainnet.json",
    ];
    let honest: Vec<Address> =
        lists.iter().flat_map(|name| read_addresses(&shared(&format!("labels/{name}"))).unwrap()).collect();
    let mut with_list = Settings::default();
    for (chain, token) in read_token_list(&shared("labels/uniswap/mainnet.json")).unwrap().tokens {
        Arc::make_mut(&mut with_list.tokens).add(chain, &token);
    }
    for settings in [Settings::default(), with_list] {
        let found = charges(TXLIST.clone(), &settings);
        let charged: BTreeSet<_> = found.iter().map(|finding| (finding.subject, &finding.reason)).collect();
        charged.iter().for_each(|(subject, reason)| println!("{subject:#x}: {reason}"));
        let among =
            |list: &[Address]| list.iter().filter(|&&address| charged.iter().any(|charge| charge.0 == address)).count();
        println!("{} of {} benign accounts", among(&benign), benign.len());
        assert!(among(&benign) * 1_000 < benign.len() && among(&honest) == 0);
        assert!(found.iter().any(|finding| finding.rule == Rule::CounterfeitToken));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_histories_of_2025_hold_real_poisoning_and_no_imitated_address_is_charged() {
    let ledger =
        gillnet_io::read(&[shared("data/recent/transactions.csv.zst")], &ReadOptions::default()).unwrap().ledger;
    let imitations: Vec<Imitation> =
        charges(ledger, &Settings::default()).iter().filter_map(|found| found.imitation).collect();
    let lookalikes: BTreeSet<Address> = imitations.iter().map(|of| of.lookalike).collect();
    println!("{} lookalikes in the histories of 2025", lookalikes.len());
    assert!(lookalikes.len() > 150 && imitations.iter().all(|of| !lookalikes.contains(&of.imitated)));
}

#[test]
#[ignore = "needs ../shared"]
fn of_the_real_receipts_only_the_batch_in_block_18000000_is_reported() {
    let scan = |block: u32| {
        let files = format!("@/formats/jsonrpc/with-receipts/{block}-");
        Scratch::new().table(&format!("scan {files}block.json {files}receipts.json"))
    };
    for block in [1_000_000, 4_369_999, 18_500_000] {
        assert_eq!(scan(block).values().filter(|verdict| verdict["basis"] == "rule").count(), 0);
    }
    let receipts = std::fs::read(shared("formats/jsonrpc/with-receipts/18000000-receipts.json")).unwrap();
    let receipts: Vec<serde_json::Value> = serde_json::from_slice(&receipts).unwrap();
    let batch = receipts
        .iter()
        .find(|receipt| receipt["transactionHash"].as_str().unwrap().starts_with("0x6742cd57e6"))
        .unwrap();
    let logs = batch["logs"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|log| log["topics"][0].as_str().unwrap().starts_with("0xddf252ad"));
    let recipients = logs.map(|log| format!("0x{}", &log["topics"][2].as_str().unwrap()[26..]));
    let suspects: BTreeSet<String> = recipients.chain([batch["from"].as_str().unwrap().into()]).collect();
    let listed = scan(18_000_000);
    assert_eq!((suspects.len(), &suspects), (50, &listed.keys().cloned().collect()));
    assert!(listed.values().all(|verdict| verdict["category"] == "poisoning"));
}

#[test]
#[ignore = "needs ../shared"]
fn of_the_suspect_tokens_the_disguised_ones_are_counterfeit() {
    let mut file = csv::Reader::from_path(shared("data/poisoning/suspect-tokens.csv")).unwrap();
    let mut disguised = 0;
    for [contract, _, symbol] in file.deserialize::<[String; 3]>().map(Result::unwrap) {
        let token = Token { contract: contract.parse().ok(), symbol: symbol.clone(), ..Token::default() };
        let payment = Transfer::payment(Address::repeat_byte(1), Address::repeat_byte(2), 5, 0);
        let ledger = Ledger::from_iter([Transfer { kind: Kind::Token, token: Some(token.into()), ..payment }]);
        let found = charges(ledger, &Settings::default()).len();
        assert_eq!(found, usize::from(!symbol.is_ascii()), "{symbol:?}");
        disguised += found;
    }
    assert!(disguised > 10);
}

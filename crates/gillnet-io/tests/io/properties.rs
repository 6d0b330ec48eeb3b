//! Seeded properties of amounts, times and round trips.

use std::sync::Arc;

use gillnet_io::{LedgerFormat, parse_time, write_ledger};
use gillnet_ledger::{Address, Chain, Claim, Coverage, Kind, Ledger, Token, Transfer, TxHash, U256};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{collection, option};

use crate::support::{ETH, Folder, transfers};

fn grouped(number: u128, separator: &str) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(separator)
}

pub(crate) fn rewritten(ledger: &Ledger, format: LedgerFormat) -> Ledger {
    let mut bytes = Vec::new();
    write_ledger(ledger, format, &mut bytes).unwrap();
    Folder::of(&[]).bytes("ledger", &bytes).ledger()
}

prop_compose! {
    fn token()(contract in option::of(0..4u8), symbol in "(?s)[='\"\n\r,; @ETH]{0,4}|.{0,9}|null", decimals in option::of(0..30u8), nft: bool) -> Token {
        Token { contract: contract.map(Address::repeat_byte), symbol, decimals, nft }
    }
}

prop_compose! {
    fn transfer()(
        kind in prop_oneof![Just(Kind::Transaction), Just(Kind::Internal), Just(Kind::Token)],
        ends in [option::of(0..6u8), option::of(0..6u8), option::of(1..6u8)],
        (wei, amount, token) in (0..ETH * 100_000, any::<[u8; 32]>(), token()),
        (time, failed, creation) in (0..5u32, any::<bool>(), any::<bool>()),
        (hash, position) in (option::of(any::<[u8; 32]>()), option::of(0..1u64 << 63)),
        counts in proptest::array::uniform6(option::of(0..u32::MAX)),
    ) -> Transfer {
        let ([from, to, sender], is_token) = (ends.map(|end| end.map(Address::repeat_byte)), kind == Kind::Token);
        let [block, index, nonce, gas, gas_used, gas_price] = counts;
        Transfer {
            kind, from, to, sender, time, failed, creation, position, block, index, nonce, gas, gas_used,
            amount: if is_token { U256::from_be_bytes(amount) } else { U256::from(wei) },
            hash: hash.map(TxHash::new),
            gas_price: gas_price.map(u64::from),
            token: is_token.then(|| Arc::new(token)),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn an_amount_is_exact_in_every_spelling(digits in 1..ETH * 100_000_000, shorter in 0..26u32, rounder in 0..26u32) {
        let wei = (digits / 10u128.pow(shorter) / 10u128.pow(rounder) * 10u128.pow(rounder)).max(1);
        let (whole, fraction, text) = (wei / ETH, wei % ETH, wei.to_string());
        for (unit, spelling) in [
            ("wei", text.clone()),
            ("wei", format!("{wei:#x}")),
            ("wei", format!("{}.{}0E+{}", &text[..1], &text[1..], text.len() - 1)),
            ("wei", grouped(wei, " ")),
            ("eth", format!("{wei}e-18")),
            ("eth", format!("{whole}.{fraction:018}")),
            ("eth", format!("{whole}.{fraction:018}4")),
            ("eth", format!("{}.{fraction:018} ETH", grouped(whole, ","))),
            ("eth", format!("{},{fraction:018}", grouped(whole, "."))),
        ] {
            let ledger = Folder::of(&[&format!("from;to;time;value_{unit}\n@a;@b;$T;{spelling}")]).ledger();
            prop_assert_eq!(ledger.columns().wei[0], wei, "{}", spelling);
        }
    }

    #[test]
    fn a_time_is_the_same_in_every_spelling(time in 1_438_269_973..4_000_000_000u32, quarters in -48..56i32) {
        let instant = jiff::Timestamp::from_second(time.into()).unwrap();
        let local = jiff::Timestamp::from_second(i64::from(time) + i64::from(quarters) * 900).unwrap();
        let offset = format!("{}{:02}:{:02}", if quarters < 0 { '-' } else { '+' }, quarters.abs() / 4, quarters.abs() % 4 * 15);
        let zoned = ["%FT%T", "%F %T ", "%a, %d %b %Y %T "].map(|format| format!("{}{offset}", local.strftime(format)));
        let utc = ["%s", "%s123", "%F %T.5 UTC", "%Y/%m/%d %T", "%B %-d, %Y %-I:%M:%S %p"].map(|format| instant.strftime(format).to_string());
        for spelling in zoned.iter().chain(&utc) {
            prop_assert_eq!(parse_time(spelling).ok(), Some(time), "{}", spelling);
        }
    }

    #[test]
    fn a_ledger_reads_back_equal(mut rows in collection::vec(transfer(), 1..12), claims in any::<[(u8, bool); 6]>(), id in option::of(2..9u64)) {
        let ledger = Ledger::from_iter(rows.clone());
        let levels = [Coverage::Glimpse, Coverage::CutOff, Coverage::Window, Coverage::Whole];
        let claims = claims.map(|(level, shown)| Claim { coverage: levels[usize::from(level) % 4], shown });
        let claims = claims[..ledger.addresses().len()].to_vec();
        let ledger = ledger.with_claims(claims).with_chain(Chain::Other(id));
        let [csv, parquet] = [LedgerFormat::Csv, LedgerFormat::Parquet].map(|format| rewritten(&ledger, format));
        prop_assert_eq!(&csv, &parquet);
        let mut read = transfers(&csv);
        [&mut rows, &mut read].into_iter().for_each(|rows| rows.sort_by_key(|row| format!("{row:?}")));
        prop_assert_eq!(read, rows);
        let claims = |ledger: &Ledger| ledger.accounts().map(|account| ledger.claim(account)).collect::<Vec<_>>();
        prop_assert_eq!((csv.chain(), claims(&csv)), (ledger.chain(), claims(&ledger)));
    }
}

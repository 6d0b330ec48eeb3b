//! What must not move a covered account's score.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{DAY, Pay, START, Scratch, address, csv, pay};

const ACCOUNTS: u32 = 40;

/// Few distinct times, amounts and parties, so that ties abound. The last account has more than the model reads.
fn histories(random: &mut Xoshiro256PlusPlus) -> Vec<Pay> {
    let mut transfers = Vec::new();
    for account in 0..ACCOUNTS {
        let (count, moments) = if account == ACCOUNTS - 1 { (1_500, 4) } else { (random.random_range(3..60), 12) };
        for _ in 0..count {
            let (other, time) =
                (100 + random.random_range(0..count / 2 + 1), START + random.random_range(0..moments) * 50_000);
            let eth = *[0.5, 1.0, 0.123_456_789].choose(random).unwrap();
            transfers.push(if random.random_bool(0.7) {
                pay(other, account, eth, time)
            } else {
                pay(account, other, eth, time)
            });
        }
    }
    transfers
}

/// The features and the score of each account, which `name` renames.
fn readings(scratch: &Scratch, input: &str, name: impl Fn(u32) -> u32) -> Vec<(Vec<String>, String)> {
    scratch.write("accounts.txt", (0..ACCOUNTS).map(|account| address(name(account)) + "\n").collect::<String>());
    let (features, verdicts) = (
        scratch.table(&format!("features {input} --set history --accounts accounts.txt")),
        scratch.table(&format!("scan {input} --accounts accounts.txt")),
    );
    let reading = |account| {
        let values = features.get(&account).into_iter().flatten().filter(|(column, _)| *column != "address");
        (values.map(|(column, value)| format!("{column}={value}")).collect(), verdicts[&account]["score"].clone())
    };
    (0..ACCOUNTS).map(name).map(address).map(reading).collect()
}

#[test]
fn order_format_strangers_names_and_whole_weeks_change_nothing() {
    for seed in 0..3 {
        let (scratch, mut random) = (Scratch::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut transfers = histories(&mut random);
        let of = |transfers: &[Pay], name: fn(u32) -> u32| {
            scratch.write("rows.csv", csv(transfers));
            readings(&scratch, "rows.csv", name)
        };
        let expected = of(&transfers, |account| account);
        assert!(expected.iter().all(|(features, score)| features.len() > 100 && !score.is_empty()));

        scratch.ok("convert rows.csv -o rows.parquet");
        assert_eq!(readings(&scratch, "rows.parquet", |account| account), expected, "Parquet");
        let plain =
            transfers.iter().map(|row| format!("{};{};{};{}\n", row.time, row.eth, address(row.to), address(row.from)));
        scratch.write("plain.csv", format!("time;amount (ETH);recipient;sender\n{}", plain.collect::<String>()));
        assert_eq!(readings(&scratch, "plain.csv", |account| account), expected, "another layout");

        transfers.shuffle(&mut random);
        assert_eq!(of(&transfers, |account| account), expected, "row order");
        let strangers = (0..500).map(|row| pay(100 + row % 37, 150 + row % 11, 3.0, START + row * 999));
        assert_eq!(
            of(&transfers.iter().copied().chain(strangers).collect::<Vec<_>>(), |account| account),
            expected,
            "other accounts' rows"
        );
        let rename = |account: u32| account.wrapping_mul(2_654_435_761);
        assert_eq!(
            of(
                &transfers
                    .iter()
                    .map(|&row| Pay { from: rename(row.from), to: rename(row.to), ..row })
                    .collect::<Vec<_>>(),
                rename
            ),
            expected,
            "names"
        );
        let later: Vec<Pay> = transfers.iter().map(|&row| Pay { time: row.time + 211 * 7 * DAY, ..row }).collect();
        assert_eq!(of(&later, |account| account), expected, "a shift by whole weeks");
    }
}

#[test]
fn a_gap_in_nonces_after_the_window_is_not_seen() {
    let scratch = Scratch::new();
    let row = |(from, to, nonce, day): (u32, u32, u32, u32)| {
        format!("{},{},1.5,{},{nonce}\n", address(from), address(to), START + day * DAY)
    };
    let rows = [(1, 2, 0, 0), (1, 3, 1, 1), (4, 5, 0, 2), (1, 2, 2, 3), (1, 3, 9, 9)].map(row);
    scratch.write("whole.csv", format!("from,to,value_eth,timestamp,nonce\n{}", rows.concat()));
    scratch.write("cut.csv", format!("from,to,value_eth,timestamp,nonce\n{}", rows[..4].concat()));
    let windowed = scratch.table(&format!("scan whole.csv --all --as-of {}", START + 4 * DAY));
    assert_eq!(windowed, scratch.table("scan cut.csv --all"));
    assert!(
        !windowed[&address(1)]["score"].is_empty()
            && scratch.table("scan whole.csv --all")[&address(1)]["score"].is_empty()
    );
}

#[test]
fn a_window_equals_a_file_cut_to_it() {
    let (scratch, transfers) = (Scratch::new(), histories(&mut Xoshiro256PlusPlus::seed_from_u64(9)));
    let (since, as_of) = (START + 50_000, START + 350_000);
    let whole = csv(&transfers);
    scratch.write("whole.csv", &whole);
    for (flags, from) in [(format!("--as-of {as_of}"), 0), (format!("--since {since} --as-of {as_of}"), since)] {
        let inside = whole.lines().skip(1).zip(&transfers).filter(|(_, row)| (from..=as_of).contains(&row.time));
        scratch
            .write("cut.csv", whole.lines().take(1).chain(inside.map(|(line, _)| line)).collect::<Vec<_>>().join("\n"));
        let windowed = scratch.table(&format!("scan whole.csv --all {flags}"));
        assert_eq!(windowed, scratch.table("scan cut.csv --all"));
        assert_ne!(windowed, scratch.table("scan whole.csv --all"));
    }
}

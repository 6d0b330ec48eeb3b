use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub(crate) const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
/// A Monday in June 2021.
pub(crate) const START: u32 = 1_623_024_000;
pub(crate) const HOUR: u32 = 3_600;
pub(crate) const DAY: u32 = 86_400;

pub(crate) type Record = BTreeMap<String, String>;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a small simulated chain in `chain/`.
    pub(crate) fn simulated() -> Self {
        let scratch = Self::new();
        scratch.ok("simulate --accounts 600 --transfers 5000 --seed 3 -o chain");
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Words are split at spaces, and `@/` stands for the shared folder.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gillnet"));
        command.args(line.split(' ').map(|word| word.replace("@/", &format!("{SHARED}/")))).current_dir(self.0.path());
        command.env_remove("ETHERSCAN_API_KEY").env_remove("ETH_RPC_URL").env_remove("GILLNET_WEBHOOK");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "gillnet {line}\n{}", ran.stderr);
        ran
    }

    /// The error message.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "gillnet {line}\n{}", ran.stderr);
        ran.stderr
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{line} --format json")).stdout).unwrap()
    }

    /// CSV output by its `address` column.
    #[track_caller]
    pub(crate) fn table(&self, line: &str) -> BTreeMap<String, Record> {
        by_address(&self.ok(&format!("{line} --format csv")).stdout)
    }
}

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// Polls until `found` gives something, for up to three minutes.
#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "waited too long for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn by_address(csv: &str) -> BTreeMap<String, Record> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize::<Record>()
        .map(Result::unwrap)
        .map(|record| (record["address"].clone(), record))
        .collect()
}

pub(crate) fn address(number: u32) -> String {
    format!("0x{:040x}", u128::from(number) * 0x9e37_79b9_7f4a_7c15_f39c_c060 + 0xabc)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pay {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) eth: f64,
    pub(crate) time: u32,
}

pub(crate) fn pay(from: u32, to: u32, eth: f64, time: u32) -> Pay {
    Pay { from, to, eth, time }
}

/// The project's own layout, with hashes that follow the row number.
pub(crate) fn csv(transfers: &[Pay]) -> String {
    transfers.iter().zip(1..).fold(
        "hash,block,timestamp,from,to,value\n".into(),
        |mut text, (transfer, row): (_, u32)| {
            let wei = (transfer.eth * 1e9).round() as u128 * 1_000_000_000;
            writeln!(text, "0x{row:064x},,{},{},{},{wei}", transfer.time, address(transfer.from), address(transfer.to))
                .unwrap();
            text
        },
    )
}

/// A giveaway scam: 30 strangers, numbered from `account + 100`, pay within two days, and it sweeps to `account + 1`.
pub(crate) fn phisher(account: u32) -> Vec<Pay> {
    let amounts = [0.5, 1.0, 2.0, 0.73, 5.0, 0.5, 1.2, 3.0, 0.1, 0.4862];
    let (mut transfers, mut balance) = (Vec::new(), 0.0);
    for victim in 0..30 {
        let (eth, time) = (amounts[victim as usize % 10], START + victim * victim * 190 + victim * 400);
        transfers.push(pay(account + 100 + victim, account, eth, time));
        balance += eth;
        if victim % 15 == 14 {
            transfers.push(pay(account, account + 1, std::mem::take(&mut balance) - 0.001, time + 4 * HOUR));
        }
    }
    transfers
}

/// A miner: `account + 1` pays it about the same each week for a year, and it sells to `account + 2` now and then.
pub(crate) fn miner(account: u32, start: u32) -> Vec<Pay> {
    let week = |week: u32| {
        let time = start + week * 7 * DAY + week * week % 11 * HOUR;
        let sale = (week % 5 == 4).then(|| pay(account, account + 2, 4.9, time + DAY));
        std::iter::once(pay(account + 1, account, 1.0 + f64::from(week * 7919 % 1000) * 1.013e-5, time)).chain(sale)
    };
    (0..52).flat_map(week).collect()
}

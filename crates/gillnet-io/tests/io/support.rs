//! Scratch files, with short names for addresses and hashes.

use std::fs;
use std::path::PathBuf;

use gillnet_io::{Inspection, ReadOptions, inspect, read};
use gillnet_ledger::{Address, Kind, Ledger, Transfer};
use tempfile::TempDir;

pub(crate) const ETH: u128 = 1_000_000_000_000_000_000;
/// The time of mainnet's block 18,000,000: 2023-08-26 16:21:35 UTC.
pub(crate) const T: u32 = 1_693_066_895;

/// `@a` is 0xaa…a1, and so on to `@f`.
pub(crate) fn address(name: char) -> Address {
    expand(&format!("@{name}")).parse().unwrap()
}

/// Spells out `@a` to `@f` as addresses, `#1` to `#9` as hashes, `$B` as block 18,000,000 and `$T` as its time.
pub(crate) fn expand(text: &str) -> String {
    let text = text.replace("$B", "18000000").replace("$T", &T.to_string());
    let text =
        ('a'..='f').fold(text, |text, c| text.replace(&format!("@{c}"), &format!("0x{}1", c.to_string().repeat(39))));
    ('1'..='9').fold(text, |text, c| text.replace(&format!("#{c}"), &format!("0x{}", c.to_string().repeat(64))))
}

pub(crate) struct Folder {
    pub(crate) dir: TempDir,
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) options: ReadOptions,
}

impl Folder {
    /// Files named by their order.
    pub(crate) fn of(texts: &[&str]) -> Self {
        let empty = Self { dir: TempDir::new().unwrap(), paths: Vec::new(), options: ReadOptions::default() };
        texts.iter().enumerate().fold(empty, |folder, (number, text)| folder.text(&format!("{number}.csv"), text))
    }

    pub(crate) fn text(self, name: &str, text: &str) -> Self {
        self.bytes(name, expand(text).as_bytes())
    }

    pub(crate) fn bytes(mut self, name: &str, bytes: &[u8]) -> Self {
        let path = self.dir.path().join(expand(name));
        fs::write(&path, bytes).unwrap();
        self.paths.push(path);
        self
    }

    /// Passes the folder in place of its files.
    pub(crate) fn whole(mut self) -> Self {
        self.paths = vec![self.dir.path().to_owned()];
        self
    }

    pub(crate) fn with(mut self, set: impl FnOnce(&mut ReadOptions)) -> Self {
        set(&mut self.options);
        self
    }

    pub(crate) fn ledger(&self) -> Ledger {
        read(&self.paths, &self.options).unwrap_or_else(|error| panic!("{error}")).ledger
    }

    pub(crate) fn inspect(&self) -> Inspection {
        inspect(&self.paths, &self.options).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn error(&self) -> String {
        let error = read(&self.paths, &self.options).map(|loaded| summary(&loaded.ledger)).unwrap_err();
        error.to_string().replace(&format!("{}/", self.dir.path().display()), "")
    }

    pub(crate) fn summary(&self) -> String {
        summary(&self.ledger())
    }
}

pub(crate) fn transfers(ledger: &Ledger) -> Vec<Transfer> {
    (0..ledger.len() as u32).map(|row| ledger.transfer(row)).collect()
}

/// Each transfer as `KIND FROM>TO AMOUNT`, then `failed`, and its time from `$T` unless that is zero; sorted.
pub(crate) fn summary(ledger: &Ledger) -> String {
    let name = |end: Option<Address>| end.map_or('-', |end| format!("{end:x}").chars().next().unwrap());
    let describe = |transfer: Transfer| {
        let kind = match (transfer.kind, &transfer.token) {
            (_, Some(token)) if token.nft => "nft",
            (Kind::Token, _) => "token",
            (Kind::Internal, _) => "call",
            (Kind::Transaction, _) => "tx",
        };
        let failed = if transfer.failed { " failed" } else { "" };
        let late =
            if transfer.time == T { String::new() } else { format!(" {:+}s", i64::from(transfer.time) - i64::from(T)) };
        let amount = transfer.amount.to_string();
        let amount = amount.strip_suffix("000000000000000").map_or(amount.clone(), |milli| format!("{milli}m"));
        format!("{kind} {}>{} {amount}{failed}{late}", name(transfer.from), name(transfer.to))
    };
    let mut rows: Vec<String> = transfers(ledger).into_iter().map(describe).collect();
    rows.sort();
    rows.join("; ")
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(&expand(part))), "{text:?} lacks one of {parts:?}");
}

//! An inspection for people.

use std::fmt;

use gillnet_ledger::{Time, WEI_PER_ETH, Wei};

use super::{Inspection, Recognised};
use crate::text::{count, quoted, some_of, terminal_safe};

const MOST_GROUPS: usize = 12;

fn date(time: Time) -> String {
    jiff::Timestamp::from_second(time.into()).map_or(time.to_string(), |time| time.strftime("%F %T").to_string())
}

fn ether(wei: Wei) -> String {
    format!("{}.{:018}", wei / WEI_PER_ETH, wei % WEI_PER_ETH).trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line =
            |label: &str, text: String| if text.is_empty() { Ok(()) } else { writeln!(f, "{label:<11}{text}") };
        for group in self.recognised.iter().take(MOST_GROUPS) {
            line("Read", group.to_string())?;
            let columns = group.columns.iter().map(|(role, name)| format!("{role}={}", quoted(name)));
            line("", format!("  {}", columns.collect::<Vec<_>>().join(" ")))?;
        }
        if self.recognised.len() > MOST_GROUPS {
            line("Read", count(self.recognised.len() - MOST_GROUPS, "more layout"))?;
        }
        line("Rows", self.rows.to_string())?;
        let counts = &self.transfers;
        line(
            "Transfers",
            format!(
                "{} top-level, {} internal, {} of tokens; {} failed",
                counts.transactions, counts.internal, counts.tokens, counts.failed
            ),
        )?;
        line("Approvals", if self.approvals > 0 { self.approvals.to_string() } else { String::new() })?;
        line("Accounts", self.accounts.to_string())?;
        line(
            "Time",
            self.first
                .zip(self.last)
                .map_or(String::new(), |(first, last)| format!("{} to {} UTC", date(first), date(last))),
        )?;
        line("ETH moved", self.wei.as_ref().and_then(|wei| wei.parse().ok()).map_or(String::new(), ether))?;
        line("Export of", some_of(self.owners.iter().map(|owner| owner.to_checksum(None)), 3))?;
        let chain = match self.chain_id {
            _ if self.mainnet => "Ethereum mainnet".to_owned(),
            Some(id) => format!("chain {id}, not mainnet"),
            None => "not Ethereum mainnet".to_owned(),
        };
        line("Chain", chain)?;
        self.notes.iter().try_for_each(|note| line("Note", note.clone()))
    }
}

impl fmt::Display for Recognised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", terminal_safe(&self.first_file))?;
        if self.files > 1 {
            write!(f, " and {}", count(self.files - 1, "more file"))?;
        }
        write!(f, ": {} of {} ({}, {})", count(self.rows, "row"), self.content, self.layout, self.format)?;
        match (&self.coin, self.unit.zip(self.unit_from)) {
            (Some(coin), _) => write!(f, ", in {}", quoted(coin)),
            (None, Some((unit, from))) => write!(f, ", in {unit} by {from}"),
            (None, None) => Ok(()),
        }
    }
}

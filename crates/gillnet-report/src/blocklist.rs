//! Accounts to block, as plain addresses or as a GraphSense TagPack.

use std::io::{self, Write};

use gillnet_detect::scan::{Basis, Category, Verdict};
use serde_json::json;

pub fn plain<'a>(blocked: impl IntoIterator<Item = &'a Verdict>, mut out: impl Write) -> io::Result<()> {
    blocked.into_iter().try_for_each(|verdict| writeln!(out, "{:#x}", verdict.address))
}

/// Each tag is written as JSON, which is also YAML, so that no text can change the document's structure.
pub fn tagpack<'a>(blocked: impl IntoIterator<Item = &'a Verdict>, mut out: impl Write) -> io::Result<()> {
    let mut blocked = blocked.into_iter().peekable();
    writeln!(out, "title: Phishing accounts found by Gillnet\ncreator: Gillnet {}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "lastmod: {}\ncurrency: ETH\nabuse: phishing", jiff::Timestamp::now().strftime("%Y-%m-%d"))?;
    writeln!(out, "tags:{}", if blocked.peek().is_none() { " []" } else { "" })?;
    blocked.try_for_each(|verdict| {
        let (label, source, confidence) = match verdict.basis {
            Some(Basis::Model) => ("Suspected phishing", format!("Gillnet model {}", verdict.model), "heuristic"),
            Some(Basis::Rule) => {
                let label = match verdict.category {
                    Some(Category::Drainer) => "Drainer",
                    Some(Category::CounterfeitToken) => "Counterfeit token",
                    _ => "Address poisoning",
                };
                (label, "Gillnet's rules".into(), "heuristic")
            }
            Some(Basis::Analyst) => ("Confirmed phishing", "An analyst's review".into(), "unknown"),
            _ => ("Known phishing", "The user's list of known phishers".into(), "unknown"),
        };
        let context = json!({"risk": verdict.risk, "score": verdict.score, "reasons": verdict.reasons}).to_string();
        let address = format!("{:#x}", verdict.address);
        writeln!(
            out,
            "  - {}",
            json!({"address": address, "label": label, "source": source, "confidence": confidence, "context": context})
        )
    })
}

//! What the user should be told of the input, in a few lines however many files it has.

use gillnet_ledger::AccountId;

use crate::Error;
use crate::assemble::{Assembled, File};
use crate::decode::Skip;
use crate::text::{count, some_of, terminal_safe};

const MOST_NAMED: usize = 3;

pub(crate) fn notes(files: &[File], assembled: &Assembled, passed_over: &[Error]) -> Vec<String> {
    let mut notes: Vec<String> =
        passed_over.iter().take(MOST_NAMED).map(|why| format!("skipped {}", why.without_hint())).collect();
    if passed_over.len() > MOST_NAMED {
        notes.push(format!("skipped {} without transfers", count(passed_over.len() - MOST_NAMED, "more file")));
    }
    // Most logs are not transfers, which is no news.
    for (why, rows) in super::skipped(files).into_iter().filter(|(why, _)| *why != Skip::OtherLog) {
        let first = files
            .iter()
            .filter(|_| why == Skip::Bad)
            .find_map(|file| Some(file.harvest.first_bad.clone()?.in_file(&file.name)));
        let first = first.map_or(String::new(), |first| format!("; the first: {}", first.without_hint()));
        notes.push(format!("skipped {}: {rows}{first}", why.reason()));
    }
    if assembled.merged > 0 {
        notes.push(format!("merged {} that repeated a transfer already read", count(assembled.merged, "row")));
    }
    let mut name = |chosen: fn(&File) -> bool, what: &str| {
        let names: Vec<_> = files.iter().filter(|file| chosen(file)).map(|file| terminal_safe(&file.name)).collect();
        if !names.is_empty() {
            notes.push(format!("{}: {what}", some_of(names.iter(), MOST_NAMED)));
        }
    };
    name(
        |file| file.cut && !file.harvest.incomplete,
        "cut at the explorer's row cap, so transfers are probably missing; export the rest and pass both",
    );
    name(|file| file.harvest.incomplete, "the explorer said that this reply is incomplete");
    name(|file| file.untimed > 0, "no times; add the blocks or the transactions that these rows belong to");
    let columns = assembled.ledger.columns();
    for (ends, who, role) in [(&columns.from, "sender", "from"), (&columns.to, "recipient", "to")] {
        if ends.len() > 1 && ends.iter().all(|&end| end == AccountId::NOBODY) {
            notes.push(format!("no row has a {who}; if another column holds it, pass --column {role}=NAME"));
        }
    }
    notes.extend(assembled.mixed_chains.iter().map(Error::without_hint));
    notes.extend(assembled.notes.iter().cloned());
    notes
}

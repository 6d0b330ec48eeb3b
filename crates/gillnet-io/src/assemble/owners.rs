//! Which files are one account's export, whose, and whether a row cap cut them.

use gillnet_ledger::{Address, Columns, Time};
use hashbrown::{HashMap, HashSet};

use super::File;
use crate::cell::Cell;
use crate::decode::Common;
use crate::schema::{Role, Shape, Trait};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ownership {
    /// Transfers of many accounts.
    #[default]
    Bare,
    /// The project's own file, which says how much of each account it has.
    Recorded,
    Owner(Address),
    /// Every row is between these two, and nothing shows which one it was made for.
    Either([Address; 2]),
}

impl File<'_> {
    fn layout_is(&self, wanted: Trait) -> bool {
        self.harvest.plans.iter().any(|(plan, _)| plan.layout.is(wanted))
    }

    pub(crate) fn rows(&self) -> usize {
        self.harvest.plans.iter().filter(|(plan, _)| plan.shape != Shape::Blocks).map(|(_, rows)| rows).sum()
    }

    /// The address in the file's name, or else in its folder's.
    fn named(&self, candidates: &[Address]) -> Option<Address> {
        self.input.path.iter().rev().take(2).find_map(|name| {
            let words = name.as_encoded_bytes().split(|byte| !byte.is_ascii_hexdigit());
            let mut named =
                words.filter_map(|word| Cell::Text(word).address()).filter(|name| candidates.contains(name));
            named.next().filter(|first| named.all(|other| other == *first))
        })
    }

    /// What the file alone shows, and whether that is more than a coincidence could give.
    fn own_evidence(&self) -> (Ownership, bool) {
        let (parts, plans) = (&self.harvest.parts, &self.harvest.plans);
        if plans.iter().any(|(plan, _)| plan.has(Role::FromCoverage)) {
            return (Ownership::Recorded, true);
        }
        let mut common = Common::default();
        parts.iter().filter_map(|part| part.common.0).for_each(|ends| common.meet(ends));
        let mut candidates: Vec<Address> = common.0.into_iter().flatten().flatten().collect();
        candidates.dedup();
        if plans.iter().any(|(plan, _)| matches!(plan.shape, Shape::Blocks | Shape::Receipts)) {
            candidates.clear();
        }
        let viewpoint = parts.iter().find_map(|part| part.viewpoint).filter(|account| candidates.contains(account));
        match (viewpoint.or_else(|| self.named(&candidates)), &candidates[..]) {
            (Some(owner), _) => (Ownership::Owner(owner), true),
            // The zero address mints and burns, and owns no export.
            (None, &[owner]) if !owner.is_zero() => (Ownership::Owner(owner), self.layout_is(Trait::Explorer)),
            (None, &[first, second]) => (Ownership::Either([first, second]), self.layout_is(Trait::Explorer)),
            _ => (Ownership::Bare, false),
        }
    }

    /// Whose export it is, and of what.
    pub(super) fn subject(&self) -> Option<(Address, Shape)> {
        Some((self.ownership.owner()?, self.harvest.plans.first()?.0.shape))
    }

    fn time_span(&self, columns: &Columns) -> (Time, Time) {
        let times = self.harvest.parts.iter().flat_map(|part| part.of(&columns.time));
        times.fold((Time::MAX, 0), |(first, last), &time| (first.min(time), last.max(time)))
    }
}

fn ownerships(files: &[File]) -> Vec<Ownership> {
    let evidence: Vec<_> = files.iter().map(File::own_evidence).collect();
    // A small shard of a large table can have one account in every row by chance.
    let bare = files.iter().zip(&evidence).filter(|(file, (found, _))| *found == Ownership::Bare && file.rows() > 0);
    let of_bare_tables: HashSet<&[String]> = bare.map(|(file, _)| file.header()).collect();
    let found = files.iter().zip(&evidence).map(|(file, &(found, firm))| match firm {
        false if of_bare_tables.contains(file.header()) => Ownership::Bare,
        _ => found,
    });
    let found: Vec<Ownership> = found.collect();
    let owners: HashSet<Address> = found.iter().filter_map(|found| found.owner()).collect();
    // The export of two accounts belongs to the one that has others.
    let resolve = |found: &Ownership| match *found {
        Ownership::Either(pair) => match pair.map(|account| owners.contains(&account)) {
            [true, _] => Ownership::Owner(pair[0]),
            [_, true] => Ownership::Owner(pair[1]),
            _ => *found,
        },
        other => other,
    };
    found.iter().map(resolve).collect()
}

pub(super) fn find(files: &mut [File], columns: &Columns) {
    let found = ownerships(files);
    for (file, ownership) in files.iter_mut().zip(found) {
        let at_cap = |(plan, rows): &(std::sync::Arc<crate::schema::Plan>, usize)| {
            plan.layout.caps.contains(&(rows + file.harvest.skipped.get(&crate::decode::Skip::Bad).unwrap_or(&0)))
        };
        let of_one = matches!(ownership, Ownership::Owner(_) | Ownership::Either(_));
        let capped = (of_one || (file.layout_is(Trait::WebExport) && !file.layout_is(Trait::PageData)))
            && file.harvest.plans.iter().any(at_cap);
        (file.ownership, file.cut) = (ownership, capped || file.harvest.incomplete);
    }
    join_pages(files, columns);
}

/// Full pages are not cut if a shorter page of the same export carries on from them.
fn join_pages(files: &mut [File], columns: &Columns) {
    let mut pages: HashMap<_, Vec<usize>> =
        files.iter().filter(|file| file.cut).filter_map(|file| Some((file.subject()?, Vec::new()))).collect();
    for (number, file) in files.iter().enumerate() {
        file.subject().and_then(|subject| pages.get_mut(&subject)).into_iter().for_each(|pages| pages.push(number));
    }
    for pages in pages.into_values() {
        let (full, short): (Vec<usize>, Vec<usize>) = pages.into_iter().partition(|&page| files[page].cut);
        let spans = |pages: &[usize]| pages.iter().map(|&page| files[page].time_span(columns)).collect::<Vec<_>>();
        let (first, last) =
            spans(&full).into_iter().fold((Time::MAX, 0), |all, span| (all.0.min(span.0), all.1.max(span.1)));
        if spans(&short).into_iter().any(|span| span.0 < first || span.1 > last) {
            full.into_iter().for_each(|page| files[page].cut = files[page].harvest.incomplete);
        }
    }
}

impl Ownership {
    pub(crate) fn owner(self) -> Option<Address> {
        if let Self::Owner(owner) = self { Some(owner) } else { None }
    }
}

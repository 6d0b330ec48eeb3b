//! How much of each account the files hold.

use gillnet_ledger::Coverage::{CutOff, Glimpse, Whole, Window};
use gillnet_ledger::{AccountId, Address, Claim, Columns, Kind, Nonces};
use hashbrown::HashSet;

use super::{File, Ownership, Span};
use crate::text::{count, some_of, terminal_safe};

/// What a file shows outranks what is assumed; but an account that any bare file holds is not proven a glimpse.
fn raise(known: &mut Option<Claim>, claim: Claim) {
    let rank = |claim: &Claim| (claim.shown && claim.coverage != Glimpse, claim.coverage, !claim.shown);
    *known = known.iter().copied().chain([claim]).max_by_key(rank);
}

pub(super) fn claims(files: &[File], spans: &[Span], addresses: &[Address], columns: &Columns) -> Vec<Claim> {
    let ownerships = || spans.iter().map(|span| files[span.file].ownership);
    if ownerships().all(|ownership| ownership == Ownership::Bare) {
        return vec![Claim::assumed(Window); addresses.len()];
    }
    // With only these two accounts in the input, it is a bare file of both.
    let undecided = Claim::assumed(if addresses.len() == 2 { Window } else { Glimpse });
    // An export of an account's tokens does not complete the transactions that other files give of it.
    let (mut by_transactions, mut by_others) = (vec![None; addresses.len()], vec![None; addresses.len()]);
    // A small export that lies within a cut one does not mend it.
    let cut: HashSet<_> = files.iter().filter(|file| file.cut).filter_map(File::subject).collect();
    for span in spans {
        let file = &files[span.file];
        let of_owner =
            Claim::shown(if file.subject().is_some_and(|subject| cut.contains(&subject)) { CutOff } else { Window });
        let owner = file.ownership.owner().and_then(|owner| addresses.binary_search(&owner).ok());
        for (within, row) in span.rows.clone().enumerate() {
            let recorded = span.claims.get(within).copied().unwrap_or_default();
            for (end, recorded) in [columns.from[row], columns.to[row]].into_iter().zip(recorded) {
                let claim = match file.ownership {
                    _ if end == AccountId::NOBODY => continue,
                    Ownership::Bare | Ownership::Recorded => recorded.unwrap_or(Claim::assumed(Window)),
                    Ownership::Either(_) => undecided,
                    Ownership::Owner(_) if owner != Some(end.index()) => Claim::shown(Glimpse),
                    Ownership::Owner(_) => of_owner,
                };
                let known = if columns.kind[row] == Kind::Transaction { &mut by_transactions } else { &mut by_others };
                raise(&mut known[end.index()], claim);
            }
        }
    }
    by_transactions.into_iter().zip(by_others).map(|(first, second)| first.or(second).unwrap_or(undecided)).collect()
}

/// An account's nonces show whether any of the transactions that it sent are missing. Also writes the notes on coverage.
pub(super) fn read_nonces(
    claims: &mut [Claim],
    files: &[File],
    addresses: &[Address],
    columns: &Columns,
    notes: &mut Vec<String>,
) {
    let with_transfers = || files.iter().filter(|file| file.rows() > 0);
    let any_bare = with_transfers().any(|file| file.ownership == Ownership::Bare);
    let mut gaps = 0;
    if !columns.nonce.is_empty() {
        let sent = Nonces::of(columns, claims.len());
        for (claim, _) in claims
            .iter_mut()
            .zip(&sent)
            .filter(|(claim, sent)| any_bare && **claim == Claim::assumed(Window) && sent.have_gaps())
        {
            claim.coverage = Glimpse;
            gaps += 1;
        }
        for at in files.iter().filter_map(|file| addresses.binary_search(&file.ownership.owner()?).ok()) {
            if claims[at] == Claim::shown(Window) && sent[at].run_from_zero() {
                claims[at].coverage = Whole;
            }
        }
    }

    if any_bare && claims.iter().any(|claim| !claim.shown) {
        let except = if gaps == 0 {
            String::new()
        } else {
            format!(", except {} whose nonces show gaps", count(gaps, "account"))
        };
        notes.push(format!(
            "the input does not say whose histories it holds, so unless accounts are named, each counts as complete \
             for the time it spans{except}"
        ));
    }
    let undecided: Vec<_> = with_transfers().filter(|file| matches!(file.ownership, Ownership::Either(_))).collect();
    if !undecided.is_empty() {
        let names = some_of(undecided.iter().map(|file| terminal_safe(&file.name)), 3);
        notes.push(format!(
            "all rows of {names} are between the same two accounts, so the owner is unknown; put its address in the \
             file's name, or pass it with --accounts"
        ));
    }
}

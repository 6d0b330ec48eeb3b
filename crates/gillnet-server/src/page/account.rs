//! One account: the report's view of it, with a decision to make and money to follow.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_detect::scan::{Brief, Decision};
use gillnet_ledger::{Address, Ledger, Time};
use gillnet_report::html::{Slots, account, flow};
use gillnet_report::trail::{Source, Trail};
use gillnet_report::wording::moment;
use maud::{Html, html};
use serde::Deserialize;

use super::frame::{Screen, show};
use super::notices::failed;
use crate::desk::{Decided, Desk, View};
use crate::extract::{Hex, Query};
use crate::limits::NOTE_CHARS;
use crate::problem::Problem;

/// The most accounts that a link follows, and that one step towards the cash-out adds. Each may cost a look-up.
const MOST_FOLLOWED: usize = 24;
const MOST_ONWARD: usize = 6;

#[derive(Deserialize)]
pub(super) struct Asked {
    scan: Option<String>,
    /// Addresses, with commas between.
    #[serde(default)]
    follow: String,
    /// Whether to go on from there along the largest payments.
    #[serde(default)]
    onward: bool,
}

struct Around<'a> {
    view: View<'a>,
    scan: Option<&'a str>,
}

impl Source for Around<'_> {
    fn ledger(&self, address: Address) -> Cow<'_, Ledger> {
        Cow::Owned(self.view.ledger(address))
    }

    fn brief(&self, address: Address) -> Option<Brief> {
        Some(self.view.brief(address))
    }

    fn link(&self, address: Address) -> Option<String> {
        Some(link(address, self.scan, &[]))
    }
}

fn around<'a>(desk: &'a Desk, scan: &'a Option<String>) -> Result<Around<'a>, Problem> {
    Ok(Around { view: desk.view(scan.as_deref())?, scan: scan.as_deref() })
}

/// `scan` is an upload's id that the desk has accepted, so it needs no escaping.
pub(super) fn link(address: Address, scan: Option<&str>, followed: &[Address]) -> String {
    let followed: Vec<String> = followed.iter().map(Address::to_string).collect();
    let follow = (!followed.is_empty()).then(|| format!("follow={}", followed.join(",")));
    let query: Vec<String> = scan.map(|id| format!("scan={id}")).into_iter().chain(follow).collect();
    format!("/accounts/{address}{}{}", if query.is_empty() { "" } else { "?" }, query.join("&"))
}

pub(super) async fn page(
    State(desk): State<Arc<Desk>>,
    address: Result<Hex, Problem>,
    asked: Result<Query<Asked>, Problem>,
) -> Response {
    let traced = async {
        let (address, asked) = (address?.0, asked?.0);
        Ok((address, trace(&desk, address, &asked).await?, asked.scan))
    };
    let (address, trail, scan) = match traced.await {
        Ok(traced) => traced,
        Err(problem) => return failed(&problem),
    };
    show(&desk, move |desk| {
        let source = around(desk, &scan)?;
        let slots = Slots {
            beside_address: html! {
                button.button.small data-copy=(address) { "Copy address" }
                button.button.small data-copy="" { "Copy link" }
            },
            under_reasons: decision(address, desk.decision(address)),
            flow: followable(&source, address, &trail, desk.status().explorer),
        };
        let back = scan.as_ref().map_or(("/".into(), "Queue"), |id| (format!("/scans/{id}"), "Scanned file"));
        let body = html! {
            a data-back href=(back.0) { "← " (back.1) }
            (account(&source, &source.view.verdict(address)?, &trail, slots))
            p.soft { "As JSON:" @for (name, path) in [("verdict", ""), ("transfers", "/transfers"), ("neighbours", "/neighbours")] {
                " " a href={"/v1/accounts/" (address) (path) @if let Some(id) = &scan { "?scan=" (id) }} { (name) }
            } }
        };
        Ok(Screen { title: address.to_string(), tab: None, body })
    })
    .await
}

/// Each account is looked up before it is followed, as the server's own data may hold only a glimpse of it.
async fn trace(desk: &Arc<Desk>, address: Address, asked: &Asked) -> Result<Trail, Problem> {
    let named = asked.follow.split(',').filter(|text| !text.is_empty()).map(gillnet_io::parse_address);
    let named = named.collect::<Result<Vec<Address>, _>>().map_err(Problem::malformed)?;
    if named.len() > MOST_FOLLOWED {
        return Err(Problem::malformed(format!("a link follows at most {MOST_FOLLOWED} accounts")));
    }
    // If the explorer is busy, the verdict says that it was not asked.
    let _ = desk.look_up(address).await;
    let scan = asked.scan.clone();
    let mut trail = desk
        .run(move |desk| {
            let source = around(desk, &scan)?;
            Ok(Trail::around(&source, &source.view.verdict(address)?))
        })
        .await?;
    let hops = (named.len() + if asked.onward { MOST_ONWARD } else { 0 }).min(MOST_FOLLOWED);
    for hop in 0..hops {
        let Some(next) = named.get(hop).copied().or_else(|| trail.next_hop()).filter(|&next| trail.reaches(next))
        else {
            continue;
        };
        desk.look_up(next).await?;
        let scan = asked.scan.clone();
        let follow = move |desk: &Desk| {
            trail.follow(&around(desk, &scan)?, next);
            Ok(trail)
        };
        trail = desk.run(follow).await?;
    }
    Ok(trail)
}

fn followable(source: &Around, address: Address, trail: &Trail, has_explorer: bool) -> Html {
    let (followed, here) = (trail.followed(), link(address, source.scan, trail.followed()));
    let has_room = followed.len() < MOST_FOLLOWED;
    let follow = |next: Address| has_room.then(|| link(address, source.scan, &[followed, &[next]].concat()));
    html! { #flow data-link=(here) {
        .flow-tools {
            @if has_room && trail.next_hop().is_some() {
                a #onward.button.small.follow href={(here) (if here.contains('?') { "&" } else { "?" }) "onward=true"} {
                    "Follow the largest payments to the cash-out" kbd { "f" }
                }
            }
            @if let [earlier @ .., _] = followed {
                a.button.small.follow href=(link(address, source.scan, earlier)) { "One hop back" }
                a.button.small.follow href=(link(address, source.scan, &[])) { "Reset" }
            }
        }
        (flow(source, trail, &follow))
        @if !has_explorer && !followed.is_empty() {
            p.soft { "Only the server's own data was read. With " code { "ETHERSCAN_API_KEY" } " set, it looks up each hop that it cannot judge." }
        }
    } }
}

fn decision(address: Address, decided: Option<Decided>) -> Html {
    let made = decided.as_ref().map(|decided| decided.decision);
    let note = decided.as_ref().map(|decided| &decided.note);
    html! { form #decision data-address=(address) data-decision=[made] data-note=[note] {
        input #note.control name="note" value=[note] maxlength=(NOTE_CHARS) placeholder="Note, saved with the decision" aria-label="Note" autocomplete="off";
        @for (decision, label, key) in [(Decision::Confirmed, "Confirm", "c"), (Decision::Dismissed, "Dismiss", "d")] {
            button.button type="button" data-decide=(decision) aria-pressed=(made == Some(decision)) { (label) kbd { (key) } }
        }
        @if let Some(decided) = &decided {
            button.button type="button" data-undo { "Undo" kbd { "u" } }
            p.soft { "Marked " (decided.decision) " on " (moment(decided.time as Time)) ". This overrides the model and the rules, in the API too." }
        }
    } }
}

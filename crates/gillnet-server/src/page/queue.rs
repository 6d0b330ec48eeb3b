//! The queue: flagged accounts from the gravest down, with filters.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_features::words::grouped;
use gillnet_report::html::{notes, trust};
use maud::{Html, html};

use super::alerts::state;
use super::choice::{Choice, select};
use super::frame::{Screen, Tab, show};
use super::list::{ROWS, list, pages, within};
use super::notices::empty;
use crate::desk::{Counts, Desk, Filter, QueuePage};
use crate::extract::Query;
use crate::problem::Problem;

const FLAGGED: (&str, &str) = ("", "High and medium");

#[rustfmt::skip]
const CHOICES: [Choice; 4] = [
    ("state", "Status", &[("", "Open"), ("confirmed", "Confirmed"), ("dismissed", "Dismissed"), ("any", "Any")]),
    ("risk", "Risk", &[FLAGGED, ("high", "High"), ("medium", "Medium")]),
    ("category", "Category", &[("", "Any"), ("phishing", "Phishing"), ("poisoning", "Poisoning"), ("drainer", "Drainer"),
        ("counterfeit-token", "Counterfeit token"), ("victim", "Victim"), ("service", "Service")]),
    ("basis", "Decided by", &[("", "Anything"), ("rule", "A rule"), ("model", "The model"), ("list", "Your list"),
        ("scale", "Its scale")]),
];

type Pairs = Vec<(String, String)>;

pub(super) async fn page(
    State(desk): State<Arc<Desk>>,
    filter: Result<Query<Filter>, Problem>,
    pairs: Result<Query<Pairs>, Problem>,
) -> Response {
    show(&desk, move |desk| {
        let mut filter = Filter { limit: Some(ROWS), prefix: None, ..filter?.0 };
        let mut chosen = pairs?.0;
        chosen.retain(|(name, _)| CHOICES.iter().any(|choice| choice.0 == name));
        let mut queue = desk.queue(&filter)?;
        if queue.accounts.is_empty() && queue.total > 0 {
            filter.offset = Some(within(usize::MAX, queue.total));
            queue = desk.queue(&filter)?;
        }
        let body = draw(desk, &queue, &filter, &chosen);
        Ok(Screen { title: "Queue".into(), tab: Some(Tab::Queue), body })
    })
    .await
}

fn draw(desk: &Desk, queue: &QueuePage, filter: &Filter, chosen: &Pairs) -> Html {
    let (status, offset) = (desk.status(), filter.offset.unwrap_or(0));
    let query: String = chosen.iter().map(|(name, value)| format!("{name}={value}&")).collect();
    let rows = queue.accounts.iter().map(|account| &account.verdict);
    html! {
        .title { h1 { "Queue" } (state(&status)) }
        (tiles(&queue.counts, chosen))
        #new-alerts {}
        (filters(filter, chosen))
        @if queue.total > 0 {
            (list(desk, rows, None))
            (pages(offset, queue.total, |offset| format!("/?{query}offset={offset}")))
        } @else if !chosen.is_empty() {
            (empty("No account matches", html! { a href="/" { "Clear the filters" } }))
        } @else if status.files.is_none() && status.chain.is_none() {
            (empty("No data yet", html! { "This server has no files and follows no chain. Drop an export on this page, or " a href="/scans" { "choose one" } "." }))
        } @else {
            (empty("Nothing to review", html! { "No open account is at high or medium risk. Accounts at unknown risk were not judged, and are not cleared." }))
        }
        details {
            summary { "About the data and the model" }
            (notes(&status.notes))
            (trust(&desk.model().card))
        }
    }
}

fn tiles(counts: &Counts, chosen: &Pairs) -> Html {
    let tiles = [
        ("high", "high", counts.high, ("risk", "high")),
        ("medium", "medium", counts.medium, ("risk", "medium")),
        ("possible victims", "in", counts.victims, ("category", "victim")),
        ("confirmed", "high", counts.confirmed, ("state", "confirmed")),
        ("dismissed", "low", counts.dismissed, ("state", "dismissed")),
    ];
    html! { nav.tiles aria-label="Counts" { @for (label, class, count, (name, value)) in tiles {
        @let is_chosen = *chosen == [(name.into(), value.into())];
        a.tile href=(if is_chosen { "/".into() } else { format!("/?{name}={value}") }) aria-current=[is_chosen.then_some("true")] {
            b class=(if count > 0 { class } else { "unknown" }) { (grouped(count as u128)) } (label)
        }
    } } }
}

fn filters(filter: &Filter, chosen: &Pairs) -> Html {
    let value_of = |name: &str| chosen.iter().find(|pair| pair.0 == name).map_or("", |pair| &pair.1);
    html! { form #filters action="/" {
        @for (name, label, options) in CHOICES {
            @let options: Vec<_> = options.iter().map(|&option| if option == FLAGGED && filter.lifts_risk() { ("", "Any") } else { option }).collect();
            (select((name, label, &options), value_of(name)))
        }
        .exports {
            a.button href="/v1/labels" download="labels.csv" title="The decisions, as labels for gillnet train" { "Export labels" }
            a.button href="/v1/blocklist" download { "Blocklist" }
        }
    } }
}

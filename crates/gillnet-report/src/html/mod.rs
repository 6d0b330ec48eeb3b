//! Self-contained pages, one file each, which load nothing from elsewhere; and the views of accounts that the
//! analyst's page shares with them.

mod account;
pub mod assets;
mod chart;
mod evidence;
mod flow;
mod graph;
mod inline;
mod lookalike;
mod scan;
mod study;
mod timeline;

pub use account::{Slots, account, basis};
use assets::{Asset, Kind};
pub use flow::flow;
pub use graph::graph;
pub use inline::{badge, category, sentence};
use maud::{DOCTYPE, Html, html};
pub use scan::{scan, tally, trust};
pub use study::{evaluation, study};

fn page(title: &str, notes: &[String], body: Html) -> String {
    page_with(title, notes, body, &[])
}

fn page_with(title: &str, said: &[String], body: Html, more: &[Asset]) -> String {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    let of_kind = |kind: Kind| assets::BASE.iter().chain(more).filter(move |asset| asset.kind == kind);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { "Gillnet: " (title) }
                @for asset in of_kind(Kind::Style) { style { (verbatim(asset.text)) } }
            }
            body {
                main {
                    header { p.brand { "Gillnet" } h1 { (title) } }
                    (notes(said))
                    (body)
                }
                @for asset in of_kind(Kind::Script) { (library(asset)) }
                @for asset in of_kind(Kind::Module) { script type="module" { (verbatim(asset.text)) } }
            }
        }
    }
    .into_string()
}

/// The licence's whole text stands in for the library's comments, which point to files and sites outside the page.
fn library(asset: &Asset) -> Html {
    let code = asset.text.lines().filter(|line| !line.starts_with("/*!") && !line.starts_with("//#"));
    html! {
        @if let Some(licence) = asset.licence { template { (asset.name) "\n" (licence) } }
        script { @for line in code { (verbatim(line)) "\n" } }
    }
}

/// Only for text that is compiled in.
const fn verbatim(code: &'static str) -> Html {
    Html::from_already_escaped_const(code)
}

pub fn notes(notes: &[String]) -> Html {
    html! { @if !notes.is_empty() { ul.notes { @for note in notes { li { (sentence(note)) } } } } }
}

/// A table that a click on a heading sorts. A cell's `data-sort` stands in for its text.
fn sortable<'a>(headings: impl IntoIterator<Item = &'a str>, rows: Html) -> Html {
    html! { .scroll { table.sortable { thead { tr { @for heading in headings { th { button { (heading) } } } } } tbody { (rows) } } } }
}

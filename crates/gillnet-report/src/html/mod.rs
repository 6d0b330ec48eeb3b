//! Self-contained pages: one file each, which loads nothing from elsewhere.

mod chart;
mod flow;
mod graph;
mod scan;
mod study;
mod timeline;

pub use graph::graph;
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use scan::scan;
pub use study::{evaluation, study};

fn page(title: &str, notes: &[String], body: Markup) -> String {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { "Gillnet: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { p.brand { "Gillnet" } h1 { (title) } }
                @if !notes.is_empty() { ul.notes { @for note in notes { li { (note) } } } }
                main { (body) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
    .into_string()
}

/// A table that a click on a heading sorts. A cell's `data-sort` stands in for its text.
fn sortable<'a>(headings: impl IntoIterator<Item = &'a str>, rows: Markup) -> Markup {
    html! { .scroll { table.sortable { thead { tr { @for heading in headings { th { button { (heading) } } } } } tbody { (rows) } } } }
}

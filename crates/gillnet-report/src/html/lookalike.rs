//! A lookalike over the address that it imitates.

use gillnet_detect::scan::Imitation;
use gillnet_ledger::Address;
use maud::{Html, html};

use super::inline::linked;
use crate::trail::Source;

pub(super) fn lookalike(source: &dyn Source, &Imitation { lookalike, imitated, .. }: &Imitation) -> Html {
    html! { figure.lookalike {
        small { "Lookalike" }
        (linked(source, lookalike, html! { code { (marked(lookalike, imitated)) } }))
        (linked(source, imitated, html! { code.imitated { (marked(imitated, lookalike)) } }))
        small { "The address that it imitates" }
    } }
}

/// The address, with the digits marked that are not the other's. EIP-55's capitals are no difference.
fn marked(address: Address, other: Address) -> Html {
    let (text, other) = (address.to_string(), other.to_string());
    let digits: Vec<_> = text.chars().zip(other.chars()).map(|(a, b)| (a, !a.eq_ignore_ascii_case(&b))).collect();
    html! { @for run in digits.chunk_by(|a, b| a.1 == b.1) {
        @let text: String = run.iter().map(|digit| digit.0).collect();
        @if run[0].1 { mark { (text) } } @else { (text) }
    } }
}

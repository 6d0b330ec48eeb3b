//! The small parts of a view: addresses, sentences, amounts and badges. Text from the chain stays text in all of them.

use gillnet_detect::scan::{Brief, Category, Risk, TokenAmount};
use gillnet_features::words::{counted, number};
use gillnet_io::terminal_safe;
use gillnet_ledger::{Address, Wei};
use maud::{Html, html};

use crate::trail::{Source, Sum, as_major};
use crate::wording::{ether, quantity};

/// No honest symbol is longer, and a longer one would crowd out the evidence.
const SYMBOL_CHARS: usize = 40;

/// In EIP-55, whole, and a link if the account has a verdict to read.
pub(super) fn address(source: &dyn Source, address: Address) -> Html {
    linked(source, address, html! { code { (address) } })
}

pub(super) fn linked(source: &dyn Source, address: Address, content: Html) -> Html {
    html! { @if let Some(link) = source.link(address) { a href=(link) { (content) } } @else { (content) } }
}

pub fn badge(risk: Risk) -> Html {
    html! { span class={"badge " (risk)} { (risk) } }
}

pub fn category(category: Category) -> String {
    category.to_string().replace('-', " ")
}

/// The risk, then the category where it adds something.
pub(super) fn badges(brief: Brief) -> Html {
    html! {
        (badge(brief.risk))
        @if let Some(name) = brief.category.filter(|&name| name != Category::Phishing) { " " span.badge.in { (category(name)) } }
    }
}

/// A reason or a note, with its addresses in EIP-55 and its invisible or direction-changing characters spelled out.
pub fn sentence(text: &str) -> Html {
    sentence_with(text, |address| html! { code { (address) } })
}

pub(super) fn sentence_with(text: &str, show: impl Fn(Address) -> Html) -> Html {
    // Split first: an escape such as `\u{200b}` must not be read as part of an address.
    let mut parts = text.split("0x");
    html! {
        (plain(parts.next().unwrap_or_default()))
        @for part in parts {
            @let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_hexdigit).count());
            @match digits.parse::<Address>() {
                Ok(address) => (show(address)),
                Err(_) if digits.len() == 64 => code { "0x" (digits) },
                Err(_) => { "0x" (digits) }
            }
            (plain(rest))
        }
    }
}

/// Each run of letters beyond ASCII is isolated, so that right-to-left ones cannot reorder the numbers around them.
fn plain(text: &str) -> Html {
    runs(&terminal_safe(text), |foreign| html! { bdi { (foreign) } })
}

fn runs(text: &str, foreign: impl Fn(String) -> Html) -> Html {
    let characters: Vec<char> = text.chars().collect();
    html! { @for run in characters.chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
        @let text = String::from_iter(run);
        @if text.is_ascii() { (text) } @else { (foreign(text)) }
    } }
}

/// Letters beyond ASCII are marked, as a counterfeit's pass for the real token's.
fn symbol(symbol: &str) -> Html {
    let start: String = symbol.chars().take(SYMBOL_CHARS).collect();
    let marked = |letters: String| html! { mark title=(letters.escape_unicode()) { bdi { (letters) } } };
    html! { span.symbol { "“" (runs(&terminal_safe(&start), marked)) @if start.len() < symbol.len() { "…" } "”" } }
}

/// Only a major token's real contract gets its symbol bare, so that no other passes for it, or for ether.
fn token(token: &TokenAmount) -> Html {
    if let Some((major, whole)) = as_major(token) {
        return html! { (number(whole)) " " (major.symbol) };
    }
    let contract = token.contract.map(|contract| format!(": {contract}")).unwrap_or_default();
    html! { span.unlisted title={"Not known to be a major token" (contract)} {
        (quantity(token)) " " @if token.symbol.is_empty() { "of a token" } @else { (symbol(&token.symbol)) }
    } }
}

pub(super) fn amount(wei: Wei, moved: Option<&TokenAmount>) -> Html {
    moved.map_or_else(|| html! { (ether(wei)) }, token)
}

/// The ETH and the first few tokens, an element each.
pub(super) fn amounts(sum: &Sum, most_tokens: usize) -> Vec<Html> {
    let tokens = sum.tokens();
    let rest = tokens.len().saturating_sub(most_tokens);
    let ether = (sum.wei > 0).then(|| html! { (ether(sum.wei)) });
    let rest = (rest > 0).then(|| html! { (counted(rest, "other token")) });
    ether.into_iter().chain(tokens.into_iter().take(most_tokens).map(token)).chain(rest).collect()
}

//! The search box.

use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::notices::failed;
use crate::extract::Query;
use crate::problem::Problem;

const ADDRESS_DIGITS: usize = 40;
const HASH_DIGITS: usize = 64;

#[derive(Deserialize)]
pub(super) struct Search {
    q: String,
}

pub(super) async fn page(search: Result<Query<Search>, Problem>) -> Response {
    match search.and_then(|search| destination(&search.0.q)) {
        Ok(link) => Redirect::to(&link).into_response(),
        Err(problem) => failed(&problem),
    }
}

/// An address may be pasted with text around it, as in an explorer's link.
fn destination(text: &str) -> Result<String, Problem> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let words = words.map(|word| word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word));
    let numbers: Vec<&str> = words.filter(|word| word.bytes().all(|byte| byte.is_ascii_hexdigit())).collect();
    let of_length = |digits: usize| numbers.iter().filter(move |number| number.len() == digits);
    Err(Problem::malformed(match of_length(ADDRESS_DIGITS).collect::<Vec<_>>()[..] {
        [digits] => return Ok(format!("/accounts/0x{digits}")),
        [_, ..] => "That holds several addresses. Search for one at a time.",
        [] if of_length(HASH_DIGITS).next().is_some() => {
            "That is a transaction's hash. Search for one of its addresses."
        }
        [] => "An address is 0x and 40 hex digits. Give all of them, as a lookalike shares both ends.",
    }))
}

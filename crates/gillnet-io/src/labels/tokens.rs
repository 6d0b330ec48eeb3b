//! Token lists, as tokenlists.org defines them, or only their array of tokens.

use gillnet_ledger::Token;
use serde_json::Value;

use super::structured::spell;
use crate::error::{Error, Result};
use crate::format::open;
use crate::inputs::Input;
use crate::text::{count, quoted, terminal_safe};
use crate::{MOST_DECIMALS, SYMBOL_CHARS, Source, parse_address};

const HINT: &str =
    r#"a token list is JSON such as {"tokens": [{"chainId": 1, "address": "0x…", "symbol": "DAI", "decimals": 18}]}"#;

#[derive(Clone, Debug, Default)]
pub struct TokenList {
    /// Each with its chain, where the list gives one.
    pub tokens: Vec<(Option<u64>, Token)>,
    pub notes: Vec<String>,
}

pub fn read_token_list(list: impl Into<Source>) -> Result<TokenList> {
    let input = Input::new(list.into(), false);
    read(&input).map_err(|error| error.in_file(&input.name))
}

fn read(input: &Input) -> Result<TokenList> {
    let text = open(input, None, &|_| {})?.into_text()?;
    let list: Value =
        serde_json::from_str(&text).map_err(|error| Error::new(format!("it is not valid JSON: {error}")).hint(HINT))?;
    let entries = list.get("tokens").unwrap_or(&list).as_array().map_or(&[][..], Vec::as_slice);
    let read =
        (1..).zip(entries).filter_map(|(row, entry)| token(entry).map_err(|error| error.in_row(row)).transpose());
    let tokens: Vec<_> = read.collect::<Result<_>>()?;
    if tokens.is_empty() {
        return Err(Error::new("it lists no token with an Ethereum address").hint(HINT));
    }
    let foreign = entries.len() - tokens.len();
    let note =
        || format!("{}: left out {} of other kinds of chain", terminal_safe(&input.name), count(foreign, "token"));
    Ok(TokenList { notes: (foreign > 0).then(note).into_iter().collect(), tokens })
}

/// `None` for a token of a chain with other addresses, such as Solana.
fn token(entry: &Value) -> Result<Option<(Option<u64>, Token)>> {
    let field = |name: &str| entry.get(name).map(spell).filter(|text| !text.trim().is_empty());
    let needed = |name| field(name).ok_or_else(|| Error::new(format!("the token has no {name}")).hint(HINT));
    let number = |name: &str, most: u64| {
        let parse = |text: String| {
            let fault = || Error::new(format!("{} is not a whole number up to {most}", quoted(&text))).in_column(name);
            text.trim().parse().ok().filter(|&number| number <= most).ok_or_else(fault)
        };
        field(name).map(parse).transpose()
    };
    let (address, chain) = (needed("address")?, number("chainId", u64::MAX)?);
    let contract = match parse_address(&address) {
        Err(_) if chain.is_some_and(|chain| chain != 1) && !address.trim().starts_with("0x") => return Ok(None),
        parsed => Some(parsed.map_err(|error| error.in_column("address"))?),
    };
    let decimals = number("decimals", u8::MAX.into())?
        .map(|decimals| decimals as u8)
        .filter(|&decimals| decimals <= MOST_DECIMALS);
    let symbol = needed("symbol")?.chars().take(SYMBOL_CHARS).collect();
    Ok(Some((chain, Token { contract, symbol, decimals, nft: false })))
}

//! The real contracts of well-known tokens, and what any other token is to them.

mod spelling;

use gillnet_ledger::{Address, Chain, Token};
use hashbrown::HashMap;

use crate::movement::CRUMB_ETH;

/// The built-in table of major tokens, and the user's token lists.
#[derive(Clone, Debug)]
pub struct Tokens {
    /// Of every chain: only a contract's own deployer can reuse its address on another.
    contracts: HashMap<Address, Worth>,
    by_appearance: HashMap<String, Vec<Name>>,
    majors: HashMap<Address, Major>,
}

/// A token of the built-in table.
#[derive(Clone, Copy, Debug)]
pub struct Major {
    pub symbol: &'static str,
    pub decimals: u8,
    /// What a whole one is very roughly worth in ETH: enough to order payments, and never to show.
    pub ether: f64,
}

#[derive(Clone, Debug)]
struct Name {
    symbol: String,
    /// `None` for every chain.
    chain: Option<u64>,
    built_in: bool,
}

/// Enough of a token's scale to tell dust from a payment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Worth {
    pub(crate) decimals: Option<u8>,
    /// The whole tokens that are worth roughly a dollar.
    pub(crate) dollar: f64,
}

impl Worth {
    pub(crate) const UNKNOWN: Self = Self { decimals: None, dollar: 1.0 };
}

/// The text is the well-known symbol, never the token's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nature<'a> {
    Listed(Worth),
    /// Its symbol is spelled to pass for a well-known one.
    Disguised(&'a str),
    /// It has a well-known symbol whose real contract on this chain is another. Many such tokens are honest.
    Namesake(&'a str),
    /// It has a well-known symbol, and nothing says which contract is the real one on this chain.
    Unplaced(&'a str),
    Unlisted,
}

impl Default for Tokens {
    fn default() -> Self {
        let mut tokens = Self { contracts: HashMap::new(), by_appearance: HashMap::new(), majors: HashMap::new() };
        // No token is the coin itself.
        tokens.name("ETH", Some(1), true);
        for line in include_str!("major.txt").lines().skip(1) {
            tokens.add_major(line).expect("the built-in table is well formed");
        }
        tokens
    }
}

impl Tokens {
    /// Takes a token as real. Without a chain, its symbol is well known on all.
    pub fn add(&mut self, chain: Option<u64>, token: &Token) {
        if let Some(contract) = token.contract {
            self.contracts.entry(contract).or_insert(Worth { decimals: token.decimals, ..Worth::UNKNOWN });
            self.name(&token.symbol, chain, false);
        }
    }

    pub fn major(&self, contract: Address) -> Option<Major> {
        self.majors.get(&contract).copied()
    }

    fn add_major(&mut self, line: &'static str) -> Option<()> {
        let [chain, symbol, decimals, dollar, contract] =
            line.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
        let worth = Worth { decimals: Some(decimals.parse().ok()?), dollar: dollar.parse().ok()? };
        let contract = Address::parse_checksummed(contract, None).ok()?;
        self.contracts.insert(contract, worth);
        self.majors.insert(contract, Major { symbol, decimals: worth.decimals?, ether: CRUMB_ETH / worth.dollar });
        self.name(symbol, Some(chain.parse().ok()?), true);
        Some(())
    }

    fn name(&mut self, symbol: &str, chain: Option<u64>, built_in: bool) {
        let symbol = spelling::tidy(symbol);
        let appearance = spelling::appearance(&symbol);
        if !appearance.is_empty() {
            self.by_appearance.entry(appearance).or_default().push(Name { symbol, chain, built_in });
        }
    }

    pub(crate) fn is_listed(&self, contract: Address) -> bool {
        self.contracts.contains_key(&contract)
    }

    pub(crate) fn nature(&self, token: &Token, chain: Chain) -> Nature<'_> {
        if let Some(&worth) = token.contract.and_then(|contract| self.contracts.get(&contract)) {
            return Nature::Listed(worth);
        }
        let symbol = spelling::tidy(&token.symbol);
        let Some(names) = self.by_appearance.get(&spelling::appearance(&symbol)).filter(|_| !token.nft) else {
            return Nature::Unlisted;
        };
        let id = match chain {
            Chain::Mainnet => Some(1),
            Chain::Other(id) => id,
        };
        let plain =
            |name: &&Name| symbol == name.symbol || symbol.is_ascii() && spelling::is_same_word(&symbol, &name.symbol);
        // On a chain that the input does not name, the user's own list is taken to be for it.
        let is_here = |name: &&Name| name.chain.is_none() || name.chain == id || id.is_none() && !name.built_in;
        // Among the hundreds of short symbols in a list, `A1` for `AI` is as likely chance.
        let mimicked =
            |name: &&Name| !symbol.is_ascii() || name.built_in && spelling::is_confusable(&symbol, &name.symbol);
        let find = |wanted: &dyn Fn(&&Name) -> bool| names.iter().find(wanted).map(|name| name.symbol.as_str());
        let namesake = find(&|name| plain(name) && is_here(name) && token.contract.is_some()).map(Nature::Namesake);
        namesake
            .or_else(|| find(&plain).map(Nature::Unplaced))
            .or_else(|| find(&mimicked).map(Nature::Disguised))
            .unwrap_or(Nature::Unlisted)
    }
}

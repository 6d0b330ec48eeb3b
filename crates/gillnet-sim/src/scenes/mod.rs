//! The attacks that rules find, each beside honest dealings that look like it.

mod draining;
mod poisoning;
mod sweeping;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use gillnet_ledger::{Address, Label, Token, WEI_PER_ETH, Wei};

use crate::Script;
use crate::calendar::{DAY, HOUR};

const ETH: Wei = WEI_PER_ETH;
/// One whole USDC.
const DOLLAR: u128 = 1_000_000;

/// What an account does in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Poisoner,
    CounterfeitToken,
    Drainer,
    /// It lost assets.
    Victim,
    Innocent,
}

impl Part {
    /// The category of its right verdict.
    pub fn category(self) -> &'static str {
        match self {
            Self::Poisoner => "poisoning",
            Self::CounterfeitToken => "counterfeit-token",
            Self::Drainer => "drainer",
            Self::Victim => "victim",
            Self::Innocent => "",
        }
    }

    pub fn label(self) -> Label {
        if matches!(self, Self::Victim | Self::Innocent) { Label::Benign } else { Label::Phishing }
    }
}

/// A few hundred transfers and approvals among accounts of their own. The seed changes only addresses and hashes.
pub struct Scenes {
    pub script: Script,
    /// The accounts on which the evidence is clear, with their scenes' names.
    pub cast: Vec<(Address, Part, &'static str)>,
    scene: &'static str,
    /// Where everyone's first money comes from.
    exchange: Address,
    usdc: Arc<Token>,
}

impl Scenes {
    pub fn new(seed: u64) -> Self {
        let mut script = Script::new(seed);
        let [exchange] = script.accounts();
        let usdc = token("0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48".parse().expect("an address"), "USDC", 6);
        let mut scenes = Self { script, cast: vec![(exchange, Part::Innocent, "")], scene: "", exchange, usdc };
        for (name, play) in [poisoning::SCENES, draining::SCENES, sweeping::SCENES].concat() {
            scenes.scene = name;
            scenes.script.wait(HOUR);
            play(&mut scenes);
        }
        scenes
    }

    /// Writes `address,label,category,scene` for the cast. `out` needs no buffer.
    pub fn write_labels(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        writeln!(out, "address,label,category,scene")?;
        for (address, part, scene) in &self.cast {
            writeln!(out, "{address:#x},{},{},{scene}", part.label().name(), part.category())?;
        }
        out.flush()
    }

    fn enter(&mut self, address: Address, part: Part) -> Address {
        self.cast.push((address, part, self.scene));
        address
    }

    fn actors<const N: usize>(&mut self, part: Part) -> [Address; N] {
        self.script.accounts().map(|address| self.enter(address, part))
    }

    /// People who have withdrawn ETH and USDC, and paid someone. Gives each with its USDC.
    fn people<const N: usize>(&mut self, part: Part) -> [(Address, u128); N] {
        self.actors(part).map(|person| {
            let ([shop], savings) = (self.actors(Part::Innocent), 400 * DOLLAR + 7_654_321 * self.cast.len() as u128);
            self.script.pay(self.exchange, person, 5 * ETH).transfer(&self.usdc, self.exchange, person, savings);
            self.script.wait(HOUR).pay(person, shop, ETH / 4);
            (person, savings)
        })
    }

    /// A victim to be, with a month of ordinary life behind it.
    fn earner(&mut self) -> Address {
        let [earner] = self.actors(Part::Victim);
        for week in 0..4 {
            self.script.pay(self.exchange, earner, ETH + week * 13_579 * ETH / 1_000_000).wait(7 * DAY);
        }
        let [shop] = self.actors(Part::Innocent);
        self.script.pay(self.exchange, earner, 5 * ETH).wait(HOUR).pay(earner, shop, ETH / 4);
        earner
    }

    fn contract(&mut self, author: Address, part: Part) -> Address {
        let contract = self.script.deploy(author);
        self.enter(contract, part)
    }
}

type Scene = (&'static str, fn(&mut Scenes));

fn token(contract: Address, symbol: &str, decimals: u8) -> Arc<Token> {
    Arc::new(Token { contract: Some(contract), symbol: symbol.into(), decimals: Some(decimals), nft: false })
}

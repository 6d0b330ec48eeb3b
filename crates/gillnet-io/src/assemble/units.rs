//! Settles the unit of amounts whose column does not state one. A factor of 10^18 is never guessed.

use std::sync::Arc;

use gillnet_ledger::{Columns, Kind, Token, U256, Wei};
use hashbrown::HashMap;

use super::File;
use crate::decode::{MOST_WEI, Part};
use crate::error::{Error, Result};
use crate::schema::Trait;
use crate::{ReadOptions, Unit};

const HINT: &str = "pass --unit wei, --unit gwei or --unit ether";

/// A file's unit of ETH, and what showed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Settled {
    pub(crate) unit: Unit,
    pub(crate) by: &'static str,
}

/// A file's amounts without a stated unit: one too large for ether, one with a fraction, and one that may be either.
#[derive(Default)]
struct Evidence<'a> {
    huge: Option<&'a Error>,
    fraction: Option<&'a Error>,
    open: Option<&'a Error>,
}

impl<'a> Evidence<'a> {
    fn add(&mut self, file: &'a File) {
        for amounts in file.harvest.parts.iter().map(|part| &part.amounts) {
            self.huge = self.huge.or(amounts.huge.as_ref());
            self.fraction = self.fraction.or(amounts.fraction.as_ref());
            self.open = self.open.or(amounts.open.as_ref());
        }
    }

    fn unit(&self) -> Option<Unit> {
        match (self.huge, self.fraction) {
            (Some(_), None) => Some(Unit::Wei),
            (None, Some(_)) => Some(Unit::Ether),
            _ => None,
        }
    }
}

fn choose<'a>(files: &'a [File], columns: &Columns, options: &ReadOptions) -> Result<Vec<Option<Settled>>> {
    let has_eth = |part: &&Part| part.of(&columns.kind).iter().any(|&kind| kind != Kind::Token);
    let eth_part = |file: &'a File| file.harvest.parts.iter().find(has_eth);
    let mut among_like: HashMap<&[String], Evidence> = HashMap::new();
    files.iter().for_each(|file| among_like.entry(file.header()).or_default().add(file));
    // The flag is for the files that need it, and overrules a known layout only if none does.
    let needs_flag = |part: &Part| part.plan.unit.or(part.plan.layout.unit).is_none();
    let flag_overrules = !files.iter().filter_map(eth_part).any(needs_flag);
    let choose = |file: &'a File| {
        let Some(plan) = eth_part(file).map(|part| &part.plan) else { return Ok(None) };
        let mut own = Evidence::default();
        own.add(file);
        let may_overrule = flag_overrules && !plan.layout.is(Trait::Own);
        let flag = options.unit.filter(|_| plan.layout.unit.is_none() || may_overrule);
        let by = |by| move |unit| Settled { unit, by };
        let stated = plan.unit.map(by("the header")).or(plan.layout.unit.map(by("the layout")));
        match (flag, own.huge, own.fraction, own.open) {
            (_, None, None, None) => Ok(stated),
            (Some(Unit::Wei), _, Some(fraction), _) => Err(fraction.clone().hint("check --unit")),
            (Some(Unit::Ether), Some(huge), ..) => Err(huge.clone().hint("check --unit")),
            (Some(_), ..) => Ok(flag.map(by("--unit"))),
            (None, Some(huge), Some(fraction), _) => Err(huge.contradicts(fraction).hint(HINT)),
            (None, None, None, Some(open)) => {
                let like = among_like[file.header()].unit().map(by("the files like it"));
                like.filter(|like| stated.is_none_or(|stated| stated.unit != like.unit))
                    .or(stated)
                    .map(Some)
                    .ok_or_else(|| open.clone().hint(HINT))
            }
            (None, ..) => {
                Ok(stated.filter(|stated| own.unit() == Some(stated.unit)).or(own.unit().map(by("its amounts"))))
            }
        }
    };
    files.iter().map(|file| choose(file).map_err(|error| error.in_file(&file.name))).collect()
}

pub(super) fn settle(files: &mut [File], columns: &mut Columns, options: &ReadOptions) -> Result<()> {
    let units = choose(files, columns, options)?;
    for (file, unit) in files.iter_mut().zip(units) {
        file.unit = unit;
        let whole_tokens = file.harvest.parts.iter().any(|part| part.amounts.token_fraction);
        let unit = unit.map_or(Unit::Wei, |settled| settled.unit);
        if !file.harvest.parts.iter_mut().all(|part| scale(part, columns, unit, whole_tokens)) {
            let cause = format!("in {}, an amount is more ETH than there is", unit.name());
            return Err(Error::new(cause).hint(HINT).in_file(&file.name));
        }
    }
    Ok(())
}

/// Turns amounts as written into the smallest unit, and says whether all are possible.
fn scale(part: &mut Part, columns: &mut Columns, unit: Unit, whole_tokens: bool) -> bool {
    let unscaled = std::mem::take(&mut part.amounts.unscaled);
    let mut with_decimals: HashMap<Arc<Token>, Arc<Token>> = HashMap::new();
    for (row, &unscaled) in part.rows.clone().zip(if whole_tokens { &unscaled[..] } else { &[] }) {
        let Some((token, amount)) = columns.token.get(row).filter(|(token, _)| !token.nft) else { continue };
        let decimals = token.decimals.unwrap_or(18);
        let described = || Arc::new(Token { decimals: Some(decimals), ..Token::clone(token) });
        let token = Arc::clone(with_decimals.entry(Arc::clone(token)).or_insert_with(described));
        let power = U256::from(10).pow(U256::from(if unscaled { decimals } else { 0 }));
        columns.token.set(row, token, amount.saturating_mul(power));
    }
    if unit == Unit::Wei {
        return true;
    }
    let factor = Wei::pow(10, unit.decimals().into());
    // Fractions were read as ether.
    let as_ether = unit == Unit::Gwei && part.amounts.fraction.is_some();
    for (wei, unscaled) in columns.wei[part.rows.start as usize..].iter_mut().zip(unscaled) {
        if unscaled {
            *wei = wei.saturating_mul(factor);
        } else if as_ether {
            *wei /= factor;
        }
    }
    part.of(&columns.wei).iter().zip(part.of(&columns.failed)).all(|(&wei, &failed)| failed || wei <= MOST_WEI)
}

/// Lower where the amounts are more likely to be exact.
pub(super) fn roughness(part: &Part, unit: Option<Settled>) -> u8 {
    let layout = part.plan.layout;
    match unit.map(|settled| settled.unit).or(layout.unit) {
        _ if part.amounts.abridged => 4,
        _ if layout.is(Trait::PageData) => 3,
        Some(Unit::Wei) => 0,
        _ if layout.is(Trait::WebExport) => 1,
        _ => 2,
    }
}

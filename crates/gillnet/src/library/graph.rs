//! The graph of ETH transfers as two tables, for other libraries' networks.

use gillnet_detect::Scaling;
use gillnet_io::{Batches, Table};
use gillnet_ledger::{Label, Labels};
use gillnet_report::tables;

use crate::commands::FeatureFlags;
use crate::flags::{LabelFlags, named};
use crate::{Context, Error};

#[derive(clap::Args)]
pub(super) struct GraphFlags {
    #[command(flatten)]
    features: FeatureFlags,
    #[command(flatten)]
    labels: LabelFlags,
    #[arg(long, value_parser = named::<Scaling>())]
    scaling: Option<Scaling>,
    #[arg(long, conflicts_with = "scaling")]
    unscaled: bool,
}

impl GraphFlags {
    pub(super) fn tables(&self, context: &Context) -> Result<(Batches, Batches), Error> {
        if self.features.named(context)?.is_some() {
            return Err(Error::Usage("a graph has every account, so it takes no --accounts".into()));
        }
        let labels = if self.labels.paths().next().is_some() { self.labels.read(context)? } else { Labels::new() };
        self.features.compute(context, false, |workspace, accounts, sets| {
            let ledger = workspace.ledger;
            let label = |row: usize| labels.get(&ledger.address(accounts[row]));
            if !labels.is_empty() && (0..accounts.len()).all(|row| label(row).is_none()) {
                return Err(gillnet_detect::Error::NoLabelMatches(labels.len()).into());
            }
            let scaled = (!self.unscaled).then(|| [self.scaling.unwrap_or_default().apply(sets, accounts.len())]);
            let nodes = tables::features(ledger, accounts, scaled.as_ref().map_or(sets, |scaled| scaled))
                .integer("label", |row| label(row).map(|&label| i64::from(label == Label::Phishing)));
            let events: Vec<_> = workspace.events().collect();
            let links = Table::new(events.len())
                .integer("source", |row| i64::from(events[row].from))
                .integer("target", |row| i64::from(events[row].to))
                .f64("amount", |row| events[row].amount)
                .integer("time", |row| i64::from(events[row].time));
            Ok((nodes.to_arrow(), links.to_arrow()))
        })
    }
}

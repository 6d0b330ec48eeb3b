//! How well one trivial fact about an account gives its label away.

use gillnet_features::{Activity, Monitor};
use gillnet_learn::metrics::Ranking;
use gillnet_ledger::Ledger;
use serde::Serialize;

use crate::Example;

/// From here on, a score says more about how the data was collected than about the method.
const TELLING_AUC: f64 = 0.9;

#[derive(Clone, Debug, Serialize)]
pub struct Shortcut {
    pub feature: &'static str,
    /// From 0.5 to 1, whichever class is higher.
    pub auc: f64,
    /// `higher` or `lower`.
    pub phishers_are: &'static str,
    pub warning: Option<String>,
}

pub(super) fn audit(ledger: &Ledger, examples: &[Example], monitor: &Monitor) -> Vec<Shortcut> {
    type Fact = (&'static str, &'static str, fn(&Activity) -> f64);
    let facts: [Fact; 4] = [
        ("volume", "volume", Activity::volume),
        ("count", "activity", Activity::count),
        ("first_seen", "era", |own| own.first.into()),
        ("last_seen", "era", |own| own.last.into()),
    ];
    let activities: Vec<(Activity, bool)> =
        examples.iter().map(|example| (Activity::of(ledger, example.account), example.phishing)).collect();
    let shortcut = |(feature, remedy, value): Fact| {
        let signed = Ranking::new(activities.iter().map(|(own, phishing)| (value(own), *phishing))).auc();
        let (auc, phishers_are) = if signed >= 0.5 { (signed, "higher") } else { (1.0 - signed, "lower") };
        let warning = (auc >= TELLING_AUC).then(|| {
            format!("warning: {feature} alone nearly separates the classes (AUC {auc:.3}), so high scores here may not carry over to other data; try --match {remedy}")
        });
        warning.iter().for_each(|warning| monitor.note(warning));
        Shortcut { feature, auc, phishers_are, warning }
    };
    facts.map(shortcut).into()
}

//! Counts and times for Prometheus.

use std::time::Duration;

use axum::http::StatusCode;
use gillnet_detect::scan::Risk;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::desk::Desk;

type Labels<T, const N: usize> = [(&'static str, T); N];

pub(crate) struct Metrics {
    requests: Family<Labels<String, 2>, Counter>,
    seconds: Family<Labels<String, 1>, Histogram, fn() -> Histogram>,
    verdicts: Family<Labels<&'static str, 1>, Counter>,
    lookups: Family<Labels<&'static str, 1>, Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_125, 4.0, 10))),
            verdicts: Family::default(),
            lookups: Family::default(),
        }
    }
}

impl Metrics {
    /// `route` is a pattern, never a client's path, which would make labels without bound.
    pub(crate) fn request(&self, route: &str, status: StatusCode, took: Duration) {
        self.requests.get_or_create(&[("route", route.into()), ("status", status.as_str().into())]).inc();
        self.seconds.get_or_create(&[("route", route.into())]).observe(took.as_secs_f64());
    }

    pub(crate) fn verdict(&self, risk: Risk) {
        self.verdicts.get_or_create(&[("risk", risk.into())]).inc();
    }

    pub(crate) fn lookup(&self, outcome: &'static str) {
        self.lookups.get_or_create(&[("outcome", outcome)]).inc();
    }
}

/// In the OpenMetrics text format.
pub(crate) fn render(desk: &Desk) -> String {
    let (Metrics { requests, seconds, verdicts, lookups }, status) = (&desk.metrics, desk.status());
    let mut registry = Registry::with_prefix("gillnet");
    registry.register("http_requests", "Requests answered", requests.clone());
    registry.register("http_request_duration_seconds", "Time until the response began", seconds.clone());
    registry.register("verdicts", "Verdicts given for account lookups and screening", verdicts.clone());
    registry.register("explorer_lookups", "Accounts asked of the explorer", lookups.clone());
    let chain = status.chain.as_ref();
    let gauges = [
        ("healthy", "Whether /healthz passes", Some(u64::from(status.healthy))),
        ("file_transfers", "Transfers in the files", status.files.as_ref().map(|held| held.transfers as u64)),
        ("file_accounts", "Accounts in the files", status.files.as_ref().map(|held| held.accounts as u64)),
        ("chain_head_block", "The node's latest block", chain.and_then(|chain| chain.head)),
        ("chain_followed_block", "The latest block judged", chain.and_then(|chain| chain.block)),
        ("chain_blocks_behind", "Blocks waiting to be judged", chain.and_then(|chain| chain.behind)),
        ("alert_cursor", "The cursor of the latest alert or retraction", chain.map(|chain| chain.cursor)),
    ];
    for (name, help, value) in gauges {
        if let Some(value) = value {
            registry.register(name, help, ConstGauge::new(value as f64));
        }
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string grows");
    text
}

//! The ranking as an analyst and a wallet see it: a filtered queue, and a blocklist.

use gillnet_detect::scan::{Basis, Category, Decision, Risk, Verdict};
use gillnet_ledger::Address;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Desk;
use super::ranking::Standing;
use crate::extract::{Hex, lower_case, page_size, page_start};
use crate::problem::Problem;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum State {
    /// No analyst has decided.
    #[default]
    Open,
    Confirmed,
    Dismissed,
    Any,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Filter {
    /// Exactly this risk. By default, `high` and `medium`, unless the other filters ask for accounts below those.
    #[param(inline)]
    pub(crate) risk: Option<Risk>,
    /// `victim` also finds the victims that are themselves flagged.
    #[param(inline)]
    pub(crate) category: Option<Category>,
    #[param(inline)]
    pub(crate) basis: Option<Basis>,
    /// By default, `open`.
    #[param(inline)]
    pub(crate) state: Option<State>,
    /// The start of an address.
    #[param(pattern = "^(0x)?[0-9a-fA-F]{0,40}$")]
    pub(crate) prefix: Option<String>,
    #[param(maximum = 1_000_000_000)]
    pub(crate) offset: Option<usize>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    pub(crate) limit: Option<usize>,
}

/// Of the whole ranking, whatever the filter. The risks count open accounts only.
#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
pub(crate) struct Counts {
    pub(crate) high: usize,
    pub(crate) medium: usize,
    pub(crate) low: usize,
    /// An unknown account is ranked only if it is a victim or a service.
    pub(crate) unknown: usize,
    pub(crate) victims: usize,
    pub(crate) confirmed: usize,
    pub(crate) dismissed: usize,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Queued {
    #[serde(serialize_with = "lower_case")]
    #[schema(value_type = Hex)]
    pub(crate) address: Address,
    pub(crate) risk: Risk,
    pub(crate) category: Option<Category>,
    pub(crate) basis: Option<Basis>,
    pub(crate) score: Option<f32>,
    pub(crate) decision: Option<Decision>,
    /// The first of its verdict's reasons.
    pub(crate) reason: Option<String>,
    #[serde(skip)]
    pub(crate) verdict: Verdict,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct QueuePage {
    /// The accounts that pass the filter.
    pub(crate) total: usize,
    pub(crate) counts: Counts,
    pub(crate) accounts: Vec<Queued>,
}

impl Filter {
    /// Whether it asks for accounts below `medium` without naming a risk.
    pub(crate) fn lifts_risk(&self) -> bool {
        self.category.is_some()
            || self.basis.is_some_and(|basis| basis != Basis::Model)
            || self.state == Some(State::Dismissed)
    }

    fn admits(&self, standing: &Standing) -> bool {
        let (brief, state) = (&standing.brief, self.state.unwrap_or_default());
        let of_category = |category| match category {
            Category::Victim => standing.victim,
            category => brief.category == Some(category),
        };
        self.risk.map_or(self.lifts_risk() || brief.risk >= Risk::Medium, |risk| brief.risk == risk)
            && self.category.is_none_or(of_category)
            && self.basis.is_none_or(|basis| brief.basis == Some(basis))
            && match state {
                State::Open => standing.decision().is_none(),
                State::Confirmed => standing.decision() == Some(Decision::Confirmed),
                State::Dismissed => standing.decision() == Some(Decision::Dismissed),
                State::Any => true,
            }
    }

    /// The least and the greatest address with the prefix.
    fn span(&self) -> Result<[Address; 2], Problem> {
        let prefix = self.prefix.as_deref().unwrap_or_default().trim();
        let digits = prefix.strip_prefix("0x").unwrap_or(prefix);
        let ends = format!("0x{digits:0<40}").parse().ok().zip(format!("0x{digits:f<40}").parse().ok());
        ends.map(Into::into).ok_or_else(|| Problem::malformed("prefix must be at most 40 hex digits"))
    }
}

impl Counts {
    fn add(&mut self, standing: &Standing) {
        self.victims += usize::from(standing.victim);
        *match (standing.decision(), standing.brief.risk) {
            (Some(Decision::Confirmed), _) => &mut self.confirmed,
            (Some(Decision::Dismissed), _) => &mut self.dismissed,
            (None, Risk::High) => &mut self.high,
            (None, Risk::Medium) => &mut self.medium,
            (None, Risk::Low) => &mut self.low,
            (None, Risk::Unknown) => &mut self.unknown,
        } += 1;
    }
}

impl Desk {
    pub(crate) fn queue(&self, filter: &Filter) -> Result<QueuePage, Problem> {
        let ([least, greatest], offset, limit) =
            (filter.span()?, page_start(filter.offset)?, page_size(filter.limit, 50)?);
        let (mut total, mut counts, mut shown) = (0, Counts::default(), Vec::new());
        for (address, standing) in self.ranking.read().unwrap().iter() {
            counts.add(standing);
            if filter.admits(standing) && (least..=greatest).contains(&address) {
                if total >= offset && shown.len() < limit {
                    shown.push((address, *standing));
                }
                total += 1;
            }
        }
        let view = self.view_with(None);
        let queued = |(address, standing): (Address, Standing)| {
            let (brief, verdict) = (standing.brief, view.verdict(address)?);
            let reason = verdict.reasons.first().cloned();
            let (risk, category, basis, score) = (brief.risk, brief.category, brief.basis, brief.score);
            Ok(Queued { address, risk, category, basis, score, decision: standing.decision(), reason, verdict })
        };
        Ok(QueuePage { total, counts, accounts: shown.into_iter().map(queued).collect::<Result<_, Problem>>()? })
    }

    /// Gravest first. It includes those that the model alone flags only from `model_from` up.
    pub(crate) fn blocklist(&self, model_from: Option<Risk>) -> Vec<Address> {
        let ranking = self.ranking.read().unwrap();
        let flagged = ranking.iter().take_while(|(_, standing)| standing.brief.risk >= Risk::Medium);
        // The model's `high` in one source must not hide a rule's `medium` in the other.
        let blocked = |address| self.served().any(|judge| judge.read().unwrap().brief(address).is_blocked(model_from));
        flagged.filter(|each| each.1.brief.is_blocked(model_from) || blocked(each.0)).map(|each| each.0).collect()
    }
}

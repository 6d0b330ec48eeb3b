//! The transfers behind a verdict: who paid the account, and where the money went.

use std::cmp::Reverse;

use gillnet_ledger::{AccountId, Address, Approval, ApprovalKind, Ledger, Row, Time, Token, TxHash, U256, Wei};
use serde::Serialize;
use utoipa::ToSchema;

use super::dealings::{Party, parties, payments};

/// The most victims, cash-outs, and transactions of each direction that a verdict spells out.
const MOST_SHOWN: usize = 10;

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Evidence {
    /// The largest in and out, oldest first. For a victim, its payments to accounts at high risk.
    pub transactions: Vec<Transaction>,
    /// The largest payers that were not paid back, of a flagged account.
    pub victims: Vec<Flow>,
    pub victim_count: usize,
    /// What all of them paid.
    #[serde(serialize_with = "super::as_text")]
    #[schema(value_type = String)]
    pub victim_wei: Wei,
    /// Its largest payees.
    pub cash_outs: Vec<Flow>,
    pub approvals: Vec<Grant>,
    /// Where each of the transactions is in the ledger.
    #[serde(skip)]
    rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct Transaction {
    #[schema(value_type = u32)]
    pub time: Time,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub from: Address,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub to: Address,
    #[serde(serialize_with = "super::as_text")]
    #[schema(value_type = String)]
    pub wei: Wei,
    #[schema(value_type = Option<String>)]
    pub hash: Option<TxHash>,
    pub block: Option<u32>,
    /// What moved, if not ETH.
    pub token: Option<Box<TokenAmount>>,
    /// Whether a rule's finding rests on it.
    pub proof: bool,
    /// Whether an attacker planted it: a forged log, or a poisoner's dust.
    pub planted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct TokenAmount {
    #[serde(serialize_with = "super::lower_case_if_any")]
    #[schema(value_type = Option<String>)]
    pub contract: Option<Address>,
    /// Chosen by the token's author, so hostile. Empty where unknown.
    pub symbol: String,
    pub decimals: Option<u8>,
    /// In the token's smallest unit.
    #[serde(serialize_with = "super::as_text")]
    #[schema(value_type = String)]
    pub amount: U256,
}

/// All that went one way between two accounts.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Flow {
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub address: Address,
    #[serde(serialize_with = "super::as_text")]
    #[schema(value_type = String)]
    pub wei: Wei,
    pub transfers: usize,
}

/// An approval that a rule cites.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Grant {
    pub kind: ApprovalKind,
    #[schema(value_type = u32)]
    pub time: Time,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub owner: Address,
    #[serde(serialize_with = "super::lower_case")]
    #[schema(value_type = String)]
    pub spender: Address,
    #[serde(serialize_with = "super::lower_case_if_any")]
    #[schema(value_type = Option<String>)]
    pub token: Option<Address>,
    #[schema(value_type = Option<String>)]
    pub hash: Option<TxHash>,
    pub block: Option<u32>,
}

impl TokenAmount {
    pub fn new(token: &Token, amount: U256) -> Self {
        let decimals = if token.nft { Some(0) } else { token.decimals };
        Self { contract: token.contract, symbol: token.symbol.clone(), decimals, amount }
    }
}

impl Transaction {
    pub fn of(ledger: &Ledger, row: Row) -> Self {
        let (columns, at) = (ledger.columns(), row as usize);
        let address = |end: AccountId| ledger.addresses().get(end.index()).copied().unwrap_or_default();
        Self {
            time: columns.time[at],
            from: address(columns.from[at]),
            to: address(columns.to[at]),
            wei: columns.wei[at],
            hash: columns.hash.get(row),
            block: columns.block.get(row),
            token: columns.token.get(row).map(|(token, amount)| Box::new(TokenAmount::new(token, amount))),
            proof: false,
            planted: ledger.is_planted(row),
        }
    }
}

impl Evidence {
    /// A rule's proof, then the rest by the ETH moved.
    pub fn largest_first(&self) -> Vec<&Transaction> {
        let mut transactions: Vec<&Transaction> = self.transactions.iter().collect();
        transactions.sort_by_key(|transaction| Reverse((transaction.proof, transaction.wei)));
        transactions
    }

    /// Adds the largest of these rows.
    pub(super) fn cite(&mut self, ledger: &Ledger, rows: impl IntoIterator<Item = Row>) {
        let (columns, mut rows) = (ledger.columns(), rows.into_iter().collect::<Vec<Row>>());
        let size = |&row: &Row| (Reverse(columns.wei[row as usize]), columns.time[row as usize]);
        let rest = |&row: &Row| {
            let ends = [columns.from[row as usize], columns.to[row as usize]];
            (ends.map(|end| ledger.address(end)), columns.hash.get(row))
        };
        if rows.len() > MOST_SHOWN {
            rows.select_nth_unstable_by(MOST_SHOWN, |a, b| size(a).cmp(&size(b)).then_with(|| rest(a).cmp(&rest(b))));
        }
        self.add(ledger, rows, false);
    }

    /// Adds the first of the rows that a rule gives.
    pub(super) fn cite_as_proof(&mut self, ledger: &Ledger, rows: impl IntoIterator<Item = Row>) {
        self.add(ledger, first_distinct(rows), true);
    }

    pub(super) fn cite_approvals(&mut self, ledger: &Ledger, positions: impl IntoIterator<Item = u32>) {
        self.approvals.extend(first_distinct(positions).into_iter().map(|at| {
            let Approval { kind, time, owner, spender, token, hash, block, .. } = ledger.approvals()[at as usize];
            Grant { kind, time, owner, spender, token, hash, block }
        }));
    }

    fn add(&mut self, ledger: &Ledger, rows: Vec<Row>, proof: bool) {
        // A scan holds these for every victim, and most have one.
        self.transactions.reserve_exact(rows.len().min(MOST_SHOWN));
        for row in rows.into_iter().take(MOST_SHOWN) {
            match self.rows.iter().position(|&cited| cited == row) {
                Some(at) => self.transactions[at].proof |= proof,
                None => {
                    let transaction = Transaction { proof, ..Transaction::of(ledger, row) };
                    let at = self.transactions.partition_point(|other| *other <= transaction);
                    self.transactions.insert(at, transaction);
                    self.rows.insert(at, row);
                }
            }
        }
    }

    /// The account's largest transfers and payees, and the payers that `is_victim` accepts.
    pub(super) fn of(ledger: &Ledger, account: AccountId, is_victim: impl Fn(&Party) -> bool) -> Self {
        let parties = parties(ledger, account);
        let largest = |way: usize, keep: &dyn Fn(&Party) -> bool| {
            let mut kept: Vec<&Party> =
                parties.iter().filter(|party| party.transfers[way] > 0 && keep(party)).collect();
            kept.sort_by_key(|party| Reverse(party.wei[way]));
            let flow = |party: &&Party| Flow {
                address: ledger.address(party.account),
                wei: party.wei[way],
                transfers: party.transfers[way],
            };
            (
                kept.iter().take(MOST_SHOWN).map(flow).collect(),
                kept.len(),
                kept.iter().fold(0, |sum: Wei, party| sum.saturating_add(party.wei[way])),
            )
        };
        let ((victims, victim_count, victim_wei), (cash_outs, ..)) = (largest(0, &is_victim), largest(1, &|_| true));
        let mut evidence = Self { victims, victim_count, victim_wei, cash_outs, ..Self::default() };
        for direction in [false, true] {
            evidence.cite(
                ledger,
                payments(ledger, account).filter(|payment| payment.2 == direction).map(|payment| payment.0),
            );
        }
        evidence
    }
}

fn first_distinct(items: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut seen = hashbrown::HashSet::new();
    items.into_iter().filter(|&item| seen.insert(item)).take(MOST_SHOWN).collect()
}

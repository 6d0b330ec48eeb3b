//! Each account's role and balance.

use gillnet_ledger::Label;

pub(crate) type Id = u32;
/// Amounts are whole gwei, so that a balance fits 64 bits.
pub(crate) type Gwei = u64;

pub(crate) const ETH: Gwei = 1_000_000_000;
/// Less than this is not worth a transfer.
const DUST: Gwei = ETH / 10_000;

/// The part that an account plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    User,
    /// A user whom many others pay.
    Merchant,
    /// Is paid once and never spends.
    Holder,
    /// A hot wallet. Only these hold ETH from before the chain starts.
    Exchange,
    /// Passes each receipt on to its exchange.
    Deposit,
    Crowdsale,
    Phisher,
    /// Gathers the takings of a campaign's phishers.
    Collector,
}

impl Role {
    pub fn label(self) -> Label {
        if matches!(self, Self::Phisher | Self::Collector) { Label::Phishing } else { Label::Benign }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Payment {
    pub(crate) from: Id,
    pub(crate) to: Id,
    pub(crate) amount: Gwei,
}

#[derive(Clone)]
struct Account {
    balance: Gwei,
    role: Role,
    appeared: bool,
}

#[derive(Clone)]
pub(crate) struct Accounts {
    all: Vec<Account>,
    limit: usize,
}

impl Accounts {
    pub(crate) fn new(limit: usize) -> Self {
        Self { all: Vec::with_capacity(limit), limit }
    }

    /// How many more may be opened.
    pub(crate) fn spare(&self) -> usize {
        self.limit - self.all.len()
    }

    pub(crate) fn open(&mut self, role: Role) -> Id {
        assert!(self.spare() > 0, "actors stay within the number of accounts");
        let balance = if role == Role::Exchange { Gwei::MAX / 2 } else { 0 };
        self.all.push(Account { balance, role, appeared: false });
        (self.all.len() - 1) as Id
    }

    /// The most that `id` can send after paying `fee`, if that is worth sending.
    pub(crate) fn spendable(&self, id: Id, fee: Gwei) -> Option<Gwei> {
        self.all[id as usize].balance.checked_sub(fee).filter(|&rest| rest >= DUST)
    }

    pub(crate) fn settle(&mut self, payment: Payment, fee: Gwei) {
        let payer = &mut self.all[payment.from as usize];
        payer.balance -= payment.amount + fee;
        payer.appeared = true;
        let payee = &mut self.all[payment.to as usize];
        payee.balance += payment.amount;
        payee.appeared = true;
    }

    /// The accounts that have sent or received.
    pub(crate) fn appeared(&self) -> impl Iterator<Item = (Id, Role)> {
        (0..).zip(&self.all).filter(|(_, account)| account.appeared).map(|(id, account)| (id, account.role))
    }
}

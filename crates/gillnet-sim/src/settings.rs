//! The size and seed of a chain.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most accounts that may appear. Nearly all do, given twice as many transfers.
    pub accounts: u64,
    /// The exact number of transfers.
    pub transfers: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    #[error("a simulated chain has 2 to {max} accounts, not {0}", max = Settings::MAX_ACCOUNTS)]
    Accounts(u64),
    #[error("a simulated chain has 1 to {max} transfers, not {0}", max = Settings::MAX_TRANSFERS)]
    Transfers(u64),
    #[error("{transfers} transfers cannot involve {accounts} accounts: ask for more transfers or fewer accounts")]
    TooFewTransfers { accounts: u64, transfers: u64 },
}

impl Settings {
    pub const MAX_ACCOUNTS: u64 = 100_000_000;
    pub const MAX_TRANSFERS: u64 = 100_000_000;

    pub(crate) fn check(self) -> Result<(), SettingsError> {
        let Self { accounts, transfers, .. } = self;
        if !(2..=Self::MAX_ACCOUNTS).contains(&accounts) {
            Err(SettingsError::Accounts(accounts))
        } else if !(1..=Self::MAX_TRANSFERS).contains(&transfers) {
            Err(SettingsError::Transfers(transfers))
        } else if accounts > 2 * transfers {
            Err(SettingsError::TooFewTransfers { accounts, transfers })
        } else {
            Ok(())
        }
    }

    /// The accounts that the transfers suffice to bring to life, which sets how many of each actor there are.
    pub(crate) fn population(self) -> usize {
        self.accounts.min(self.transfers / 2) as usize
    }
}

//! The chain as an iterator: the agenda's errands, merged in time order with the users' own transfers.

use std::borrow::Cow;

use gillnet_ledger::{Address, Labels, Time, Transfer, TxHash, WEI_PER_ETH, Wei};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::accounts::{ETH, Gwei, Id, Payment};
use crate::actors::exchange::Exchanges;
use crate::actors::users::Users;
use crate::actors::{crowdsale, phisher};
use crate::agenda::Errand;
use crate::calendar::{END, START, block_at};
use crate::world::World;
use crate::{Role, Settings, SettingsError};

/// Successful ETH transfers from September 2022 to May 2025, in time order. The same settings give the same chain.
#[derive(Clone)]
pub struct Chain {
    world: World,
    users: Users,
    /// When a user next acts, in Unix seconds.
    users_clock: f64,
    address_key: u64,
    hash_key: u64,
}

/// A transfer before it is given addresses, a hash and a block.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    payment: Payment,
    time: Time,
    serial: u32,
}

impl Chain {
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        settings.check()?;
        let mut world = World::new(settings);
        let (address_key, hash_key) = (world.dice.within(0..=u64::MAX), world.dice.within(0..=u64::MAX));
        let exchanges = Exchanges::open(&mut world);
        phisher::plan(&mut world, &exchanges);
        crowdsale::plan(&mut world, &exchanges);
        Ok(Self { world, users: Users::new(exchanges), users_clock: START.into(), address_key, hash_key })
    }

    /// Every account of the whole chain, with its role. Transfers not yet taken are played on a copy, so this is
    /// quickest after the last.
    pub fn roles(&self) -> impl Iterator<Item = (Address, Role)> + use<> {
        let mut chain = Cow::Borrowed(self);
        while chain.len() > 0 {
            chain.to_mut().step();
        }
        let key = self.address_key;
        let roles: Vec<_> = chain.world.accounts.appeared().collect();
        roles.into_iter().map(move |(id, role)| (address(key, id), role))
    }

    /// The label of each account in [`roles`](Self::roles).
    pub fn labels(&self) -> Labels {
        self.roles().map(|(address, role)| (address, role.label())).collect()
    }

    pub(crate) fn step(&mut self) -> Option<Step> {
        if self.world.transfers_left == 0 {
            return None;
        }
        let payment = loop {
            if let Some(payment) = self.try_next_payment() {
                break payment;
            }
        };
        self.world.transfers_left -= 1;
        Some(Step { payment, time: self.world.now, serial: self.world.transfers_left as u32 })
    }

    /// `None` if an errand came to nothing, which leaves its transfer to the users.
    fn try_next_payment(&mut self) -> Option<Payment> {
        let Self { world, users, users_clock, .. } = self;
        let users_turn = if world.free_transfers() > 0 { *users_clock as Time } else { Time::MAX };
        if let Some((time, errand)) = world.agenda.take_due(users_turn) {
            world.now = time;
            *users_clock = users_clock.max(time.into());
            return match errand {
                Errand::Sweep { from, to } => world.pay(from, to, Gwei::MAX),
                Errand::Attract { payee, typical_milli_eth } => {
                    users.attract(world, payee, f64::from(typical_milli_eth) / 1e3)
                }
            };
        }
        world.now = users_turn;
        // A Poisson stream at the rate that spends the free transfers by the end.
        let share = world.dice.exponential() / world.free_transfers() as f64;
        *users_clock += (f64::from(END) - *users_clock).max(0.0) * share.min(1.0);
        Some(users.act(world))
    }

    /// What turns this chain's steps into transfers, on any thread.
    pub(crate) fn namer(&self) -> impl Fn(Step) -> Transfer + Sync + use<> {
        let Self { address_key, hash_key, .. } = *self;
        move |Step { payment, time, serial }| {
            let block = block_at(time);
            let (from, to) = (address(address_key, payment.from), address(address_key, payment.to));
            let wei = Wei::from(payment.amount) * (WEI_PER_ETH / Wei::from(ETH));
            Transfer {
                hash: Some(TxHash::new(scramble(hash_key, serial))),
                block: Some(block.number),
                ..Transfer::payment(from, to, wei, block.time)
            }
        }
    }
}

impl Iterator for Chain {
    type Item = Transfer;

    fn next(&mut self) -> Option<Transfer> {
        self.step().map(self.namer())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.world.transfers_left, Some(self.world.transfers_left))
    }
}

impl ExactSizeIterator for Chain {}

fn address(key: u64, id: Id) -> Address {
    Address::new(scramble(key, id))
}

/// Random-looking bytes that differ for each `number`: SplitMix64's first word is a bijection of its seed.
pub(crate) fn scramble<const N: usize>(key: u64, number: u32) -> [u8; N] {
    let mut bytes = [0; N];
    SplitMix64::seed_from_u64(key ^ u64::from(number)).fill_bytes(&mut bytes);
    bytes
}

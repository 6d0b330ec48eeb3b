//! Seeded traffic of every kind: payments, inner calls, tokens, approvals, a phisher and poisoners.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::node::{Anvil, ETH};
use crate::support::{Pay, Scratch, address, phisher};

const TRANSFER: &str = "ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
const APPROVAL: &str = "8c5be1e5ebec7d5bd14f71427d1e84f3dd0314c0f7b2291e5b200ac8c7c3b925";
const TOKEN: u32 = 7;
const FORWARDER: u32 = 8;
const KNOWN: std::ops::Range<u32> = 500..700;

pub(crate) struct Traffic {
    pub(crate) dice: Xoshiro256PlusPlus,
    /// What the phisher, account 1, has yet to do, last first.
    scam: Vec<Pay>,
}

impl Traffic {
    /// Deploys the contracts, and writes `known.txt`.
    pub(crate) fn new(anvil: &Anvil, scratch: &Scratch) -> Self {
        // It logs its input's first three words as topics, and the fourth as data.
        anvil.set_code(&address(TOKEN), "6060 35 6000 52 6040 35 6020 35 6000 35 6020 6000 a3 00");
        // It passes what it is paid to the address in its input.
        anvil.set_code(&address(FORWARDER), "6000 6000 6000 6000 34 6000 35 5a f1 00");
        anvil.mine();
        scratch.write("known.txt", KNOWN.map(|account| address(account) + "\n").collect::<String>());
        let mut scam = phisher(1);
        scam.sort_by_key(|payment| std::cmp::Reverse(payment.time));
        Self { dice: Xoshiro256PlusPlus::seed_from_u64(7), scam }
    }

    /// Mines a block, and gives its hash.
    pub(crate) fn mine(&mut self, anvil: &Anvil) -> String {
        if let Some(payment) = self.scam.pop() {
            anvil.pay(&address(payment.from), &address(payment.to), (payment.eth * 1e18) as u128);
            let wait = self.scam.last().map_or(12, |next| next.time - payment.time);
            anvil.call("anvil_setBlockTimestampInterval", json!([wait.max(12)]));
        }
        for _ in 0..self.dice.random_range(0..4) {
            self.transactions().into_iter().for_each(|transaction| drop(anvil.send(transaction)));
        }
        anvil.mine();
        head(anvil)
    }

    /// Replaces the latest blocks with as many, of which the first pays a known account.
    pub(crate) fn reorganise(&mut self, anvil: &Anvil, depth: u64) -> String {
        let funded = anvil.call("eth_accounts", json!([]))[0].take();
        let payment =
            json!({"from": funded, "to": address(self.dice.random_range(KNOWN)), "value": "0xde0b6b3a7640000"});
        anvil.call("anvil_reorg", json!([depth, [[payment, 0]]]));
        head(anvil)
    }

    fn transactions(&mut self) -> Vec<Value> {
        let [from, to] = [20..30, 30..45].map(|users| address(self.dice.random_range(users)));
        let (known, wei) = (address(self.dice.random_range(KNOWN)), self.dice.random_range(1..2_000) * ETH / 1_000);
        let pay = |from: &str, to: &str, wei: u128| json!({"from": from, "to": to, "value": format!("{wei:#x}")});
        let log = |sender: &str, topic: &str, other: &str, amount: u128| {
            let input = format!("0x{topic}{:0>64}{:0>64}{amount:064x}", &from[2..], &other[2..]);
            json!({"from": sender, "to": address(TOKEN), "input": input})
        };
        match self.dice.random_range(0..6) {
            0 => vec![pay(&from, &to, wei)],
            1 => vec![pay(&from, &known, wei)],
            2 => {
                let input = format!("0x{:0>64}", &known[2..]);
                vec![json!({"from": from, "to": address(FORWARDER), "value": format!("{wei:#x}"), "input": input})]
            }
            3 => vec![log(&from, TRANSFER, &to, wei)],
            4 => vec![log(&from, APPROVAL, &known, wei), log(&known, TRANSFER, &known, wei)],
            _ => {
                let [real, fake] = [0; 2].map(|_| self.dice.random::<u128>());
                let [real, fake] = [real, fake].map(|middle| format!("0x9a3c{middle:032x}{:04x}", real as u16));
                vec![
                    log(&from, TRANSFER, &real, wei),
                    pay(&from, &real, wei),
                    pay(&fake, &from, 1),
                    log(&fake, TRANSFER, &fake, 0),
                ]
            }
        }
    }
}

pub(crate) fn head(anvil: &Anvil) -> String {
    anvil.call("eth_getBlockByNumber", json!(["latest", false]))["hash"].as_str().unwrap().to_owned()
}

use std::collections::BTreeSet;
use std::sync::Arc;

use gillnet_ledger::{Address, Approval, Chain, Kind, Ledger, Row, Token, Transfer, TxHash, U256};
use gillnet_rules::{Finding, Role, Rule, Rules, Settings};
use gillnet_sim::Script;

pub(crate) const USDT: &str = "0xdAC17F958D2ee523a2206206994597C13D831ec7";

/// An address that looks random.
pub(crate) fn account(number: u64) -> Address {
    let word = |part: u64| {
        let mixed = (3 * number + part + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9).to_be_bytes()
    };
    Address::from_slice(&[word(0), word(1), word(2)].concat()[..20])
}

/// It shares exactly these digits at the ends, and none between them.
pub(crate) fn lookalike(of: Address, leading: usize, trailing: usize) -> Address {
    let shift = 1 + (leading + trailing) as u32 % 15;
    let digit = |(at, c): (usize, char)| {
        let other = char::from_digit((c.to_digit(16).unwrap() + shift) % 16, 16).unwrap();
        if (leading..40 - trailing).contains(&at) { other } else { c }
    };
    format!("{of:x}").char_indices().map(digit).collect::<String>().parse().unwrap()
}

pub(crate) fn token(contract: Address, symbol: &str) -> Arc<Token> {
    Arc::new(Token { contract: Some(contract), symbol: symbol.into(), decimals: Some(6), nft: false })
}

pub(crate) fn usdt() -> Arc<Token> {
    token(USDT.parse().unwrap(), "USDT")
}

/// A token, from, to, and whole tokens.
pub(crate) type Log<'a> = (&'a Arc<Token>, Address, Address, f64);

/// A chain with a transaction a block.
#[derive(Clone, Default)]
pub(crate) struct Story {
    pub(crate) chain: Chain,
    pub(crate) settings: Settings,
    pub(crate) transfers: Vec<Transfer>,
    pub(crate) approvals: Vec<Approval>,
}

impl Story {
    pub(crate) fn of(script: &Script) -> Self {
        Self { transfers: script.transfers.clone(), approvals: script.approvals.clone(), ..Self::default() }
    }

    /// Those of the block `of`, as if they were in the block `at`.
    fn approvals(&self, of: &Transfer, at: &Transfer) -> Vec<Approval> {
        let approvals = self.approvals.iter().filter(|approval| approval.block == of.block);
        approvals.map(|approval| Approval { time: at.time, block: at.block, ..approval.clone() }).collect()
    }

    pub(crate) fn pay(&mut self, from: Address, to: Address, eth: f64) -> &mut Self {
        let block = self.transfers.last().and_then(|last| last.block).unwrap_or(0) + 1;
        let payment =
            Transfer::payment(from, to, (eth * 1e9).round() as u128 * 1_000_000_000, 1_700_000_000 + 12 * block);
        let hash = Some(TxHash::from(U256::from(block)));
        self.transfers.push(Transfer { hash, block: Some(block), index: Some(0), ..payment });
        self
    }

    /// A call to the first log's token.
    pub(crate) fn call(&mut self, signer: Address, logs: &[Log]) -> &mut Self {
        self.call_at(signer, logs[0].0.contract.unwrap(), logs)
    }

    pub(crate) fn call_at(&mut self, signer: Address, contract: Address, logs: &[Log]) -> &mut Self {
        let call = self.pay(signer, contract, 0.0).transfers.last().unwrap().clone();
        self.transfers.extend((0..).zip(logs).map(|(position, &(token, from, to, whole))| Transfer {
            kind: Kind::Token,
            from: Some(from),
            to: Some(to),
            amount: U256::from((whole * 1e6).round() as u128),
            sender: Some(signer),
            position: Some(position),
            token: Some(Arc::clone(token)),
            ..call.clone()
        }));
        self
    }

    pub(crate) fn send(&mut self, token: &Arc<Token>, from: Address, to: Address, whole: f64) -> &mut Self {
        self.call(from, &[(token, from, to, whole)])
    }

    /// One account's export, which names a signer only where it is the owner.
    pub(crate) fn export(&self, owner: Address) -> Self {
        let own = self.transfers.iter().filter(|transfer| [transfer.from, transfer.to].contains(&Some(owner)));
        let rows = own.map(|row| Transfer { sender: row.sender.filter(|&signer| signer == owner), ..row.clone() });
        Self { transfers: rows.collect(), ..self.clone() }
    }

    /// Changes every row, and drops those for which `change` says false.
    pub(crate) fn edited(&self, change: impl FnMut(&mut Transfer) -> bool) -> Self {
        let mut story = self.clone();
        story.transfers.retain_mut(change);
        story
    }

    /// Without hashes, blocks, signers, decimals or the transactions that carried no ETH to a token.
    pub(crate) fn bare(&self) -> Self {
        let calls: BTreeSet<_> = self.transfers.iter().filter(|row| row.token.is_some()).map(|row| row.time).collect();
        self.edited(|row| {
            (row.hash, row.block, row.index, row.sender) = (None, None, None, None);
            row.token = row.token.as_ref().map(|token| Arc::new(Token { decimals: None, ..Token::clone(token) }));
            row.token.is_some() || !calls.contains(&row.time)
        })
    }

    pub(crate) fn ledger(&self) -> Ledger {
        Ledger::from_iter(self.transfers.iter().cloned()).with_chain(self.chain).with_approvals(self.approvals.clone())
    }

    /// What the rules find in the whole, which must be what they find by block, with some blocks undone and redone.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let mut whole = self.ledger();
        let found = Rules::new(&self.settings).advance(&mut whole).to_vec();

        let (mut ledger, mut rules) = (Ledger::growing(self.chain), Rules::new(&self.settings));
        let blocks: Vec<&[Transfer]> = self.transfers.chunk_by(|a, b| a.time == b.time).collect();
        let mut by_block = Vec::new();
        for (at, block) in blocks.iter().enumerate() {
            // A fork in which the next blocks come first.
            let mark = ledger.mark();
            for later in blocks[at..].iter().take(3).rev() {
                let early =
                    later.iter().map(|row| Transfer { time: block[0].time, block: block[0].block, ..row.clone() });
                ledger.extend(&early.collect::<Vec<_>>(), &self.approvals(&later[0], &block[0]));
                rules.advance(&mut ledger);
            }
            rules.rewind(&mut ledger, mark);
            ledger.rewind(mark);
            ledger.extend(block, &self.approvals(&block[0], &block[0]));
            by_block.extend_from_slice(rules.advance(&mut ledger));
        }
        assert_eq!(by_block, found);
        assert!((0..whole.len() as Row).all(|row| whole.is_planted(row) == ledger.is_planted(row)));
        found
    }

    pub(crate) fn with_role(&self, wanted: impl Fn(Role) -> bool) -> BTreeSet<(Address, Rule)> {
        self.findings().iter().filter(|finding| wanted(finding.role)).map(|found| (found.subject, found.rule)).collect()
    }

    /// Those that are suspected or accused, in any rule.
    pub(crate) fn charged(&self) -> BTreeSet<Address> {
        self.with_role(|role| role >= Role::Suspected).into_iter().map(|charge| charge.0).collect()
    }
}

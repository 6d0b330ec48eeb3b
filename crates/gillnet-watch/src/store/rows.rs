//! Transfers and approvals to and from their tables, with nothing lost.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use gillnet_ledger::{Address, Approval, ApprovalKind, Kind, Token, Transfer, TxHash, U256};
use rusqlite::types::{FromSqlError, ValueRef};
use rusqlite::{Connection, Error, Result, Row, params};

use super::Stamp;

/// A kind is stored as its place here. With a transfer's kind goes whether its token is an NFT.
const KINDS: [(Kind, bool); 4] =
    [(Kind::Transaction, false), (Kind::Internal, false), (Kind::Token, false), (Kind::Token, true)];
const APPROVAL_KINDS: [ApprovalKind; 5] = [
    ApprovalKind::Allowance,
    ApprovalKind::Item,
    ApprovalKind::Operator,
    ApprovalKind::Permit2,
    ApprovalKind::Delegation,
];

/// Lets the rows of a token share it.
#[derive(Default)]
pub(super) struct Tokens(HashMap<Option<[u8; 20]>, Arc<Token>>);

pub(super) fn write_transfers(connection: &Connection, block: u64, transfers: &[Transfer]) -> Result<()> {
    let mut insert = connection
        .prepare_cached("INSERT INTO transfer_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut amount = String::new();
    for (row, transfer) in transfers.iter().enumerate() {
        let token = transfer.token.as_deref().filter(|_| transfer.kind == Kind::Token);
        insert.execute(params![
            int(block),
            row as i64,
            code(&KINDS, (transfer.kind, token.is_some_and(|token| token.nft))),
            bytes(transfer.from),
            bytes(transfer.to),
            decimal(transfer.amount, &mut amount),
            transfer.failed,
            transfer.hash.map(|hash| hash.0),
            transfer.index,
            transfer.position.map(int),
            transfer.creation,
            bytes(transfer.sender),
            transfer.nonce,
            transfer.gas,
            transfer.gas_used,
            transfer.gas_price.map(int),
            bytes(token.and_then(|token| token.contract)),
            token.map(|token| &token.symbol),
            token.and_then(|token| token.decimals),
        ])?;
    }
    Ok(())
}

pub(super) fn read_transfers(connection: &Connection, block: Stamp, tokens: &mut Tokens) -> Result<Vec<Transfer>> {
    let mut query = connection.prepare_cached("SELECT * FROM transfer_rows WHERE block = ? ORDER BY row")?;
    let read = |row: &Row| {
        let (kind, nft) = kind(&KINDS, row)?;
        Ok(Transfer {
            kind,
            from: address(row, 3)?,
            to: address(row, 4)?,
            amount: parsed(row, 5)?,
            time: block.time,
            failed: row.get(6)?,
            hash: row.get::<_, Option<_>>(7)?.map(TxHash::new),
            block: block.number.try_into().ok(),
            index: row.get(8)?,
            position: row.get::<_, Option<_>>(9)?.map(i64::cast_unsigned),
            creation: row.get(10)?,
            sender: address(row, 11)?,
            nonce: row.get(12)?,
            gas: row.get(13)?,
            gas_used: row.get(14)?,
            gas_price: row.get::<_, Option<_>>(15)?.map(i64::cast_unsigned),
            token: (kind == Kind::Token).then(|| tokens.read(row, nft)).transpose()?,
        })
    };
    query.query_map([int(block.number)], read)?.collect()
}

impl Tokens {
    fn read(&mut self, row: &Row, nft: bool) -> Result<Arc<Token>> {
        let contract: Option<[u8; 20]> = row.get(16)?;
        let (symbol, decimals) = (row.get_ref(17)?.as_str_or_null()?.unwrap_or_default(), row.get(18)?);
        let token = self.0.entry(contract).or_default();
        let contract = contract.map(Address::new);
        if (token.contract, token.symbol.as_str(), token.decimals, token.nft) != (contract, symbol, decimals, nft) {
            *token = Arc::new(Token { contract, symbol: symbol.into(), decimals, nft });
        }
        Ok(Arc::clone(token))
    }
}

pub(super) fn write_approvals(connection: &Connection, block: u64, approvals: &[Approval]) -> Result<()> {
    let mut insert = connection.prepare_cached("INSERT INTO approval_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut amount = String::new();
    for (row, approval) in approvals.iter().enumerate() {
        insert.execute(params![
            int(block),
            row as i64,
            code(&APPROVAL_KINDS, approval.kind),
            approval.owner.into_array(),
            approval.spender.into_array(),
            bytes(approval.token),
            decimal(approval.amount, &mut amount),
            approval.hash.map(|hash| hash.0),
            approval.index,
            approval.position.map(int),
            bytes(approval.sender),
        ])?;
    }
    Ok(())
}

pub(super) fn read_approvals(connection: &Connection, block: Stamp) -> Result<Vec<Approval>> {
    let mut query = connection.prepare_cached("SELECT * FROM approval_rows WHERE block = ? ORDER BY row")?;
    let read = |row: &Row| {
        Ok(Approval {
            kind: kind(&APPROVAL_KINDS, row)?,
            owner: Address::new(row.get(3)?),
            spender: Address::new(row.get(4)?),
            token: address(row, 5)?,
            amount: parsed(row, 6)?,
            time: block.time,
            hash: row.get::<_, Option<_>>(7)?.map(TxHash::new),
            block: block.number.try_into().ok(),
            index: row.get(8)?,
            position: row.get::<_, Option<_>>(9)?.map(i64::cast_unsigned),
            sender: address(row, 10)?,
        })
    };
    query.query_map([int(block.number)], read)?.collect()
}

fn code<T: PartialEq>(kinds: &[T], kind: T) -> Option<u8> {
    kinds.iter().position(|known| *known == kind).map(|at| at as u8)
}

fn kind<T: Copy>(kinds: &[T], row: &Row) -> Result<T> {
    let code: u8 = row.get(2)?;
    kinds.get(usize::from(code)).copied().ok_or(Error::IntegralValueOutOfRange(2, code.into()))
}

fn bytes(address: Option<Address>) -> Option<[u8; 20]> {
    address.map(Address::into_array)
}

fn address(row: &Row, column: usize) -> Result<Option<Address>> {
    Ok(row.get::<_, Option<_>>(column)?.map(Address::new))
}

fn decimal(amount: U256, buffer: &mut String) -> &str {
    buffer.clear();
    write!(buffer, "{amount}").expect("a string grows");
    buffer
}

/// A value that is stored as its text.
pub(super) fn parsed<T: std::str::FromStr>(row: &Row, column: usize) -> Result<T> {
    let value: ValueRef = row.get_ref(column)?;
    Ok(value.as_str()?.parse().map_err(|_| FromSqlError::InvalidType)?)
}

/// SQLite's integers are signed, so a number keeps its bits and not its value.
pub(super) fn int(number: u64) -> i64 {
    number.cast_signed()
}

pub(super) fn whole(row: &Row, column: usize) -> Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

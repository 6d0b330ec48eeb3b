//! What a column can mean, and the names that say so.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    From,
    To,
    Value,
    /// With `ValueOut`, the amount as the account's statement shows it.
    ValueIn,
    ValueOut,
    Time,
    /// The time itself where there is no other, or the day for a time of day.
    Date,
    Hash,
    Block,
    Index,
    /// True, or an error's text, where the row failed.
    Failed,
    Status,
    /// A status that means nothing before the Byzantium fork.
    Receipt,
    /// An error's text, which counts only where no other column gives the outcome.
    ErrorCode,
    Nonce,
    Gas,
    GasUsed,
    GasPrice,
    Token,
    /// The contract created or the token moved, as the row shows.
    Contract,
    Created,
    Creation,
    Symbol,
    Decimals,
    TokenId,
    Sender,
    Type,
    CallType,
    LogIndex,
    Position,
    TracePath,
    Depth,
    Refund,
    Address,
    Topics,
    Topic1,
    Topic2,
    Topic3,
    Data,
    Removed,
    Authorizations,
    Chain,
    FromCoverage,
    ToCoverage,
}

/// Each role, in the enum's order, with its name for `--column` and then its columns' plain names, best first.
/// Amounts have a grammar of their own.
#[rustfmt::skip]
const ROLES: [(Role, &str, &str); Role::COUNT] = [
    (Role::From, "from", "from fromaddress fromaddr actionfrom fromhash addressfrom sender senderaddress fromaccount \
        fromwallet senderwallet sourceaddress payer source src txfrom transactionfrom actionaddress"),
    (Role::To, "to", "to toaddress toaddr actionto tohash addressto recipient recipientaddress receiver receiveraddress \
        toaccount towallet recipientwallet receiverwallet destinationaddress targetaddress payee destination target \
        dest dst txto transactionto actionrefundaddress actionauthor"),
    (Role::Value, "value", ""),
    (Role::ValueIn, "value-in", ""),
    (Role::ValueOut, "value-out", ""),
    (Role::Time, "time", "unixtimestamp timestamp blocktimestamp blocktime evtblocktime metadatablocktimestamp \
        blocksignedat unixtime timestampunix timestampms timestampseconds timestamputc blocktimeutc blocktimestamputc \
        txtimestamp transactiontimestamp txtime transactiontime datetimeutc datetime timeutc time ts createdat"),
    (Role::Date, "date", "dateutc date blockdate txdate transactiondate"),
    (Role::Hash, "hash", "transactionhash txhash evttxhash txnhash parenttransactionhash parenttxnhash parenttxhash hash"),
    (Role::Block, "block", "blocknumber blockno blocknum blockheight evtblocknumber blockid block height"),
    (Role::Index, "index", "transactionindex txindex evttxindex transactionposition"),
    (Role::Failed, "failed", "iserror failed isfailed error"),
    (Role::Status, "status", "status success successful issuccess txstatus transactionstatus"),
    (Role::Receipt, "receipt-status", "txreceiptstatus receiptstatus txsuccess"),
    (Role::ErrorCode, "error-code", "errcode"),
    (Role::Nonce, "nonce", "nonce"),
    (Role::Gas, "gas", "gas gaslimit"),
    (Role::GasUsed, "gas-used", "gasused receiptgasused"),
    (Role::GasPrice, "gas-price", "gasprice gaspricewei receipteffectivegasprice effectivegasprice"),
    (Role::Token, "token", "tokenaddress tokencontractaddress tokencontract tokenaddresshash rawcontractaddress erc20 \
        erc721 token"),
    (Role::Contract, "contract", "contractaddress"),
    (Role::Created, "created", "receiptcontractaddress tocreate resultaddress createdcontracthash \
        createdcontractaddress createdcontract creates"),
    (Role::Creation, "creation", "creation"),
    (Role::Symbol, "symbol", "tokensymbol symbol asset currency coin tokenname"),
    (Role::Decimals, "decimals", "tokendecimal tokendecimals decimals totaldecimals rawcontractdecimal"),
    (Role::TokenId, "token-id", "tokenid tokenidstring tokenidbinary totaltokenid"),
    (Role::Sender, "tx-sender", "txsender parenttxfrom txfrom evttxfrom"),
    (Role::Type, "kind", "kind tracetype actiontype typetraceaddress type category"),
    (Role::CallType, "call-type", "calltype actioncalltype"),
    (Role::LogIndex, "log-index", "logindex evtindex eventindex"),
    (Role::Position, "position", ""),
    (Role::TracePath, "trace-address", "traceaddress"),
    (Role::Depth, "depth", ""),
    (Role::Refund, "refund-address", "refundaddress"),
    (Role::Address, "address", "address"),
    (Role::Topics, "topics", "topics topic0"),
    (Role::Topic1, "topic1", "topic1"),
    (Role::Topic2, "topic2", "topic2"),
    (Role::Topic3, "topic3", "topic3"),
    (Role::Data, "data", "data"),
    (Role::Removed, "removed", "removed"),
    (Role::Authorizations, "authorizations", "authorizationlist"),
    (Role::Chain, "chain", "chainid chain blockchain"),
    (Role::FromCoverage, "from-coverage", "fromcoverage"),
    (Role::ToCoverage, "to-coverage", "tocoverage"),
];

impl Role {
    pub(crate) const COUNT: usize = Self::ToCoverage as usize + 1;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        ROLES.iter().map(|entry| entry.0)
    }

    pub(crate) fn name(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub(crate) fn column_names(self) -> impl Iterator<Item = &'static str> {
        ROLES[self as usize].2.split_ascii_whitespace()
    }

    /// By its own name, or by that of a column that would have it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = super::plain_name(name);
        let by_own_name = Self::all().find(|role| super::plain_name(role.name()) == name);
        let by_column = || Self::all().find(|role| role.column_names().any(|known| known == name));
        by_own_name.or_else(by_column).or((name == "amount").then_some(Self::Value))
    }
}

const _: () = {
    let mut at = 0;
    while at < Role::COUNT {
        assert!(ROLES[at].0 as usize == at, "the table must follow the enum");
        at += 1;
    }
};

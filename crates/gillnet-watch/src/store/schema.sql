CREATE TABLE chain (
    one INTEGER PRIMARY KEY CHECK (one = 1),
    id INTEGER NOT NULL,
    genesis BLOB,
    followed_from INTEGER NOT NULL,
    retained_from INTEGER NOT NULL,
    retain_seconds INTEGER,
    retain_rows INTEGER,
    has_expired INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE block_rows (
    number INTEGER PRIMARY KEY,
    hash BLOB NOT NULL,
    time INTEGER NOT NULL,
    rows_so_far INTEGER NOT NULL
) STRICT;

CREATE TABLE transfer_rows (
    block INTEGER NOT NULL,
    row INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    payer BLOB,
    payee BLOB,
    amount TEXT NOT NULL,
    failed INTEGER NOT NULL,
    hash BLOB,
    tx_index INTEGER,
    position INTEGER,
    creation INTEGER NOT NULL,
    tx_sender BLOB,
    nonce INTEGER,
    gas INTEGER,
    gas_used INTEGER,
    gas_price INTEGER,
    token BLOB,
    symbol TEXT,
    decimals INTEGER,
    PRIMARY KEY (block, row)
) STRICT, WITHOUT ROWID;

CREATE TABLE approval_rows (
    block INTEGER NOT NULL,
    row INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    owner BLOB NOT NULL,
    spender BLOB NOT NULL,
    token BLOB,
    amount TEXT NOT NULL,
    hash BLOB,
    tx_index INTEGER,
    position INTEGER,
    tx_sender BLOB,
    PRIMARY KEY (block, row)
) STRICT, WITHOUT ROWID;

CREATE TABLE alerts (
    address TEXT NOT NULL,
    risk TEXT NOT NULL,
    id TEXT NOT NULL,
    block INTEGER NOT NULL,
    block_hash TEXT NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (address, risk)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    block INTEGER NOT NULL,
    address TEXT NOT NULL,
    risk TEXT NOT NULL,
    json TEXT NOT NULL
) STRICT;

CREATE TABLE outlets (name TEXT PRIMARY KEY, delivered INTEGER NOT NULL) STRICT;

CREATE TABLE fills (
    address TEXT PRIMARY KEY,
    block INTEGER NOT NULL,
    transfers INTEGER NOT NULL,
    answered INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE VIEW blocks AS SELECT number, '0x' || lower(hex(hash)) AS hash, time FROM block_rows;

CREATE VIEW transfers AS SELECT
    nullif('0x' || lower(hex(t.hash)), '0x') AS hash,
    block,
    time,
    nullif('0x' || lower(hex(payer)), '0x') AS payer,
    nullif('0x' || lower(hex(payee)), '0x') AS payee,
    amount,
    CASE kind WHEN 0 THEN 'transaction' WHEN 1 THEN 'internal' WHEN 2 THEN 'token' ELSE 'nft' END AS kind,
    failed,
    nullif('0x' || lower(hex(token)), '0x') AS token,
    symbol,
    decimals,
    nullif('0x' || lower(hex(tx_sender)), '0x') AS tx_sender,
    nonce
FROM transfer_rows AS t JOIN block_rows ON number = block;

CREATE VIEW approvals AS SELECT
    nullif('0x' || lower(hex(a.hash)), '0x') AS hash,
    block,
    time,
    CASE kind WHEN 0 THEN 'allowance' WHEN 1 THEN 'item' WHEN 2 THEN 'operator' WHEN 3 THEN 'permit2'
        ELSE 'delegation' END AS kind,
    '0x' || lower(hex(owner)) AS owner,
    '0x' || lower(hex(spender)) AS spender,
    nullif('0x' || lower(hex(token)), '0x') AS token,
    amount,
    nullif('0x' || lower(hex(tx_sender)), '0x') AS tx_sender
FROM approval_rows AS a JOIN block_rows ON number = block;

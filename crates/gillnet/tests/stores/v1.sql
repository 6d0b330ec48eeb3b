-- A store of schema version 1, dumped. It has one block with a row of each kind, and one alert.
PRAGMA application_id = 1198091372;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE alerts (
    address TEXT NOT NULL,
    risk TEXT NOT NULL,
    id TEXT NOT NULL,
    block INTEGER NOT NULL,
    block_hash TEXT NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (address, risk)
) STRICT, WITHOUT ROWID;
INSERT INTO "alerts" VALUES('0x00000000000000013c6ef372fe94f82be7398b7c','high','12584000-0000000000000001-0x00000000000000013c6ef372fe94f82be7398b7c-high',12584000,'0x0000000000000001cccccccccccccccccccccccccccccccccccccccccccccccc',1623024000);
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
INSERT INTO "approval_rows" VALUES(12584000,0,0,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',X'00000000000000076A99B4B1F77DD1076B590F3C',X'0000000000000004538454127B096499A9494D5C','9',X'0000000000000002CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',0,2,X'00000000000000062E2AC13EF8E8D8DB841F8E7C');
CREATE TABLE block_rows (
    number INTEGER PRIMARY KEY,
    hash BLOB NOT NULL,
    time INTEGER NOT NULL,
    rows_so_far INTEGER NOT NULL
) STRICT;
INSERT INTO "block_rows" VALUES(12584000,X'0000000000000001CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',1623024000,6);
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
INSERT INTO "chain" VALUES(1,1,X'0000000000000000000000000000000000000000000000000000000000000000',12584000,12584000,NULL,NULL,0);
CREATE TABLE events (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    block INTEGER NOT NULL,
    address TEXT NOT NULL,
    risk TEXT NOT NULL,
    json TEXT NOT NULL
) STRICT;
INSERT INTO "events" VALUES(1,'12584000-0000000000000001-0x00000000000000013c6ef372fe94f82be7398b7c-high','alert',12584000,'0x00000000000000013c6ef372fe94f82be7398b7c','high','{"id":"12584000-0000000000000001-0x00000000000000013c6ef372fe94f82be7398b7c-high","type":"alert","chain":1,"block":12584000,"block_hash":"0x0000000000000001cccccccccccccccccccccccccccccccccccccccccccccccc","time":1623024000,"history":"partial","address":"0x00000000000000013c6ef372fe94f82be7398b7c","score":null,"risk":"high","category":"phishing","reasons":["it is on your list of known phishers"],"basis":"list","false_positive_rate":null,"coverage":"window","model":"history-8c7bdb4f","not_checked":["the model"],"asked":true,"findings":[],"evidence":{"transactions":[{"time":1623024000,"from":"0x00000000000000062e2ac13ef8e8d8db841f8e7c","to":"0x00000000000000013c6ef372fe94f82be7398b7c","wei":"1000000000000000000","hash":"0x0000000000000002cccccccccccccccccccccccccccccccccccccccccccccccc","block":12584000,"token":null,"proof":false}],"victims":[{"address":"0x00000000000000062e2ac13ef8e8d8db841f8e7c","wei":"1000000000000000000","transfers":1}],"victim_count":1,"victim_wei":"1000000000000000000","cash_outs":[],"approvals":[]}}');
CREATE TABLE fills (
    address TEXT PRIMARY KEY,
    block INTEGER NOT NULL,
    transfers INTEGER NOT NULL,
    answered INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE outlets (name TEXT PRIMARY KEY, delivered INTEGER NOT NULL) STRICT;
INSERT INTO "outlets" VALUES('output',1);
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
INSERT INTO "transfer_rows" VALUES(12584000,0,0,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',X'00000000000000013C6EF372FE94F82BE7398B7C','1000000000000000000',0,X'0000000000000002CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',0,NULL,0,NULL,0,200000,100000,1000000000,NULL,NULL,NULL);
INSERT INTO "transfer_rows" VALUES(12584000,1,1,X'00000000000000013C6EF372FE94F82BE7398B7C',X'0000000000000006CC623AF8783354F177BC4EDC','5',0,X'0000000000000002CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',0,4611686018427387904,0,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "transfer_rows" VALUES(12584000,2,2,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',X'0000000000000006CC623AF8783354F177BC4EDC','7',0,X'0000000000000002CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',0,0,0,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',NULL,NULL,NULL,NULL,X'0000000000000004538454127B096499A9494D5C','ABC',6);
INSERT INTO "transfer_rows" VALUES(12584000,3,3,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',X'0000000000000006CC623AF8783354F177BC4EDC','1',0,X'0000000000000002CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC',0,1,0,X'00000000000000062E2AC13EF8E8D8DB841F8E7C',NULL,NULL,NULL,NULL,X'0000000000000004F1BBCDCBFA53E0AF9CE60DBC','ABC',NULL);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('events',1);
COMMIT;

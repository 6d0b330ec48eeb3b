//! Every bound on what a client can make the server do. docs/server.md states them.

use std::time::Duration;

pub(crate) const MIB: usize = 1 << 20;

pub(crate) const CONNECTIONS: usize = 2_000;
pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// A connection that sends no whole request head for this long is closed, idle or not.
pub(crate) const HEAD_TIME: Duration = Duration::from_secs(15);
/// The longest that a client may send nothing of a body, or take nothing of a response.
pub(crate) const STALL: Duration = Duration::from_secs(10);
/// The longest that a body may take, however steadily it comes.
pub(crate) const BODY_TIME: Duration = Duration::from_secs(120);
/// How long a shutdown waits for requests in flight.
pub(crate) const DRAIN: Duration = Duration::from_secs(25);
/// Requests that wait for, or hold, a worker thread.
pub(crate) const JOBS: usize = 1_024;

pub(crate) const JSON_BYTES: usize = 256 << 10;
pub(crate) const BATCH: usize = 1_000;
pub(crate) const PAGE: usize = 1_000;
pub(crate) const OFFSET: usize = 1_000_000_000;
pub(crate) const NOTE_CHARS: usize = 2_000;
pub(crate) const STREAMS: usize = 100;
/// The latest transfers of an account that its neighbours and timeline are made from.
pub(crate) const HISTORY_ROWS: usize = 100_000;
pub(crate) const CACHE_BYTES: usize = 64 * MIB;

/// All the files of one scan together.
pub(crate) const UPLOAD_BYTES: usize = 32 * MIB;
pub(crate) const UPLOAD_FILES: usize = 8;
/// What the files of one scan may unpack to.
pub(crate) const UNPACKED_BYTES: usize = 128 * MIB;
pub(crate) const UPLOADS_AT_ONCE: usize = 2;
pub(crate) const UPLOADS_KEPT: usize = 8;
/// The transfers of the uploads that are kept. The latest is kept whatever its size.
pub(crate) const UPLOAD_ROWS_KEPT: usize = 2_000_000;

pub(crate) const LOOKUPS_AT_ONCE: usize = 8;
/// How long a request waits for the explorer. The lookup goes on, for the next request.
pub(crate) const LOOKUP_WAIT: Duration = Duration::from_secs(20);
pub(crate) const LOOKUP_LIFE: Duration = Duration::from_secs(600);
/// For a payment's sender, whose latest dealing may be the one that is imitated. It is under a block's time.
pub(crate) const SENDER_LOOKUP_LIFE: Duration = Duration::from_secs(5);
pub(crate) const FAILED_LOOKUP_LIFE: Duration = Duration::from_secs(10);
pub(crate) const LOOKUPS_KEPT: usize = 1_000;
pub(crate) const LOOKUP_ROWS_KEPT: usize = 500_000;

//! A scan, or own-history features, cut by account so that no machine holds the whole input. Knows nothing of Spark.
//!
//! Each account belongs to one shard, and work passes between shards as [`Letter`]s, in any order. [`Job::scatter`]
//! turns any piece of the input into letters. In each of the job's rounds, a shard's [`Inbox`] takes its letters and
//! gives the next ones, or in the last round its share of the result.

mod citation;
mod hub;
mod inbox;
mod job;
mod letter;
mod rounds;
mod spool;
mod survey;

use gillnet_detect::Method;
use gillnet_features::FeatureSet;
pub use inbox::Inbox;
pub use job::{Job, Task};
pub use letter::Letter;
pub use rounds::Outcome;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "method {0} reads the whole graph, so it does not distribute\n  hint: use the built-in model or one of method history"
    )]
    GraphMethod(Method),
    #[error(
        "the feature set {0} reads the whole graph, so it does not distribute\n  hint: behaviour, explicit, implicit and history do"
    )]
    GraphFeatures(FeatureSet),
    #[error(
        "the input records whose histories it holds, which a cluster does not read\n  hint: drop from_coverage and to_coverage, and name those accounts with --accounts"
    )]
    RecordsCoverage,
    #[error("some of the rows are from mainnet and some are not\n  hint: read each chain on its own")]
    MixedChains,
    #[error(
        "some of the amounts look like {0} and some like {1}\n  hint: pass --unit wei, --unit gwei or --unit ether"
    )]
    MixedUnits(String, String),
    #[error("there are no transfers")]
    NoTransfers,
    #[error("a shard was sent damaged data, or data from another version of Gillnet: {0}")]
    Letter(#[from] postcard::DeserializerError<postcard::UnexpectedEnd, std::convert::Infallible>),
    #[error("a shard cannot use its temporary file: {0}")]
    Spool(#[from] std::io::Error),
    #[error(transparent)]
    Input(#[from] gillnet_io::Error),
    #[error(transparent)]
    Detect(#[from] gillnet_detect::Error),
}

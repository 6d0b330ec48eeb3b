//! The flags of every command, and the threads and context that they make.

use gillnet_features::{Monitor, Observer};

use crate::commands::Held;
use crate::{Context, Error};

#[derive(clap::Args)]
pub(crate) struct GlobalFlags {
    /// Threads to compute with [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Global")]
    threads: Option<u16>,
    /// Seed of everything random
    #[arg(long, global = true, default_value_t = 0, help_heading = "Global")]
    seed: u64,
    /// Show no progress or notes
    #[arg(long, short, global = true, help_heading = "Global")]
    pub(crate) quiet: bool,
}

impl GlobalFlags {
    /// Runs `work` on a pool of its own.
    pub(crate) fn enter<T: Send>(
        &self,
        observer: Option<impl Observer + 'static>,
        held: Held,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        gillnet_simd::check().map_err(|cause| Error::Usage(cause.into()))?;
        let context = Context { monitor: observer.map(Monitor::new).unwrap_or_default().into(), seed: self.seed, held };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        pool.install(|| work(&context))
    }
}

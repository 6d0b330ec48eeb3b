//! Where a fetch keeps what it has received.

use std::path::{Path, PathBuf};

use gillnet_chain::Journal;
use indicatif::HumanDuration;

use crate::{Context, Error};

/// The journal beside the output, which outlives only a fetch that received something and did not finish.
pub(super) struct Progress {
    pub(super) journal: Journal,
    /// `None` where the output is a pipe or a device.
    path: Option<PathBuf>,
}

impl Progress {
    pub(super) fn open(output: Option<&Path>, context: &Context) -> Result<Self, Error> {
        let is_stream =
            |path: &&Path| path.is_symlink() && path.starts_with("/dev") || path.exists() && !path.is_file();
        let Some(output) = output.filter(|path| !is_stream(path) && !path.starts_with("/dev/fd")) else {
            return Ok(Self { journal: Journal::temporary()?, path: None });
        };
        let path = output.with_added_extension("partial");
        let age = path.metadata().and_then(|about| about.modified()).ok().and_then(|time| time.elapsed().ok());
        let journal = Journal::open(&path).map_err(|cause| Error::at(&path, cause))?;
        if let (answers @ 1.., Some(age)) = (journal.answers(), age) {
            let (name, age) = (path.display(), HumanDuration(age));
            context
                .monitor
                .note(format!("resuming from {answers} replies in {name}, {age} old; delete it to start afresh"));
        }
        Ok(Self { journal, path: Some(path) })
    }

    pub(super) fn close(self, finished: bool, context: &Context) -> Result<(), Error> {
        match &self.path {
            Some(path) if finished || self.journal.answers() == 0 => {
                std::fs::remove_file(path).map_err(|cause| Error::at(path, cause))?;
            }
            Some(path) => context.monitor.note(format!("the same command resumes from {}", path.display())),
            None => {}
        }
        Ok(())
    }
}

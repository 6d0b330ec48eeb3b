//! Where an input is: on disk, or already in memory.

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bytes::Bytes;

/// An input. One in memory is read as a file of that name would be, and its name is never opened. Clones share the data.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, a folder or `-`.
    Path(PathBuf),
    /// A file's content, in any format that a file can have.
    Bytes { name: String, bytes: Bytes },
    /// One table, whose batches all have this schema.
    Batches { name: String, schema: SchemaRef, batches: Vec<RecordBatch> },
}

impl From<&Path> for Source {
    fn from(path: &Path) -> Self {
        Self::Path(path.to_owned())
    }
}

impl From<&PathBuf> for Source {
    fn from(path: &PathBuf) -> Self {
        Self::Path(path.clone())
    }
}

impl From<&Self> for Source {
    fn from(source: &Self) -> Self {
        source.clone()
    }
}

//! From the paths and tables that the user gave to a list of files.

use std::fs;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use crate::Source;
use crate::error::{Error, Result};

const EXTENSIONS: [&str; 16] = [
    "csv", "tsv", "tab", "txt", "dat", "json", "jsonl", "ndjson", "parquet", "parq", "pq", "xlsx", "gz", "gzip", "zst",
    "zstd",
];

#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) source: Source,
    /// Or the name of what is in memory.
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    /// Found in a folder, rather than named.
    pub(crate) found: bool,
}

impl Input {
    pub(crate) fn new(source: Source, found: bool) -> Self {
        let (path, name) = match &source {
            Source::Path(path) if path.as_os_str() == "-" => (path.clone(), "standard input".to_owned()),
            Source::Path(path) => (path.clone(), path.display().to_string()),
            Source::Bytes { name, .. } | Source::Batches { name, .. } => (name.into(), name.clone()),
        };
        Self { source, path, name, found }
    }

    fn is_on_disk(&self) -> bool {
        matches!(self.source, Source::Path(_))
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.is_on_disk() && self.path.as_os_str() == "-"
    }

    /// In bytes, for the progress; 0 where it is unknown.
    pub(crate) fn size(&self) -> u64 {
        match &self.source {
            Source::Path(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Bytes { bytes, .. } => bytes.len() as u64,
            Source::Batches { batches, .. } => crate::format::batches::size(batches),
        }
    }

    /// Shards from Spark or BigQuery may have no extension, or a number for one.
    pub(crate) fn may_hold_data(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        !self.found || EXTENSIONS.contains(&&*extension) || extension.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Each file once, with a folder's files in order of name.
pub(crate) fn list(sources: Vec<Source>) -> Result<Vec<Input>> {
    let (mut inputs, mut seen, alone) = (Vec::new(), HashSet::new(), sources.len() == 1);
    for source in sources {
        let (input, before) = (Input::new(source, false), inputs.len());
        if !input.is_on_disk() || input.is_stdin() || !input.path.is_dir() {
            inputs.push(input);
        } else if !seen.contains(&input.path.canonicalize().unwrap_or_default()) {
            walk(&input.path, &mut seen, &mut inputs)?;
            if inputs.len() == before && alone {
                return Err(Error::new("the folder has no files").in_file(&input.name));
            }
        }
    }
    let mut names = HashSet::new();
    inputs.retain(|input| !input.is_on_disk() || names.insert(input.path.clone()));
    if inputs.is_empty() { Err(Error::new("there is no file to read")) } else { Ok(inputs) }
}

fn walk(folder: &Path, seen: &mut HashSet<PathBuf>, inputs: &mut Vec<Input>) -> Result<()> {
    let place = |error| Error::io(error).in_file(&folder.display().to_string());
    // Links can lead back to a folder above.
    if !seen.insert(folder.canonicalize().map_err(place)?) {
        return Ok(());
    }
    let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(place)?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        // Hidden files, Excel's locks, and what Spark and archivers leave behind.
        let name = entry.file_name();
        let litter = [".", "~$", "_SUCCESS", "_started", "_committed", "_metadata", "_common_metadata", "_temporary"];
        if litter
            .iter()
            .chain(&["_delta_log", "__MACOSX"])
            .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        {
            continue;
        }
        let (path, kind) = (entry.path(), entry.file_type().map_err(place)?);
        if kind.is_dir() || (kind.is_symlink() && path.is_dir()) {
            walk(&path, seen, inputs)?;
        } else if kind.is_file() || kind.is_symlink() {
            inputs.push(Input::new(Source::Path(path), true));
        }
    }
    Ok(())
}

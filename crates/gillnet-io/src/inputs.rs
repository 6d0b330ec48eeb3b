//! From the paths that the user gave to a list of files.

use std::fs;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use crate::error::{Error, Result};

const EXTENSIONS: [&str; 16] = [
    "csv", "tsv", "tab", "txt", "dat", "json", "jsonl", "ndjson", "parquet", "parq", "pq", "xlsx", "gz", "gzip", "zst",
    "zstd",
];

#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    /// Found in a folder, rather than named.
    pub(crate) found: bool,
}

impl Input {
    pub(crate) fn new(path: PathBuf, found: bool) -> Self {
        let name = if path.as_os_str() == "-" { "standard input".to_owned() } else { path.display().to_string() };
        Self { path, name, found }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Shards from Spark or BigQuery may have no extension, or a number for one.
    pub(crate) fn may_hold_data(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        !self.found || EXTENSIONS.contains(&&*extension) || extension.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Each file once, with a folder's files in order of name.
pub(crate) fn list(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let (input, before) = (Input::new(path.clone(), false), inputs.len());
        if input.is_stdin() || !path.is_dir() {
            inputs.push(input);
        } else if !seen.contains(&path.canonicalize().unwrap_or_default()) {
            walk(path, &mut seen, &mut inputs)?;
            if inputs.len() == before && paths.len() == 1 {
                return Err(Error::new("the folder has no files").in_file(&input.name));
            }
        }
    }
    let mut names = HashSet::new();
    inputs.retain(|input| names.insert(input.path.clone()));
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
            inputs.push(Input::new(path, true));
        }
    }
    Ok(())
}

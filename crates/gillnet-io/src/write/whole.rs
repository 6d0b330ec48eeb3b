//! Files that are written whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::terminal_safe;

/// The temporary files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of unfinished writes, and lets none begin until `end`, which ends the process, returns.
pub fn abandon_writes<T>(end: impl FnOnce() -> T) -> T {
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    end()
}

/// Writes to a temporary file beside `path`, and renames it once `write` has succeeded.
///
/// A link is followed, and an existing file keeps its permissions. A device or a pipe is written to directly.
/// An I/O error keeps its kind, so that a closed pipe can be told from the rest.
pub fn write_whole<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T, E>,
) -> Result<T, E> {
    let place = |error: io::Error| {
        let name = path.display().to_string();
        // The temporary file's name would only confuse.
        let cause = error.to_string();
        let cause = cause.split(" at path").next().unwrap_or_default();
        io::Error::new(error.kind(), format!("cannot write {}: {cause}", terminal_safe(&name)))
    };
    let fill = |file: &fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let result = write(&mut out)?;
        out.flush().map_err(place)?;
        Ok::<T, E>(result)
    };
    let existing = fs::metadata(path).ok();
    let Some(target) = resolve(path).filter(|_| existing.as_ref().is_none_or(fs::Metadata::is_file)) else {
        return fill(&OpenOptions::new().append(true).open(path).map_err(place)?);
    };
    if existing.is_some() {
        // A rename would replace even a file that the user may not write.
        OpenOptions::new().write(true).open(&target).map_err(place)?;
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| {
        let mut paths = unfinished();
        paths.retain(|path| path.exists());
        OpenOptions::new().write(true).create_new(true).open(path).inspect(|_| paths.push(path.to_owned()))
    };
    let temporary = tempfile::Builder::new().prefix(".gillnet-").make_in(folder, create).map_err(place)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions()).map_err(place)?;
    }
    let result = fill(temporary.as_file())?;
    temporary.persist(&target).map_err(|failure| place(failure.error))?;
    Ok(result)
}

/// The file that `path` leads to, which need not exist; `None` for an open descriptor or a loop of links.
fn resolve(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent()?.join(target),
            Err(_) => return Some(path),
        }
    }
    None
}

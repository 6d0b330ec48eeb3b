//! Keeps a study's finished trials in a file, so that an interrupted study goes on where it stopped.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use gillnet_features::Monitor;
use hashbrown::HashMap;

use super::Figure;
use crate::Error;

/// One JSON line a trial. The caller names the file after everything that the results depend on.
#[derive(Default)]
pub struct Journal {
    path: Option<PathBuf>,
    finished: HashMap<String, Vec<Figure>>,
}

impl Journal {
    pub fn open(path: PathBuf, monitor: &Monitor) -> Self {
        // A line cut short by the interruption does not parse, and its trial runs again.
        let text = fs::read_to_string(&path).unwrap_or_default();
        let finished: HashMap<_, _> =
            text.lines().filter_map(|line| serde_json::from_str::<(String, Vec<Figure>)>(line).ok()).collect();
        if !finished.is_empty() {
            monitor.note(format!("{} finished trials were taken from an interrupted run", finished.len()));
        }
        Self { path: Some(path), finished }
    }

    pub(super) fn once(
        &mut self,
        key: String,
        monitor: &Monitor,
        run: impl FnOnce() -> Result<Vec<Figure>, Error>,
    ) -> Result<Vec<Figure>, Error> {
        if let Some(figures) = self.finished.get(&key) {
            return Ok(figures.clone());
        }
        let figures = run()?;
        if let Some(path) = &self.path {
            let line = format!("\n{}", serde_json::json!([&key, &figures]));
            if let Err(cause) = File::options()
                .append(true)
                .create(true)
                .open(path)
                .and_then(|mut file| file.write_all(line.as_bytes()))
            {
                monitor.note(format!("finished trials cannot be kept in {}: {cause}", path.display()));
            }
        }
        self.finished.insert(key, figures.clone());
        Ok(figures)
    }

    /// Removes the file, once the results are safe elsewhere.
    pub fn discard(self) {
        // A journal that stays behind is only read again by the same study, so failing to remove it does no harm.
        let _ = self.path.map(fs::remove_file);
    }
}

//! Plain text for a terminal.

mod scan;

use std::io::{self, Write};

use gillnet_detect::evaluate::Evaluation;
use gillnet_detect::study::Study;
use gillnet_io::terminal_safe;
pub use scan::scan;

pub use crate::wording::{tally, tiers};
use crate::{sheets, wording};

pub fn evaluation(evaluation: &Evaluation, out: impl Write) -> io::Result<()> {
    // Its notes were given as they arose; the warnings bear repeating beside the figures.
    let notes = evaluation.shortcuts.iter().filter_map(|shortcut| shortcut.warning.clone()).collect();
    study(&Study { notes, ..sheets::evaluation(evaluation) }, out)
}

pub fn study(study: &Study, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{}", study.title)?;
    for sheet in &study.tables {
        let Some(first) = sheet.trials.first() else { continue };
        let mut rows = vec![
            std::iter::once(&sheet.varies).chain(first.figures.iter().map(|figure| &figure.name)).cloned().collect(),
        ];
        rows.extend(sheet.trials.iter().map(|trial| {
            std::iter::once(trial.setting.clone()).chain(trial.figures.iter().map(wording::figure)).collect()
        }));
        writeln!(out, "\n{}", sheet.title)?;
        aligned(&rows, "  ", &mut out)?;
    }
    if !study.notes.is_empty() {
        writeln!(out)?;
    }
    study.notes.iter().try_for_each(|note| writeln!(out, "{}", terminal_safe(note)))
}

/// Rows of equal length in columns.
pub fn aligned(rows: &[Vec<String>], indent: &str, mut out: impl Write) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    rows.iter().try_for_each(|row| {
        let line: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}  ", terminal_safe(cell))).collect();
        writeln!(out, "{indent}{}", line.trim_end())
    })
}

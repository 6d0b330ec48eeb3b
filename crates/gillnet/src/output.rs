//! Where a result goes, and in what format.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use gillnet_io::{Table, write_whole};
use serde::Serialize;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Format {
    Table,
    Csv,
    Json,
    Jsonl,
    Parquet,
    Html,
}

#[derive(clap::Args, Default)]
pub(crate) struct OutputFlags {
    /// Write to this file, whole or not at all, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// The output's format [default: from the extension of --output]
    #[arg(long)]
    pub(crate) format: Option<Format>,
}

pub(crate) type Sink<'a> = &'a mut (dyn Write + Send);

pub(crate) struct Output {
    pub(crate) path: Option<PathBuf>,
    pub(crate) format: Format,
}

impl OutputFlags {
    /// Checks the destination before any work is done. The first of `formats` is the default.
    pub(crate) fn resolve(&self, formats: &[Format], reads: &[&Path]) -> Result<Output, Error> {
        let path = self.output.clone().filter(|path| path != Path::new("-"));
        let extension =
            path.as_deref().and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase());
        let offered = formats.iter().map(Format::to_string).collect::<Vec<_>>().join(", ");
        let refuse = |format: &str| {
            Error::Usage(format!("this command does not write {format}\n  hint: its formats are {offered}"))
        };
        let format = match (self.format, extension.as_deref()) {
            (Some(format), _) => format,
            (None, Some("htm")) => Format::Html,
            (None, Some("ndjson")) => Format::Jsonl,
            (None, Some(other @ ("gz" | "zst" | "zip" | "xlsx" | "tsv" | "pdf"))) => return Err(refuse(other)),
            (None, extension) => extension.and_then(|name| Format::from_str(name, true).ok()).unwrap_or(formats[0]),
        };
        if !formats.contains(&format) {
            return Err(refuse(&format.to_string()));
        }
        match &path {
            Some(path) => check_destination(path, reads)?,
            None if format == Format::Parquet && io::stdout().is_terminal() => {
                return Err(Error::Usage("Parquet is not for a terminal\n  hint: add -o FILE".into()));
            }
            None => {}
        }
        Ok(Output { path, format })
    }
}

/// Refuses a file that cannot be made, or that the command also reads.
pub(crate) fn check_destination(path: &Path, reads: &[&Path]) -> Result<(), Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let real = path.canonicalize().ok().filter(|real| real.is_file());
    let fault = if path.is_dir() {
        "this is a folder\n  hint: name a file"
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "its folder does not exist"
    } else if real.is_some() && reads.iter().any(|read| read.canonicalize().ok() == real) {
        "the output would replace a file that this command reads\n  hint: choose another name"
    } else {
        return Ok(());
    };
    Err(Error::at(path, Error::Usage(fault.into())))
}

pub(crate) fn write_file(path: &Path, write: impl FnOnce(Sink) -> io::Result<()>) -> Result<(), Error> {
    unless_closed(write_whole(path, write)).map_err(|cause| Error::at(path, cause))
}

/// A reader that has seen enough is no error.
fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
}

impl Output {
    pub(crate) const TERMINAL: Self = Self { path: None, format: Format::Table };

    pub(crate) fn write(&self, write: impl FnOnce(Sink) -> io::Result<()>) -> Result<(), Error> {
        let Some(path) = &self.path else {
            let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
            return unless_closed(write(&mut out).and_then(|()| out.flush()))
                .map_err(|cause| Error::at(Path::new("standard output"), cause));
        };
        write_file(path, write)
    }

    pub(crate) fn write_text(&self, text: &str) -> Result<(), Error> {
        self.write(|out| out.write_all(text.as_bytes()))
    }

    pub(crate) fn write_json(&self, value: &impl Serialize) -> Result<(), Error> {
        self.write(|out| {
            serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out))
        })
    }

    pub(crate) fn write_table(&self, table: &Table) -> Result<(), Error> {
        self.write(|out| match self.format {
            Format::Json => table.write_json(out),
            Format::Jsonl => table.write_json_lines(out),
            Format::Parquet => table.write_parquet(out),
            _ => table.write_csv(out),
        })
    }
}

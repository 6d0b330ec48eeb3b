//! A table as CSV, JSON or JSON Lines. Runs of rows are formatted in parallel while the last ones are written.

use std::io::{self, Write};

use rayon::prelude::*;

use super::table::{Table, Values};
use crate::text::needs_apostrophe;

const RUN_CELLS: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Csv,
    Json,
}

impl Syntax {
    fn push_text(self, text: &str, out: &mut String) {
        match self {
            Self::Json => out.push_str(&serde_json::Value::from(text).to_string()),
            // Semicolons and tabs are quoted too, since a spreadsheet may split on them and so start a formula.
            Self::Csv => {
                let quote = if text.contains([',', ';', '\t', '"', '\r', '\n']) { "\"" } else { "" };
                let apostrophe = if needs_apostrophe(text) { "'" } else { "" };
                out.extend([quote, apostrophe, &text.replace('"', "\"\""), quote]);
            }
        }
    }

    #[inline]
    fn push_cell(self, values: &Values, row: usize, out: &mut String) {
        let start = out.len();
        let present = match values {
            Values::F64(cell) => {
                cell(row).map(|number| out.push_str(zmij::Buffer::new().format_finite(number))).is_some()
            }
            Values::F32(cell) => {
                cell(row).map(|number| out.push_str(zmij::Buffer::new().format_finite(number))).is_some()
            }
            Values::Integer(cell) => cell(row).map(|number| out.push_str(itoa::Buffer::new().format(number))).is_some(),
            Values::Plain(cell) if self == Self::Csv => cell(row, out),
            Values::Text(cell) | Values::Plain(cell) => {
                cell(row, out).then(|| self.push_text(&out.split_off(start), out)).is_some()
            }
        };
        if !present && self == Self::Json {
            out.push_str("null");
        }
    }
}

impl Table<'_> {
    /// Text that a spreadsheet would take for a formula gets a leading apostrophe.
    pub fn write_csv(&self, mut out: impl Write + Send) -> io::Result<()> {
        let commas: Vec<String> = (0..self.columns.len()).map(|at| if at == 0 { "" } else { "," }.to_owned()).collect();
        let mut header = String::new();
        for (comma, (name, _)) in commas.iter().zip(&self.columns) {
            header.push_str(comma);
            Syntax::Csv.push_text(name, &mut header);
        }
        writeln!(out, "{header}")?;
        self.write_rows(Syntax::Csv, &commas, ["\n", "\n"], &mut out)?;
        out.flush()
    }

    /// An array of objects.
    pub fn write_json(&self, mut out: impl Write + Send) -> io::Result<()> {
        out.write_all(b"[\n")?;
        self.write_rows(Syntax::Json, &self.keys(), ["},\n", "}\n"], &mut out)?;
        out.write_all(b"]\n")?;
        out.flush()
    }

    pub fn write_json_lines(&self, mut out: impl Write + Send) -> io::Result<()> {
        self.write_rows(Syntax::Json, &self.keys(), ["}\n", "}\n"], &mut out)?;
        out.flush()
    }

    fn keys(&self) -> Vec<String> {
        let key = |(at, (name, _)): (usize, &(String, _))| {
            format!("{}{}:", if at == 0 { '{' } else { ',' }, serde_json::Value::from(&**name))
        };
        self.columns.iter().enumerate().map(key).collect()
    }

    /// Each cell follows its column's prefix; `ends` are for any row and for the last.
    fn write_rows(
        &self,
        syntax: Syntax,
        prefixes: &[String],
        ends: [&str; 2],
        out: &mut (impl Write + Send),
    ) -> io::Result<()> {
        let run_rows = (RUN_CELLS / self.columns.len().max(1)).max(1);
        let format_run = |&first: &usize| {
            let mut text = String::with_capacity(16 * run_rows.min(self.rows) * self.columns.len());
            for row in first..self.rows.min(first + run_rows) {
                for (prefix, (_, values)) in prefixes.iter().zip(&self.columns) {
                    match prefix.as_str() {
                        "," => text.push(','),
                        prefix => text.push_str(prefix),
                    }
                    syntax.push_cell(values, row, &mut text);
                }
                text.push_str(ends[usize::from(row + 1 == self.rows)]);
            }
            text
        };
        let firsts: Vec<usize> = (0..self.rows).step_by(run_rows).collect();
        let mut ready: Vec<String> = Vec::new();
        for firsts in firsts.chunks(8 * rayon::current_num_threads()).chain([&[][..]]) {
            let write = || ready.iter().try_for_each(|text| out.write_all(text.as_bytes()));
            let (written, next) = rayon::join(write, || firsts.par_iter().map(format_run).collect());
            written?;
            ready = next;
        }
        Ok(())
    }
}

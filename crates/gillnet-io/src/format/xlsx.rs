//! Workbooks. Each sheet becomes CSV with the same row numbers, and is then read like any other.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use crate::error::{Error, Result};
use crate::limits;

/// The name and text of each sheet that has any cells.
pub(super) fn sheets_as_csv(bytes: &[u8], most: Option<u64>) -> Result<Vec<(String, Vec<u8>)>> {
    let mut room = limits::expanded(bytes.len() as u64, most).min(limits::DOCUMENT_BYTES as u64);
    check_expansion(bytes, room, most)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(damaged)?,
        };
        let (mut text, mut at, mut width) = (Vec::new(), (0, 0), 0);
        let mut end_row = |text: &mut Vec<u8>, cells: u32| {
            width = width.max(cells);
            text.extend(std::iter::repeat_n(b',', if cells == 0 { 0 } else { (width - cells) as usize }));
            text.push(b'\n');
        };
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if (row, column) < at || row >= 1 << 20 || column as usize >= limits::COLUMNS {
                return Err(damaged("its cells are out of order or out of range"));
            }
            if text.len() as u64 > room {
                return Err(Error::too_large(limits::TooLarge(most)));
            }
            if let Some(value) = spell(cell.get_value()) {
                (at.0..row).for_each(|_| end_row(&mut text, std::mem::take(&mut at.1)));
                text.extend(std::iter::repeat_n(b',', (column - at.1) as usize));
                push_cell(&value, &mut text);
                at = (row, column + 1);
            }
        }
        if !text.is_empty() {
            end_row(&mut text, at.1);
            room = room.saturating_sub(text.len() as u64);
            sheets.push((name, text));
        }
    }
    if sheets.is_empty() { Err(Error::new("the workbook is empty")) } else { Ok(sheets) }
}

/// A quoted cell on one line, and the comma after it.
pub(super) fn push_cell(value: &str, text: &mut Vec<u8>) {
    text.extend(format!("\"{}\",", value.replace('"', "\"\"").replace(['\r', '\n'], " ")).bytes());
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the workbook is damaged: {error}"))
}

/// The sizes that an archive declares can lie, so this unpacks it.
fn check_expansion(bytes: &[u8], mut room: u64, most: Option<u64>) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(Error::new("it is a zip archive, but not an xlsx workbook").hint("unpack it and pass the folder"));
    }
    for entry in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(entry).map_err(damaged)?.take(room + 1), &mut io::sink());
        room = room.checked_sub(size.map_err(damaged)?).ok_or_else(|| Error::too_large(limits::TooLarge(most)))?;
    }
    Ok(())
}

fn spell(value: &DataRef) -> Option<String> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
        DataRef::Float(number) => zmij::Buffer::new().format(*number).to_owned(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(serial) if (0.0..1e6).contains(&serial.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = serial.to_ymd_hms_milli();
            let date = if serial.as_f64() < 1.0 { String::new() } else { format!("{year:04}-{month:02}-{day:02} ") };
            format!("{date}{hour:02}:{minute:02}:{second:02}")
        }
        DataRef::DateTime(serial) => serial.as_f64().to_string(),
    })
}

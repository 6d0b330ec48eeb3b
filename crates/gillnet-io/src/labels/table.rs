//! Lists as delimited text: a table with a header, or bare lines of addresses.

use super::words::{Header, Word};
use super::{Entry, List};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::format::csv::{SEPARATORS, fields, reader};

fn is_address(text: &str) -> bool {
    Cell::Text(text.as_bytes()).tidy().address().is_some()
}

/// An address, or a failed attempt at one.
fn is_like_address(word: &str) -> bool {
    is_address(word) || (word.len() > 2 && word.as_bytes()[..2].eq_ignore_ascii_case(b"0x"))
}

fn is_remark(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    line.is_empty() || ["#", "//", "```"].iter().any(|start| line.starts_with(start))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|\"'`[]".contains(c)).filter(|word| !word.is_empty())
}

pub(super) fn read(text: &str) -> Result<List> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let Some(first) = lines.iter().position(|line| !is_remark(line) && words(line).any(is_like_address)) else {
        return Ok(List::default());
    };
    // The header is the best-named line above the first address, and the nearest of those.
    let candidates = (0..first)
        .rev()
        .take(crate::limits::TITLE_LINES)
        .flat_map(|line| SEPARATORS.map(|separator| (line, separator)));
    let headers = candidates.filter_map(|(line, separator)| {
        let [names, row] = [line, first].map(|line| fields(lines[line].as_bytes(), separator));
        let header = Header::new(names.iter().map(String::as_str));
        let named = usize::from(header.address.is_some()) + usize::from(header.label.is_some());
        (names.len() > 1 && row.len() > 1 && (named > 0 || !is_remark(lines[line])))
            .then_some((named, line, separator, names, row, header))
    });
    match headers.max_by_key(|found| (found.0, found.1, found.3.len())) {
        Some((_, line, separator, names, row, header)) => {
            read_table(&lines[line + 1..].concat(), line as u64 + 2, separator, &names, &row, header)
        }
        None => read_lines(&lines, first),
    }
}

fn read_table(
    body: &str,
    mut line: u64,
    separator: u8,
    names: &[String],
    first: &[String],
    mut header: Header,
) -> Result<List> {
    let with_addresses: Vec<usize> = (0..first.len()).filter(|&column| is_like_address(&first[column])).collect();
    header.address = match (header.address.filter(|column| with_addresses.contains(column)), &with_addresses[..]) {
        (Some(column), _) | (None, &[column]) => Some(column),
        (None, []) => header.address.or(Some(0)),
        _ => {
            let hint = "name the column to read address; a file of transfers is not a list";
            return Err(Error::new("it has more than one column of addresses").hint(hint));
        }
    };
    let (mut rows, mut reader) = (Vec::new(), reader(body.as_bytes(), separator));
    loop {
        let start = reader.position() as usize;
        let Some(record) = reader.read_byte_record().map_err(Error::new)? else { break };
        line += body.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count() as u64;
        crate::format::csv::check_quotes(&record).map_err(|error| error.in_row(line))?;
        let whole = String::from_utf8_lossy(record.as_slice());
        let cells: Vec<String> =
            record.unescaped_iter().map(|cell| String::from_utf8_lossy(&cell).trim().to_owned()).collect();
        if (!is_remark(&whole) || cells.iter().any(|cell| is_address(cell))) && cells != names {
            rows.push((line, cells));
        }
        line += 1 + whole.matches('\n').count() as u64;
    }

    // A column of any name holds labels if it has words of both kinds.
    let cells = |column: usize| rows.iter().filter_map(move |(_, cells): &(u64, Vec<String>)| cells.get(column));
    let is_flag = |cell: &String| Cell::Text(cell.as_bytes()).flag().is_some();
    let mut others = (0..names.len()).filter(|&column| Some(column) != header.address && !names[column].is_empty());
    let is_benign = |cell: &String| !is_flag(cell) && Word::of(cell) == Word::Is(gillnet_ledger::Label::Benign);
    let worded = others
        .clone()
        .find(|&column| cells(column).any(is_benign) && cells(column).all(|cell| Word::of(cell) != Word::Other));
    header.label = header.label.or(worded);
    let only_other = others.next().filter(|_| header.label.is_none() && others.next().is_none());
    Ok(List {
        unexplained: only_other.filter(|&column| cells(column).all(is_flag)).map(|column| names[column].clone()),
        entries: rows.iter().map(|(line, cells)| header.entry(*line, |column| cells.get(column).cloned())).collect(),
        loose: header.loose,
    })
}

/// Any number of addresses a line. One alone may have a label or a name after it.
fn read_lines(lines: &[&str], first: usize) -> Result<List> {
    let mut entries = Vec::new();
    for (row, line) in (1..).zip(lines).skip(first).filter(|(_, line)| !is_remark(line)) {
        let line = line.split('#').next().unwrap_or(line);
        let mut addresses: Vec<&str> = words(line).take_while(|word| is_like_address(word)).collect();
        if addresses.is_empty() {
            addresses.push(words(line).find(|word| is_like_address(word)).unwrap_or(line.trim()));
        }
        let after = line.rsplit_once(addresses[addresses.len() - 1]).map_or("", |(_, after)| after);
        let label = after.split([',', ';', '\t', '|']).find(|cell| !is_remark(cell)).unwrap_or_default();
        let entry = |address: &&str| Entry {
            row,
            address: (*address).to_owned(),
            label: label.to_owned(),
            chain: String::new(),
        };
        entries.extend(addresses.iter().map(entry));
    }
    let known = entries.iter().filter(|entry| matches!(Word::of(&entry.label), Word::Is(_))).count();
    let loose = 2 * known <= entries.len();
    if loose {
        // These are names, though a few may read as labels.
        entries
            .iter_mut()
            .filter(|entry| Word::of(&entry.label) != Word::Is(gillnet_ledger::Label::Benign))
            .for_each(|entry| entry.label.clear());
    }
    Ok(List { entries, loose, unexplained: None })
}

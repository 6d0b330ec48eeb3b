//! Times, as Unix numbers or dates. A date without a zone is UTC.

use gillnet_ledger::Time;
use jiff::civil;
use jiff::fmt::strtime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::Offset;

use super::{Cell, Number};
use crate::error::Result;
use crate::{DateOrder, DecimalMark, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    At(Time),
    /// A date such as 31/01/2024, which shows the order of day and month.
    Ordered(Time, DateOrder),
    Either {
        dmy: Time,
        mdy: Time,
    },
}

/// A spreadsheet's day numbers from 2015 to 2099, and that of 1970-01-01.
const SERIAL_DAYS: std::ops::Range<u64> = 42_000..73_000;
const SERIAL_EPOCH: u64 = 25_569;

/// Reads Unix seconds or milliseconds, or a date whose day and month cannot be mixed up.
///
/// ```
/// assert_eq!(gillnet_io::parse_time("2024-01-31").unwrap(), 1_706_659_200);
/// assert_eq!(gillnet_io::parse_time("2024-01-31T02:00+02:00").unwrap(), 1_706_659_200);
/// assert!(gillnet_io::parse_time("01/02/2024").is_err());
/// ```
pub fn parse_time(text: &str) -> Result<Time> {
    let cell = Cell::Text(text.as_bytes()).tidy();
    let hint = "write it as 2024-01-31, 2024-01-31T12:00:00Z or Unix seconds";
    match cell.when(false).map_err(|error| error.hint(hint))? {
        // Such a number is a year, a block or a date without dashes, not a time in 1970.
        When::At(1..100_000_000) if cell.digits().is_some() => Err(cell.fault("is not a time").hint(hint)),
        When::At(time) | When::Ordered(time, _) => Ok(time),
        When::Either { .. } => Err(cell.fault("could start with the day or the month").hint(hint)),
    }
}

impl Cell<'_> {
    /// In a column that is `named_date`, a small whole number is a day rather than a second.
    #[inline(always)]
    pub(crate) fn when(self, named_date: bool) -> Result<When> {
        match self.digits() {
            Some(seconds @ ..0xffff_ffff) if !named_date => Ok(When::At(seconds as Time)),
            _ if self.is_empty() => Err(crate::Error::new("the time is missing")),
            _ => self.unusual_time(named_date).ok_or_else(|| self.fault("is not a time from 1970 to 2105")),
        }
    }

    fn unusual_time(self, named_date: bool) -> Option<When> {
        if let Some(seconds) = self.quantity() {
            return in_range(seconds.try_into().ok()?).map(When::At);
        }
        let text = self.text();
        let text = std::str::from_utf8(&text).ok().filter(|text| text.len() <= limits::NUMBER_BYTES)?;
        if !text.contains([':', '/']) {
            let read = |mark| Number::parse(text.as_bytes(), mark);
            if let Some(number) = read(DecimalMark::Point).or_else(|| read(DecimalMark::Comma)) {
                return from_number(number, named_date).map(When::At);
            }
        }
        let utc = ["+UTC", "(UTC)", "UTC", "GMT", "utc"];
        let text = utc.iter().find_map(|zone| text.strip_suffix(zone)).unwrap_or(text).trim_end();
        match DateTimeParser::new().parse_pieces(text) {
            // A zone's name without its offset would need a table of zones.
            Ok(iso) if iso.offset().is_none() && iso.time_zone_annotation().is_some() => None,
            Ok(iso) => instant(iso.date(), iso.time().unwrap_or_default(), iso.to_numeric_offset()).map(When::At),
            Err(_) => from_spelling(text),
        }
    }
}

fn in_range(seconds: i64) -> Option<Time> {
    Time::try_from(seconds).ok().filter(|&time| time != Time::MAX)
}

fn instant(date: civil::Date, clock: civil::Time, offset: Option<Offset>) -> Option<Time> {
    in_range(offset.unwrap_or(Offset::UTC).to_timestamp(date.to_datetime(clock)).ok()?.as_second())
}

fn from_number(number: Number, named_date: bool) -> Option<Time> {
    const BILLION: u128 = 1_000_000_000;
    let billionths = u128::try_from(number.scaled(9)).ok()?;
    let whole = u64::try_from(billionths / BILLION).ok()?;
    if SERIAL_DAYS.contains(&whole) && (named_date || number.has_fraction()) {
        return in_range(((billionths * 86_400 + BILLION / 2) / BILLION) as i64 - (SERIAL_EPOCH * 86_400) as i64);
    }
    let seconds = match whole {
        20_150_101..21_000_000 if named_date => {
            return instant(whole.to_string().parse().ok()?, civil::Time::midnight(), None);
        }
        0..100_000_000 if named_date => return None,
        0..1_000_000_000_000 => whole,
        1_000_000_000_000..1_000_000_000_000_000 => whole / 1_000,
        1_000_000_000_000_000..1_000_000_000_000_000_000 => whole / 1_000_000,
        _ => whole / 1_000_000_000,
    };
    in_range(seconds as i64)
}

/// A date as people and spreadsheets write it, then perhaps a time of day and an offset.
fn from_spelling(text: &str) -> Option<When> {
    let (date, clock) = match text.find(':') {
        Some(colon) => text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()),
        None => (text, "0:00"),
    };
    let (clock, offset) = clock.split_at(clock.find(['+', '-']).unwrap_or(clock.len()));
    let clock = ["GMT", "UTC", "Z"].iter().fold(clock.trim(), |clock, zone| clock.trim_end_matches(zone).trim_end());
    let clock = clock.replace(['\u{a0}', '\u{202f}'], " ");
    let clocks = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];
    let clock = clocks.iter().find_map(|format| strtime::parse(format, &clock).ok()?.to_time().ok())?;
    let offset = match offset {
        "" => None,
        _ => Some(["%z", "%:z", "%:::z"].iter().find_map(|format| strtime::parse(format, offset).ok()?.offset())?),
    };

    let words: Vec<&str> = date.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let words = words.strip_suffix(&["at"]).unwrap_or(&words);
    // A fourth word is the day of the week.
    let ([_, first, second, third] | [first, second, third]) = words else { return None };
    let third = third.trim_end_matches('T');
    let spaced = format!("{first} {second} {third}");
    let read = |format: &str| instant(strtime::parse(format, &spaced).ok()?.to_date().ok()?, clock, offset);
    let year = if third.len() == 2 { "%y" } else { "%Y" };
    let with_year = |format: &str| read(&format!("{format} {year}"));
    if first.len() == 4 && first.starts_with(['1', '2']) {
        return ["%Y %m %d", "%Y %b %d"].into_iter().find_map(read).map(When::At);
    }
    if spaced.contains(char::is_alphabetic) {
        return ["%d %b", "%b %d", "%d %B", "%B %d"].into_iter().find_map(with_year).map(When::At);
    }
    // 24-01-31 could also start with the year.
    if third.len() == 2 && date.contains('-') {
        return None;
    }
    match (with_year("%d %m"), with_year("%m %d")) {
        (Some(dmy), Some(mdy)) => Some(if dmy == mdy { When::At(dmy) } else { When::Either { dmy, mdy } }),
        (Some(time), None) => Some(When::Ordered(time, DateOrder::Dmy)),
        (None, time) => time.map(|time| When::Ordered(time, DateOrder::Mdy)),
    }
}

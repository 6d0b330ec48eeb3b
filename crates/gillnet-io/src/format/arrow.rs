//! Arrow columns as cells.

use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrowPrimitiveType, BinaryViewArray, Decimal128Array, FixedSizeBinaryArray, Int64Array, LargeStringArray,
    StringArray, StringViewArray,
};
use arrow_schema::{DataType, TimeUnit};

use crate::cell::Cell;
use crate::decode::Record;

/// The commonest types are read in place, and the rest are written out as text first.
pub(super) enum Column<'a> {
    Unread,
    Strings(&'a StringViewArray),
    Packed(&'a StringArray),
    Large(&'a LargeStringArray),
    Binary(&'a BinaryViewArray),
    Fixed(&'a FixedSizeBinaryArray),
    Integers(Int64Array),
    /// Whole numbers of up to 38 digits.
    Wide(Decimal128Array),
    /// All the cells' text, and where each starts.
    Written(Vec<u8>, Vec<usize>),
}

impl<'a> Column<'a> {
    pub(super) fn new(array: &'a dyn Array) -> Self {
        fn widen<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array) -> Column<'_> {
            Column::Integers(array.as_primitive::<T>().unary(Into::into))
        }
        fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, per_second: i64) -> Column<'_> {
            Column::Integers(array.as_primitive::<T>().unary(|ticks| ticks.div_euclid(per_second)))
        }
        match array.data_type() {
            DataType::Utf8View => Self::Strings(array.as_string_view()),
            DataType::Utf8 => Self::Packed(array.as_string()),
            DataType::LargeUtf8 => Self::Large(array.as_string()),
            DataType::BinaryView => Self::Binary(array.as_binary_view()),
            // This is how polars stores a 128-bit integer.
            DataType::FixedSizeBinary(16) => {
                let number = |bytes: Option<&[u8]>| bytes?.try_into().ok().map(i128::from_le_bytes);
                Self::Wide(array.as_fixed_size_binary().iter().map(number).collect())
            }
            DataType::FixedSizeBinary(_) => Self::Fixed(array.as_fixed_size_binary()),
            DataType::Int64 => Self::Integers(array.as_primitive().clone()),
            DataType::Int8 => widen::<Int8Type>(array),
            DataType::Int32 => widen::<Int32Type>(array),
            DataType::UInt32 => widen::<UInt32Type>(array),
            DataType::UInt64 => Self::Wide(array.as_primitive::<UInt64Type>().unary(i128::from)),
            DataType::Decimal128(_, 0) => Self::Wide(array.as_primitive().clone()),
            DataType::Date64 => seconds::<Date64Type>(array, 1_000),
            DataType::Timestamp(TimeUnit::Second, _) => seconds::<TimestampSecondType>(array, 1),
            DataType::Timestamp(TimeUnit::Millisecond, _) => seconds::<TimestampMillisecondType>(array, 1_000),
            DataType::Timestamp(TimeUnit::Microsecond, _) => seconds::<TimestampMicrosecondType>(array, 1_000_000),
            DataType::Timestamp(TimeUnit::Nanosecond, _) => seconds::<TimestampNanosecondType>(array, 1_000_000_000),
            _ => {
                let (mut text, mut starts) = (Vec::new(), vec![0]);
                for row in 0..array.len() {
                    write_cell(array, row, &mut text);
                    starts.push(text.len());
                }
                Self::Written(text, starts)
            }
        }
    }

    /// Strings from a dictionary lie all over memory. Reading many at once overlaps their cache misses.
    pub(super) fn warm(&self, rows: std::ops::Range<usize>) {
        let Self::Strings(array) = self else { return };
        let ends = rows.map(|row| if let [first, .., last] = array.value(row).as_bytes() { first ^ last } else { 0 });
        std::hint::black_box(ends.fold(0, |sum, ends| sum ^ ends));
    }

    #[inline(always)]
    pub(super) fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Strings(array) if is_valid(*array, row) => Cell::Text(array.value(row).as_bytes()),
            Self::Packed(array) if is_valid(*array, row) => Cell::Text(array.value(row).as_bytes()),
            Self::Large(array) if is_valid(*array, row) => Cell::Text(array.value(row).as_bytes()),
            Self::Integers(array) if is_valid(array, row) => Cell::Int(array.values()[row].into()),
            Self::Wide(array) if is_valid(array, row) => Cell::Int(array.values()[row]),
            Self::Binary(array) if is_valid(*array, row) => binary(array.value(row)),
            Self::Fixed(array) if is_valid(*array, row) => binary(array.value(row)),
            Self::Written(text, starts) => Cell::Text(&text[starts[row]..starts[row + 1]]),
            _ => Cell::EMPTY,
        }
    }
}

/// As `Array::is_valid`, which does not inline.
#[inline(always)]
fn is_valid(array: &impl Array, row: usize) -> bool {
    let Some(nulls) = array.nulls() else { return true };
    nulls.is_valid(row)
}

/// Some writers store text as binary. At the length of an address or a word, only a number or a date counts as text.
#[inline]
fn binary(bytes: &[u8]) -> Cell<'_> {
    let is_text = match bytes.len() {
        20 | 32 => bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b':' | b' ' | b'T' | b'Z')),
        _ => bytes.iter().all(|byte| (b' '..=b'~').contains(byte)),
    };
    if is_text && bytes.iter().any(|&byte| byte != bytes[0] || bytes.len() < 20) {
        Cell::Text(bytes)
    } else {
        Cell::Bytes(bytes)
    }
}

fn write_cell(array: &dyn Array, row: usize, out: &mut Vec<u8>) {
    fn value<T: ArrowPrimitiveType>(array: &dyn Array, row: usize) -> T::Native {
        array.as_primitive::<T>().value(row)
    }
    fn integer(number: impl itoa::Integer, out: &mut Vec<u8>) {
        out.extend(itoa::Buffer::new().format(number).as_bytes());
    }
    /// Without the zeros that only fill the scale.
    fn decimal(digits: &str, scale: i8, out: &mut Vec<u8>) {
        let zeros = (digits.len() - digits.trim_end_matches('0').len()).min(scale.max(0) as usize);
        match (digits, i32::from(scale) - zeros as i32) {
            ("0", _) => out.push(b'0'),
            (_, 0) => out.extend(&digits.as_bytes()[..digits.len() - zeros]),
            (_, scale) => _ = write!(out, "{}e{}", &digits[..digits.len() - zeros], -scale),
        }
    }
    fn items(list: &dyn Array, out: &mut Vec<u8>) {
        for item in 0..list.len() {
            write_cell(list, item, out);
            out.push(b' ');
        }
    }
    if array.is_null(row) {
        return;
    }
    match *array.data_type() {
        DataType::Null => {}
        DataType::Boolean => out.push(b'0' + u8::from(array.as_boolean().value(row))),
        DataType::Int8 => integer(value::<Int8Type>(array, row), out),
        DataType::Int16 => integer(value::<Int16Type>(array, row), out),
        DataType::Int32 => integer(value::<Int32Type>(array, row), out),
        DataType::Int64 => integer(value::<Int64Type>(array, row), out),
        DataType::UInt8 => integer(value::<UInt8Type>(array, row), out),
        DataType::UInt16 => integer(value::<UInt16Type>(array, row), out),
        DataType::UInt32 => integer(value::<UInt32Type>(array, row), out),
        DataType::UInt64 => integer(value::<UInt64Type>(array, row), out),
        DataType::Float32 => out.extend(zmij::Buffer::new().format(value::<Float32Type>(array, row)).as_bytes()),
        DataType::Float64 => out.extend(zmij::Buffer::new().format(value::<Float64Type>(array, row)).as_bytes()),
        DataType::Decimal32(_, scale) => decimal(&value::<Decimal32Type>(array, row).to_string(), scale, out),
        DataType::Decimal64(_, scale) => decimal(&value::<Decimal64Type>(array, row).to_string(), scale, out),
        DataType::Decimal128(_, scale) => {
            decimal(itoa::Buffer::new().format(value::<Decimal128Type>(array, row)), scale, out)
        }
        DataType::Decimal256(_, scale) => decimal(&value::<Decimal256Type>(array, row).to_string(), scale, out),
        DataType::Date32 => {
            let midnight = jiff::Timestamp::from_second(i64::from(value::<Date32Type>(array, row)) * 86_400);
            _ = midnight.map(|midnight| write!(out, "{}", midnight.strftime("%F")));
        }
        DataType::Utf8 => out.extend(array.as_string::<i32>().value(row).as_bytes()),
        DataType::Binary => out.extend(&*binary(array.as_binary::<i32>().value(row)).text()),
        DataType::LargeUtf8 => out.extend(array.as_string::<i64>().value(row).as_bytes()),
        DataType::Utf8View => out.extend(array.as_string_view().value(row).as_bytes()),
        DataType::LargeBinary => out.extend(&*binary(array.as_binary::<i64>().value(row)).text()),
        DataType::BinaryView => out.extend(&*binary(array.as_binary_view().value(row)).text()),
        DataType::Time32(_) | DataType::Time64(_) => {
            let seconds = match array.data_type() {
                DataType::Time32(TimeUnit::Second) => value::<Time32SecondType>(array, row).into(),
                DataType::Time32(_) => i64::from(value::<Time32MillisecondType>(array, row)) / 1_000,
                DataType::Time64(TimeUnit::Microsecond) => value::<Time64MicrosecondType>(array, row) / 1_000_000,
                _ => value::<Time64NanosecondType>(array, row) / 1_000_000_000,
            };
            _ = write!(out, "{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60);
        }
        DataType::FixedSizeBinary(_) => out.extend(&*binary(array.as_fixed_size_binary().value(row)).text()),
        DataType::List(_) => items(&array.as_list::<i32>().value(row), out),
        DataType::LargeList(_) => items(&array.as_list::<i64>().value(row), out),
        // Some writers wrap each item of a list.
        DataType::Struct(ref fields) if fields.len() == 1 => write_cell(array.as_struct().column(0), row, out),
        ref other => _ = write!(out, "a value of type {other}"),
    }
}

pub(super) struct ArrowRow<'a> {
    pub(super) columns: &'a [Column<'a>],
    pub(super) row: usize,
}

impl Record for ArrowRow<'_> {
    #[inline(always)]
    fn cell(&self, column: usize) -> Cell<'_> {
        self.columns[column].cell(self.row)
    }
}

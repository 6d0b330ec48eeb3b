//! Named columns, each a function of the row, so that nothing is copied to be written.

use gillnet_ledger::Address;

type Source<'a, T> = Box<dyn Fn(usize) -> Option<T> + Sync + 'a>;
/// Appends a row's text, and says whether it has any.
type TextSource<'a> = Box<dyn Fn(usize, &mut String) -> bool + Sync + 'a>;

pub(super) enum Values<'a> {
    Text(TextSource<'a>),
    /// Text that is known to need no quotes or escapes.
    Plain(TextSource<'a>),
    F64(Source<'a, f64>),
    F32(Source<'a, f32>),
    Integer(Source<'a, i64>),
}

/// A table that writes itself as CSV, JSON, JSON Lines or Parquet.
///
/// `None` is a missing value, and so is a float that is not finite. A closure may return a number without `Some`.
///
/// ```
/// let (names, scores) = (["=1+1", "a,b"], [0.5, f64::NAN]);
/// let table = gillnet_io::Table::new(2).text("name", |row| Some(names[row])).f64("score", |row| scores[row]);
/// let mut csv = Vec::new();
/// table.write_csv(&mut csv).unwrap();
/// assert_eq!(csv, b"name,score\n'=1+1,0.5\n\"a,b\",\n");
/// ```
pub struct Table<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<(String, Values<'a>)>,
}

impl<'a> Table<'a> {
    pub fn new(rows: usize) -> Self {
        Self { rows, columns: Vec::new() }
    }

    fn with(mut self, name: impl Into<String>, values: Values<'a>) -> Self {
        self.columns.push((name.into(), values));
        self
    }

    pub fn text<T: AsRef<str>>(self, name: impl Into<String>, cell: impl Fn(usize) -> Option<T> + Sync + 'a) -> Self {
        self.with(
            name,
            Values::Text(Box::new(move |row, out| cell(row).map(|text| out.push_str(text.as_ref())).is_some())),
        )
    }

    /// Lower-case hex.
    pub fn address<T: Into<Option<Address>>>(
        self,
        name: impl Into<String>,
        cell: impl Fn(usize) -> T + Sync + 'a,
    ) -> Self {
        self.hex(name, move |row| cell(row).into().map(Address::into_array))
    }

    pub fn f64<T: Into<Option<f64>>>(self, name: impl Into<String>, cell: impl Fn(usize) -> T + Sync + 'a) -> Self {
        self.with(name, Values::F64(Box::new(move |row| cell(row).into().filter(|number| number.is_finite()))))
    }

    pub fn f32<T: Into<Option<f32>>>(self, name: impl Into<String>, cell: impl Fn(usize) -> T + Sync + 'a) -> Self {
        self.with(name, Values::F32(Box::new(move |row| cell(row).into().filter(|number| number.is_finite()))))
    }

    pub fn integer<T: Into<Option<i64>>>(self, name: impl Into<String>, cell: impl Fn(usize) -> T + Sync + 'a) -> Self {
        self.with(name, Values::Integer(Box::new(move |row| cell(row).into())))
    }

    pub(super) fn hex<const N: usize>(
        self,
        name: impl Into<String>,
        cell: impl Fn(usize) -> Option<[u8; N]> + Sync + 'a,
    ) -> Self {
        self.plain(name, move |row, out| {
            cell(row).map(|bytes| out.push_str(const_hex::Buffer::<N, true>::new().format(&bytes))).is_some()
        })
    }

    pub(super) fn plain(self, name: impl Into<String>, cell: impl Fn(usize, &mut String) -> bool + Sync + 'a) -> Self {
        self.with(name, Values::Plain(Box::new(cell)))
    }
}

//! What went wrong, where, and what to do next.

use std::fmt;

use crate::limits::TooLarge;
use crate::text::{quoted, terminal_safe};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input. It prints as `FILE, row N, column "NAME": cause`, then a hint on its own line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    file: Option<String>,
    row: Option<u64>,
    column: Option<String>,
    cause: String,
    hint: Option<String>,
    too_large: bool,
}

impl Error {
    #[cold]
    pub(crate) fn new(cause: impl ToString) -> Self {
        // A library's message can quote the input at any length.
        let cause = cause.to_string().chars().take(1000).collect();
        Self(Box::new(Details { cause, ..Details::default() }))
    }

    pub(crate) fn too_large(limit: TooLarge) -> Self {
        Self(Box::new(Details { cause: limit.to_string(), too_large: true, ..Details::default() }))
    }

    /// Whether the input was refused for what it expands to.
    pub fn is_too_large(&self) -> bool {
        self.0.too_large
    }

    pub(crate) fn io(error: std::io::Error) -> Self {
        if let Some(&limit) = error.get_ref().and_then(|cause| cause.downcast_ref()) {
            return Self::too_large(limit);
        }
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::new("there is no such file or folder"),
            std::io::ErrorKind::UnexpectedEof => Self::new("the file is cut short").hint("download or export it again"),
            _ => Self::new(format!("it cannot be read: {error}")),
        }
    }

    pub(crate) fn hint(mut self, hint: impl ToString) -> Self {
        self.0.hint = Some(hint.to_string());
        self
    }

    pub(crate) fn or_hint(self, hint: &str) -> Self {
        if self.0.hint.is_some() { self } else { self.hint(hint) }
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn in_row(mut self, row: u64) -> Self {
        self.0.row.get_or_insert(row);
        self
    }

    pub(crate) fn in_column(mut self, column: &str) -> Self {
        self.0.column = Some(column.to_owned());
        self
    }

    /// This cell's error, which is that another cell shows the opposite.
    pub(crate) fn contradicts(&self, other: &Self) -> Self {
        let place = other.0.row.map_or(String::new(), |row| format!("in row {row}, "));
        Self(Box::new(Details { cause: format!("{}, but {place}{}", self.0.cause, other.0.cause), ..*self.0.clone() }))
    }

    /// The place and the cause, for a note.
    pub(crate) fn without_hint(&self) -> String {
        Details { hint: None, ..*self.0.clone() }.to_string()
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = [
            self.file.as_deref().map(|file| terminal_safe(file).into_owned()),
            self.row.map(|row| format!("row {row}")),
            self.column.as_ref().map(|column| format!("column {}", quoted(column))),
        ];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        write!(f, "{place}{}{}", if place.is_empty() { "" } else { ": " }, terminal_safe(&self.cause))?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  hint: {}", terminal_safe(hint)))
    }
}

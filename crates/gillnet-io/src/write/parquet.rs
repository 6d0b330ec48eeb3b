//! A table as Parquet, its columns encoded in parallel.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, Float32Array, Float64Array, Int64Array};
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::compute_leaves;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use rayon::prelude::*;

use super::table::{Table, Values};

/// Small enough that readers can share a file among their threads.
const GROUP_ROWS: usize = 1 << 17;

impl Values<'_> {
    pub(super) fn array(&self, rows: Range<usize>) -> ArrayRef {
        match self {
            Self::F64(cell) => Arc::new(rows.map(cell).collect::<Float64Array>()),
            Self::F32(cell) => Arc::new(rows.map(cell).collect::<Float32Array>()),
            Self::Integer(cell) => Arc::new(rows.map(cell).collect::<Int64Array>()),
            Self::Text(cell) | Self::Plain(cell) => {
                let (mut strings, mut text) = (StringBuilder::new(), String::new());
                for row in rows {
                    text.clear();
                    strings.append_option(cell(row, &mut text).then_some(&text));
                }
                Arc::new(strings.finish())
            }
        }
    }
}

impl Table<'_> {
    pub fn write_parquet(&self, mut out: impl Write + Send) -> io::Result<()> {
        // A closed pipe must stay recognisable as one.
        self.encode(&mut out).map_err(|error| match error {
            ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
            other => io::Error::other(other),
        })?;
        out.flush()
    }

    fn encode(&self, out: impl Write + Send) -> Result<(), ParquetError> {
        let field = |(name, values): &(String, Values)| Field::new(name, values.array(0..0).data_type().clone(), true);
        let schema = Arc::new(Schema::new(self.columns.iter().map(field).collect::<Vec<_>>()));
        let properties = WriterProperties::builder().set_compression(Compression::ZSTD(<_>::default())).build();
        let (mut file, factory) =
            ArrowWriter::try_new(out, Arc::clone(&schema), Some(properties))?.into_serialized_writer()?;
        for (number, first) in (0..self.rows).step_by(GROUP_ROWS).enumerate() {
            let writers = factory.create_column_writers(number)?.into_par_iter().enumerate();
            let chunks = writers.map(|(at, mut writer)| {
                let array = self.columns[at].1.array(first..self.rows.min(first + GROUP_ROWS));
                compute_leaves(schema.field(at), &array)?.iter().try_for_each(|leaf| writer.write(leaf))?;
                writer.close()
            });
            let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
            let mut group = file.next_row_group()?;
            chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
            group.close()?;
        }
        file.close().map(drop)
    }
}

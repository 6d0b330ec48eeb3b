//! Parquet: row groups are decoded side by side, and only the columns that have a role.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;

use super::arrow::{ArrowRow, Column};
use super::{Context, gather, map_in_order};
use crate::decode::Harvest;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::{Dialect, Plan, Role, Unrecognised};

const BATCH_ROWS: usize = 4096;
const WARM_ROWS: usize = 64;

pub(crate) enum Source {
    /// Opened anew for each row group, because clones of a file share their position.
    File(PathBuf),
    Memory(Bytes),
}

/// The library trusts some of a file's lengths, and panics where they are wrong.
fn guarded<T, E: std::fmt::Display>(call: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let damaged =
        |why: String| Error::new(format!("the Parquet file is damaged, cut short or of an unknown kind: {why}"));
    catch_unwind(AssertUnwindSafe(call))
        .map_err(|_| damaged("bad lengths".into()))?
        .map_err(|error| damaged(error.to_string()))
}

impl Source {
    fn metadata(&self) -> Result<ArrowReaderMetadata> {
        fn load(file: &impl ChunkReader) -> Result<ArrowReaderMetadata> {
            let plain =
                guarded(|| ArrowReaderMetadata::load(file, ArrowReaderOptions::new().with_skip_arrow_metadata(true)))?;
            // No real row takes under a few bytes, however its columns are encoded.
            let sizes = plain
                .metadata()
                .row_groups()
                .iter()
                .map(|group| group.total_byte_size().max(group.num_rows().saturating_mul(32)));
            if sizes.fold(0, |sum: u64, size| sum.saturating_add(size as u64)) > limits::expanded(file.len()) {
                return Err(Error::new(limits::expansion_message()));
            }
            // Views point into the decoded pages, so that no string is copied.
            let as_view = |field: &Arc<Field>| match field.data_type() {
                DataType::Utf8 => Field::clone(field).with_data_type(DataType::Utf8View),
                DataType::Binary => Field::clone(field).with_data_type(DataType::BinaryView),
                _ => Field::clone(field),
            };
            let schema = Schema::new(plain.schema().fields().iter().map(as_view).collect::<Vec<_>>());
            let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
            guarded(|| ArrowReaderMetadata::try_new(Arc::clone(plain.metadata()), options))
        }
        match self {
            Self::File(path) => load(&File::open(path).map_err(Error::io)?),
            Self::Memory(bytes) => load(bytes),
        }
    }

    fn batches(
        &self,
        metadata: &ArrowReaderMetadata,
        group: usize,
        columns: &[usize],
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + Send + use<>> {
        let mask = ProjectionMask::roots(metadata.parquet_schema(), columns.iter().copied());
        macro_rules! reader {
            ($file:expr) => {{
                let builder = ParquetRecordBatchReaderBuilder::new_with_metadata($file, metadata.clone());
                guarded(|| {
                    builder.with_row_groups(vec![group]).with_projection(mask).with_batch_size(BATCH_ROWS).build()
                })?
            }};
        }
        let mut reader = Some(match self {
            Self::File(path) => reader!(File::open(path).map_err(Error::io)?),
            Self::Memory(bytes) => reader!(bytes.clone()),
        });
        Ok(std::iter::from_fn(move || {
            let batch = guarded(|| reader.as_mut().and_then(Iterator::next).transpose());
            batch.inspect_err(|_| reader = None).transpose()
        }))
    }
}

fn names(metadata: &ArrowReaderMetadata) -> Vec<String> {
    metadata.schema().fields().iter().map(|field| field.name().clone()).collect()
}

pub(super) fn read(source: &Source, context: &Context) -> Result<Result<Harvest, Unrecognised>> {
    let metadata = source.metadata()?;
    let names = names(&metadata);
    let plan = match context.plan(Dialect::Parquet, format!("{names:?}").into_bytes(), || names) {
        Ok(plan) => plan,
        Err(unrecognised) => return Ok(Err(unrecognised)),
    };
    let mut used: Vec<usize> = plan.used().map(|(_, column)| column).collect();
    used.sort_unstable();
    let groups = metadata.metadata().row_groups();
    let first_rows =
        groups.iter().scan(1, |next, group| Some(std::mem::replace(next, *next + group.num_rows() as u64)));
    let harvests = map_in_order(first_rows.enumerate().map(Ok), |(group, first_row)| {
        let bytes_a_row = groups[group].compressed_size() as f64 / groups[group].num_rows().max(1) as f64;
        let batches = source.batches(&metadata, group, &used)?.zip((first_row..).step_by(BATCH_ROWS));
        let read = |(batch, first_row): (RecordBatch, u64)| {
            context.advance((bytes_a_row * batch.num_rows() as f64) as u64);
            read_batch(&batch, first_row, &used, &plan, context)
        };
        map_in_order(batches.map(|(batch, first_row)| Ok((batch?, first_row))), read).map(gather)
    })?;
    let mut harvest = gather(harvests);
    harvest.count(&plan, 0);
    Ok(Ok(harvest))
}

fn read_batch(
    batch: &RecordBatch,
    first_row: u64,
    used: &[usize],
    plan: &Arc<Plan>,
    context: &Context,
) -> Result<Harvest> {
    let mut columns: Vec<Column> = plan.names.iter().map(|_| Column::Unread).collect();
    used.iter().zip(batch.columns()).for_each(|(&column, array)| columns[column] = Column::new(array));
    let ends = [Role::From, Role::To].into_iter().filter_map(|role| plan.column(role));
    let mut sink = context.sink(batch.num_rows());
    for row in 0..batch.num_rows() {
        if row.is_multiple_of(WARM_ROWS) {
            ends.clone().for_each(|column| columns[column].warm(row..batch.num_rows().min(row + WARM_ROWS)));
        }
        if let Err(error) = sink.take(plan, &ArrowRow { columns: &columns, row }, first_row + row as u64) {
            sink.reject(error)?;
        }
    }
    sink.finish()
}

/// A small file, such as a table of labels, as CSV.
pub(super) fn as_csv(source: &Source) -> Result<Vec<u8>> {
    let metadata = source.metadata()?;
    let names = names(&metadata);
    let mut text = Vec::new();
    let mut write_row = |cells: &mut dyn Iterator<Item = Vec<u8>>| {
        cells.for_each(|cell| super::xlsx::push_cell(&String::from_utf8_lossy(&cell), &mut text));
        text.push(b'\n');
        if text.len() > limits::DOCUMENT_BYTES {
            Err(Error::new("it is too large for a list of addresses"))
        } else {
            Ok(())
        }
    };
    write_row(&mut names.iter().map(|name| name.clone().into_bytes()))?;
    for group in 0..metadata.metadata().num_row_groups() {
        for batch in source.batches(&metadata, group, &Vec::from_iter(0..names.len()))? {
            let batch = batch?;
            let columns: Vec<Column> = batch.columns().iter().map(|array| Column::new(array)).collect();
            for row in 0..batch.num_rows() {
                write_row(&mut columns.iter().map(|column| column.cell(row).text().into_owned()))?;
            }
        }
    }
    Ok(text)
}

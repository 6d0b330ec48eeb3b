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
use rayon::iter::Either;

use super::batches::{self, BATCH_ROWS, read_batch};
use super::{Context, gather, map_in_order};
use crate::decode::Harvest;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Unrecognised;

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
    fn metadata(&self, most: Option<u64>) -> Result<ArrowReaderMetadata> {
        fn load(file: &impl ChunkReader, most: Option<u64>) -> Result<ArrowReaderMetadata> {
            let plain =
                guarded(|| ArrowReaderMetadata::load(file, ArrowReaderOptions::new().with_skip_arrow_metadata(true)))?;
            // No real row takes under a few bytes, however its columns are encoded.
            let sizes = plain
                .metadata()
                .row_groups()
                .iter()
                .map(|group| group.total_byte_size().max(group.num_rows().saturating_mul(32)));
            if sizes.fold(0, |sum: u64, size| sum.saturating_add(size as u64)) > limits::expanded(file.len(), most) {
                return Err(Error::too_large(limits::TooLarge(most)));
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
            Self::File(path) => load(&File::open(path).map_err(Error::io)?, most),
            Self::Memory(bytes) => load(bytes, most),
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

pub(super) fn read(source: &Source, context: &Context) -> Result<Result<Harvest, Unrecognised>> {
    let metadata = source.metadata(context.options.most_bytes)?;
    let plan = match batches::plan(metadata.schema(), context) {
        Ok(plan) => plan,
        Err(unrecognised) => return Ok(Err(unrecognised)),
    };
    let used = batches::used(&plan);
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

pub(super) fn as_csv(source: &Source) -> Result<Vec<u8>> {
    let metadata = source.metadata(None)?;
    let columns = Vec::from_iter(0..metadata.schema().fields().len());
    let groups = (0..metadata.metadata().num_row_groups()).map(|group| source.batches(&metadata, group, &columns));
    let groups = groups.flat_map(|group| match group {
        Ok(batches) => Either::Left(batches),
        Err(error) => Either::Right(std::iter::once(Err(error))),
    });
    batches::as_csv(metadata.schema(), groups)
}

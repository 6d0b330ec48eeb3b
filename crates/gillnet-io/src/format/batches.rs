//! Arrow record batches, from memory or from a Parquet file.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;

use super::arrow::{ArrowRow, Column};
use super::{Context, Planned, gather, map_in_order};
use crate::decode::Harvest;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::{Dialect, Plan, Role, Unrecognised};

pub(super) const BATCH_ROWS: usize = 4096;
const WARM_ROWS: usize = 64;
/// What a row in memory counts for in the progress, which is in bytes.
const ROW_BYTES: u64 = 128;

pub(crate) fn size(batches: &[RecordBatch]) -> u64 {
    batches.iter().map(|batch| batch.num_rows() as u64 * ROW_BYTES).sum()
}

fn names(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}

pub(super) fn plan(schema: &Schema, context: &Context) -> Planned {
    let names = names(schema);
    context.plan(Dialect::Parquet, format!("{names:?}").into_bytes(), || names)
}

/// The columns that have a role, ascending.
pub(super) fn used(plan: &Plan) -> Vec<usize> {
    let mut used: Vec<usize> = plan.used().map(|(_, column)| column).collect();
    used.sort_unstable();
    used
}

pub(super) fn read(
    schema: &Schema,
    batches: &[RecordBatch],
    context: &Context,
) -> Result<Result<Harvest, Unrecognised>> {
    let plan = match plan(schema, context) {
        Ok(plan) => plan,
        Err(unrecognised) => return Ok(Err(unrecognised)),
    };
    let (used, mut runs, mut first_row) = (used(&plan), Vec::new(), 1);
    for batch in batches {
        if batch.num_columns() != schema.fields().len() {
            return Err(Error::new("its batches do not all have the same columns").in_row(first_row));
        }
        let batch = batch.project(&used).map_err(Error::new)?;
        for start in (0..batch.num_rows()).step_by(BATCH_ROWS) {
            runs.push((batch.slice(start, BATCH_ROWS.min(batch.num_rows() - start)), first_row + start as u64));
        }
        first_row += batch.num_rows() as u64;
    }
    let mut harvest = gather(map_in_order(runs.into_iter().map(Ok), |(batch, first_row)| {
        context.advance(batch.num_rows() as u64 * ROW_BYTES);
        read_batch(&batch, first_row, &used, &plan, context)
    })?);
    harvest.count(&plan, 0);
    Ok(Ok(harvest))
}

/// The batch's columns, with each category in place of its code.
fn unpacked(batch: &RecordBatch) -> Result<Vec<ArrayRef>> {
    let unpack = |array: &ArrayRef| match array.as_any_dictionary_opt() {
        Some(coded) => arrow_select::take::take(coded.values(), coded.keys(), None).map_err(Error::new),
        None => Ok(Arc::clone(array)),
    };
    batch.columns().iter().map(unpack).collect()
}

/// The batch has only the columns that are `used`.
pub(super) fn read_batch(
    batch: &RecordBatch,
    first_row: u64,
    used: &[usize],
    plan: &Arc<Plan>,
    context: &Context,
) -> Result<Harvest> {
    let arrays = unpacked(batch)?;
    let mut columns: Vec<Column> = plan.names.iter().map(|_| Column::Unread).collect();
    used.iter().zip(&arrays).for_each(|(&column, array)| columns[column] = Column::new(array));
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

/// A small table, such as one of labels, as CSV.
pub(super) fn as_csv(schema: &Schema, batches: impl Iterator<Item = Result<RecordBatch>>) -> Result<Vec<u8>> {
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
    write_row(&mut names(schema).into_iter().map(String::into_bytes))?;
    for batch in batches {
        let batch = batch?;
        let arrays = unpacked(&batch)?;
        let columns: Vec<Column> = arrays.iter().map(|array| Column::new(array)).collect();
        for row in 0..batch.num_rows() {
            write_row(&mut columns.iter().map(|column| column.cell(row).text().into_owned()))?;
        }
    }
    Ok(text)
}

//! The vectors under training: bfloat16, in tables that threads share without locks.

use std::ops::Range;

use memmap2::{MmapMut, MmapRaw};
use pulp::Simd;
use rand::RngExt;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose};
use super::row::{BLOCK, Packed, Row};
use super::stored::narrow;
use super::{Embedding, EmbeddingError};

/// A node's two vectors: the one that it has as a context, which is the result, and the one that it is predicted by.
pub(super) const INPUT: usize = 0;
pub(super) const OUTPUT: usize = 1;

const ROWS_PER_TASK: usize = 1024;
/// A block of the widest vectors, and two cache lines.
const PADDING: usize = BLOCK * 16;

/// Rows `0..rows` are trained. The rows after them are those of `frozen`.
pub(super) struct Model<'a> {
    tables: [MmapRaw; 2],
    rows: usize,
    dimensions: usize,
    /// Numbers in a row: the dimensions, padded with zeros to whole blocks.
    stride: usize,
    frozen: Option<&'a Embedding>,
}

impl<'a> Model<'a> {
    /// As in gensim, inputs start evenly within `±1 / dimensions` and outputs at 0. A row without visits stays 0.
    pub(super) fn new(corpus: &Corpus, visits: &[f32], frozen: Option<&'a Embedding>) -> Result<Self, EmbeddingError> {
        let (rows, dimensions) = (visits.len(), corpus.settings.dimensions);
        let stride = dimensions.next_multiple_of(PADDING);
        let table = || {
            zeroed(rows * stride * size_of::<u16>()).map_err(|source| EmbeddingError::Memory {
                nodes: rows,
                dimensions,
                source,
            })
        };
        let (mut inputs, outputs) = (table()?, table()?);
        let tasks = bytemuck::cast_slice_mut::<u8, u16>(&mut inputs).par_chunks_mut(ROWS_PER_TASK * stride);
        tasks.zip(visits.par_chunks(ROWS_PER_TASK)).enumerate().for_each(|(task, (rows, visits))| {
            let mut random = corpus.random(Purpose::Start, 0, task);
            for (row, _) in rows.chunks_exact_mut(stride).zip(visits).filter(|(_, visits)| **visits > 0.0) {
                row[..dimensions].fill_with(|| narrow((2.0 * random.random::<f32>() - 1.0) / dimensions as f32));
            }
        });
        Ok(Self { tables: [inputs.into(), outputs.into()], rows, dimensions, stride, frozen })
    }

    pub(super) fn is_trained(&self, row: u32) -> bool {
        (row as usize) < self.rows
    }

    pub(super) fn blocks<S: Simd>(&self) -> usize {
        self.dimensions.div_ceil(BLOCK * S::F32_LANES)
    }

    /// A row that is being trained, or else a padded copy in `spare` of the frozen one.
    #[inline(always)]
    pub(super) fn read<'r, S: Simd>(&'r self, side: usize, row: u32, spare: &'r mut Vec<Packed<S>>) -> Row<'r, S> {
        let Some(frozen) = self.frozen_row(side, row) else { return self.row(side, row) };
        spare.resize(self.blocks::<S>(), bytemuck::Zeroable::zeroed());
        bytemuck::cast_slice_mut(spare)[..frozen.len()].copy_from_slice(frozen);
        Row::private(spare)
    }

    #[inline(always)]
    pub(super) fn row<S: Simd>(&self, side: usize, row: u32) -> Row<'_, S> {
        assert!(self.is_trained(row) && PADDING.is_multiple_of(BLOCK * S::F32_LANES));
        // SAFETY: the row lies in a page-aligned table that lives as long as `self`, its stride is whole blocks, and
        // nothing refers to the table between `new` and `finish`.
        unsafe { Row::shared(self.start(side, row).cast(), self.blocks::<S>()) }
    }

    /// Where a row lies, for prefetching.
    #[inline(always)]
    pub(super) fn addresses(&self, side: usize, row: u32) -> Range<*const u8> {
        match self.frozen_row(side, row) {
            Some(frozen) => bytemuck::cast_slice::<u16, u8>(frozen).as_ptr_range(),
            None => self.start(side, row).cast_const()..self.start(side, row + 1).cast_const(),
        }
    }

    #[inline(always)]
    fn start(&self, side: usize, row: u32) -> *mut u8 {
        self.tables[side].as_mut_ptr().wrapping_add(row as usize * self.stride * size_of::<u16>())
    }

    #[inline(always)]
    fn frozen_row(&self, side: usize, row: u32) -> Option<&[u16]> {
        Some(self.frozen?.halves(side, (row as usize).checked_sub(self.rows)?))
    }

    /// Both tables without padding. Each is freed before the next is copied.
    pub(super) fn finish(self) -> [Vec<u16>; 2] {
        self.tables.map(|table| {
            // SAFETY: the mapping holds this many initialised numbers, and owning the model rules out any writer.
            let padded = unsafe { std::slice::from_raw_parts(table.as_ptr().cast::<u16>(), self.rows * self.stride) };
            let mut halves = Vec::with_capacity(self.rows * self.dimensions);
            padded.chunks_exact(self.stride).for_each(|row| halves.extend_from_slice(&row[..self.dimensions]));
            halves
        })
    }
}

fn zeroed(bytes: usize) -> std::io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Rows are read at random, so small pages would miss the TLB on each. A refusal only costs speed.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

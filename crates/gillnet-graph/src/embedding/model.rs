//! The vectors under training, which threads share without locks (Hogwild). All access to them is in this file.

use std::ops::Range;

use memmap2::{MmapMut, MmapRaw};
use pulp::Simd;
use rand::RngExt;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose};
use super::kernel::{BLOCK, Block};
use super::stored::{narrow, widen};
use super::{Embedding, EmbeddingError};

/// A node's two vectors: the one that it has as a context, which is the result, and the one that it is predicted by.
pub(super) const INPUT: usize = 0;
pub(super) const OUTPUT: usize = 1;

const ROWS_PER_TASK: usize = 1024;

/// Rows `0..rows` are trained. The rows after them are those of `frozen`.
pub(super) struct Model<'a> {
    tables: [MmapRaw; 2],
    rows: usize,
    dimensions: usize,
    /// Floats in a row: the dimensions, padded with zeros to whole blocks.
    stride: usize,
    frozen: Option<&'a Embedding>,
}

impl<'a> Model<'a> {
    /// As in gensim, inputs start evenly within `±1 / dimensions` and outputs at 0. A row without visits stays 0.
    pub(super) fn new(
        corpus: &Corpus,
        visits: &[f32],
        lanes: usize,
        frozen: Option<&'a Embedding>,
    ) -> Result<Self, EmbeddingError> {
        let (rows, dimensions) = (visits.len(), corpus.settings.dimensions);
        let stride = dimensions.next_multiple_of(BLOCK * lanes);
        let table = || {
            zeroed(rows * stride * size_of::<f32>()).map_err(|source| EmbeddingError::Memory {
                nodes: rows,
                dimensions,
                source,
            })
        };
        let (mut inputs, outputs) = (table()?, table()?);
        let tasks = bytemuck::cast_slice_mut::<u8, f32>(&mut inputs).par_chunks_mut(ROWS_PER_TASK * stride);
        tasks.zip(visits.par_chunks(ROWS_PER_TASK)).enumerate().for_each(|(task, (rows, visits))| {
            let mut random = corpus.random(Purpose::Start, 0, task);
            for (row, _) in rows.chunks_exact_mut(stride).zip(visits).filter(|(_, visits)| **visits > 0.0) {
                row[..dimensions].fill_with(|| (2.0 * random.random::<f32>() - 1.0) / dimensions as f32);
            }
        });
        Ok(Self { tables: [inputs.into(), outputs.into()], rows, dimensions, stride, frozen })
    }

    pub(super) fn is_trained(&self, row: u32) -> bool {
        (row as usize) < self.rows
    }

    pub(super) fn blocks<S: Simd>(&self) -> usize {
        self.stride / (BLOCK * S::F32_LANES)
    }

    /// A row that is being trained, or else the frozen one, which `spare` is used to hold.
    #[inline(always)]
    pub(super) fn read<'r, S: Simd>(&'r self, side: usize, row: u32, spare: &'r mut Vec<Block<S>>) -> Row<'r, S> {
        let Some(frozen) = self.frozen_row(side, row) else { return self.row(side, row) };
        spare.resize(self.blocks::<S>(), bytemuck::Zeroable::zeroed());
        for (float, &half) in bytemuck::cast_slice_mut(spare).iter_mut().zip(frozen) {
            *float = widen(half);
        }
        Row { start: spare.as_mut_ptr(), blocks: spare.len(), owner: std::marker::PhantomData }
    }

    #[inline(always)]
    pub(super) fn row<S: Simd>(&self, side: usize, row: u32) -> Row<'_, S> {
        assert!(self.is_trained(row) && self.stride.is_multiple_of(BLOCK * S::F32_LANES));
        Row { start: self.start(side, row).cast(), blocks: self.blocks::<S>(), owner: std::marker::PhantomData }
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
        self.tables[side].as_mut_ptr().wrapping_add(row as usize * self.stride * size_of::<f32>())
    }

    #[inline(always)]
    fn frozen_row(&self, side: usize, row: u32) -> Option<&[u16]> {
        Some(self.frozen?.halves(side, (row as usize).checked_sub(self.rows)?))
    }

    /// Both tables as bfloat16, without padding. Each is freed before the next is converted.
    pub(super) fn finish(self) -> [Vec<u16>; 2] {
        self.tables.map(|table| {
            // SAFETY: the mapping holds this many initialised floats, and owning the model rules out any writer.
            let floats = unsafe { std::slice::from_raw_parts(table.as_ptr().cast::<f32>(), self.rows * self.stride) };
            let mut halves = vec![0; self.rows * self.dimensions];
            halves.par_chunks_mut(self.dimensions).zip(floats.par_chunks(self.stride)).for_each(|(halves, floats)| {
                halves.iter_mut().zip(floats).for_each(|(half, &float)| *half = narrow(float));
            });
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

/// A row that other threads may be writing.
///
/// Rust has no atomic vector access, so this is a data race in its memory model, as every Hogwild is. It is confined
/// to volatile accesses, which the compiler must make exactly as written, of aligned floats, which hardware does not
/// tear. No reference to a shared row exists and no address depends on its values: a race can only lose an update.
#[derive(Clone, Copy)]
pub(super) struct Row<'a, S: Simd> {
    start: *mut Block<S>,
    blocks: usize,
    owner: std::marker::PhantomData<&'a ()>,
}

impl<S: Simd> Row<'_, S> {
    #[inline(always)]
    pub(super) fn get(self, block: usize, vector: usize) -> S::f32s {
        // SAFETY: `at` is in bounds and aligned, any bits are a float, and races are as described above.
        unsafe { self.at(block, vector).read_volatile() }
    }

    #[inline(always)]
    pub(super) fn set(self, block: usize, vector: usize, value: S::f32s) {
        // SAFETY: as in `get`.
        unsafe { self.at(block, vector).write_volatile(value) }
    }

    #[inline(always)]
    fn at(self, block: usize, vector: usize) -> *mut S::f32s {
        assert!(block < self.blocks && vector < BLOCK);
        self.start.wrapping_add(block).cast::<S::f32s>().wrapping_add(vector)
    }
}

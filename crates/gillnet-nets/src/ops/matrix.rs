//! Row-major matrices: reused buffers, views of them, their product, and their division into tasks.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

/// The rows that one thread takes at a time.
const TASK: usize = 1024;
/// The allocator maps buffers of this many values afresh, and faulting their pages in costs more than filling them.
const LARGE: usize = 1 << 20;

/// Large buffers that are out of use, kept for the next epoch.
#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Vec<f32>>>>);

impl Pool {
    /// A matrix of stale values, for the caller to overwrite.
    pub(super) fn matrix(&self, rows: usize, width: usize) -> Matrix {
        let values = if rows * width < LARGE {
            vec![0.0; rows * width]
        } else {
            // Sizes come in few classes, so that the pool stays small. Pages that are never touched cost nothing.
            let size = (rows * width).next_power_of_two();
            let mut free = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            free.iter().rposition(|buffer| buffer.len() == size).map_or_else(|| vec![0.0; size], |at| free.remove(at))
        };
        Matrix { values, rows, width, pool: self.clone() }
    }
}

pub(crate) struct Matrix {
    values: Vec<f32>,
    pub(super) rows: usize,
    pub(super) width: usize,
    pool: Pool,
}

impl Matrix {
    pub(super) fn view(&self) -> View<'_> {
        View::new(&self.values, self.rows, self.width)
    }

    pub(super) fn values(&mut self) -> &mut [f32] {
        &mut self.values[..self.rows * self.width]
    }

    /// Each task's rows, and their values.
    pub(super) fn tasks(&mut self) -> impl IndexedParallelIterator<Item = (Range<usize>, &mut [f32])> {
        let (rows, width) = (self.rows, self.width);
        tasks(rows).collect::<Vec<_>>().into_par_iter().zip(self.values().par_chunks_mut(TASK * width))
    }

    pub(super) fn into_vec(mut self) -> Vec<f32> {
        self.values.truncate(self.rows * self.width);
        std::mem::take(&mut self.values)
    }
}

impl Drop for Matrix {
    fn drop(&mut self) {
        if self.values.len() >= LARGE {
            self.pool.0.lock().unwrap_or_else(PoisonError::into_inner).push(std::mem::take(&mut self.values));
        }
    }
}

pub(super) fn tasks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    runs(0..rows, TASK)
}

pub(super) fn runs(rows: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(most).map(move |start| start..rows.end.min(start + most))
}

/// Cuts consecutive pieces of these lengths.
pub(crate) fn pieces(mut values: &mut [f32], lengths: impl Iterator<Item = usize>) -> Vec<&mut [f32]> {
    lengths.map(|length| values.split_off_mut(..length).expect("the lengths sum to no more than the whole")).collect()
}

/// Adds up the tasks' parts, each `length` long, in the order of the tasks.
pub(super) fn sum_tasks(length: usize, parts: impl IndexedParallelIterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut sum = vec![0.0; length];
    parts.collect::<Vec<_>>().iter().for_each(|part| super::lanes::add_scaled(&mut sum, 1.0, part));
    sum
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    values: &'a [f32],
    pub(super) rows: usize,
    pub(super) width: usize,
    /// The distance between rows and between columns.
    strides: [usize; 2],
}

impl<'a> View<'a> {
    pub(super) fn new(values: &'a [f32], rows: usize, width: usize) -> Self {
        Self { values: &values[..rows * width], rows, width, strides: [width, 1] }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &'a [f32] {
        debug_assert_eq!(self.strides[1], 1);
        &self.values[row * self.strides[0]..][..self.width]
    }

    pub(super) fn rows(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.strides[0]..], rows: rows.len(), ..self }
    }

    #[inline(always)]
    pub(super) fn columns(self, start: usize, width: usize) -> Self {
        Self { values: &self.values[start * self.strides[1]..], width, ..self }
    }

    pub(super) fn transposed(self) -> Self {
        Self { rows: self.width, width: self.rows, strides: [self.strides[1], self.strides[0]], ..self }
    }

    fn is_in_bounds(&self) -> bool {
        self.rows == 0
            || self.width == 0
            || (self.rows - 1) * self.strides[0] + (self.width - 1) * self.strides[1] < self.values.len()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Write {
    Over,
    Add,
}

/// Writes `left` times `right` to `out`, whose rows are `stride` apart, on this thread.
pub(super) fn product(out: &mut [f32], stride: usize, write: Write, left: View, right: View) {
    let result = View { values: out, rows: left.rows, width: right.width, strides: [stride, 1] };
    assert!(left.width == right.rows && right.width <= stride && [left, right, result].iter().all(View::is_in_bounds));
    let ([left_row, left_column], [right_row, right_column]) = (left.strides, right.strides);
    // SAFETY: the assertion shows that every element of the three matrices is inside its slice and that the result's
    // rows do not overlap, and `out` is borrowed exclusively.
    unsafe {
        #[rustfmt::skip]
        gemm::gemm(
            left.rows, right.width, left.width,
            out.as_mut_ptr(), 1, stride as isize, write == Write::Add,
            left.values.as_ptr(), left_column as isize, left_row as isize,
            right.values.as_ptr(), right_column as isize, right_row as isize,
            1.0, 1.0, false, false, false, gemm::Parallelism::None,
        );
    }
}

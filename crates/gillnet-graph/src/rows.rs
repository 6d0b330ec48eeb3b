//! Compressed sparse rows: a list of items for each node, end to end in one vector.

use crate::prefetch::prefetch;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows<T> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    /// Groups `(row, item)` pairs by a counting sort, which keeps their order within a row.
    pub(crate) fn group(rows: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut offsets = vec![0; rows + 1];
        pairs.clone().for_each(|(row, _)| offsets[1..][row as usize] += 1);
        let mut total = 0;
        for offset in &mut offsets[1..] {
            total += std::mem::replace(offset, total);
        }
        // Each row's cursor sits one place on, so it ends as the next row's start.
        let mut items = vec![T::default(); total];
        pairs.for_each(|(row, item)| {
            let cursor = &mut offsets[row as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        Self { offsets, items }
    }
}

impl<T> Rows<T> {
    /// Builds each row in turn: `fill` appends the items of the row that it is given.
    pub(crate) fn build(rows: usize, capacity: usize, mut fill: impl FnMut(u32, &mut Vec<T>)) -> Self {
        let mut items = Vec::with_capacity(capacity);
        let ends = (0..rows as u32).map(|row| {
            fill(row, &mut items);
            items.len()
        });
        Self { offsets: std::iter::once(0).chain(ends).collect(), items }
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn item_count(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub(crate) fn row(&self, row: u32) -> &[T] {
        &self.items[self.offsets[row as usize]..self.offsets[row as usize + 1]]
    }

    /// Readies a later call of `row`.
    #[inline]
    pub(crate) fn prefetch_bounds(&self, row: u32) {
        prefetch(self.offsets.as_ptr().wrapping_add(row as usize));
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        (0..self.len() as u32).flat_map(|row| self.row(row).iter().map(move |item| (row, item)))
    }
}

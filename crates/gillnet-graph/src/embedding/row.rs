//! One row of bfloat16, which other threads may be writing (Hogwild).
//!
//! Rust has no atomic vector access, so this is a data race in its memory model, as every Hogwild is. It is confined
//! to raw loads and stores of aligned words, which hardware does not tear. No reference to a shared row exists, and
//! no address depends on its values unchecked, so a race can only lose an update.

use std::marker::PhantomData;

use pulp::Simd;

/// Vectors in a block: the unit that rows are padded to and worked on in.
pub(super) const BLOCK: usize = 4;
pub(super) type Block<S> = [<S as Simd>::f32s; BLOCK];
/// A block as bfloat16. The low halves of a vector's words make one vector of the block, and the high halves the next.
pub(super) type Packed<S> = [<S as Simd>::u32s; BLOCK / 2];

const HIGH_HALF: u32 = 0xFFFF_0000;

#[derive(Clone, Copy)]
pub(super) struct Row<'a, S: Simd> {
    start: *mut Packed<S>,
    blocks: usize,
    owner: PhantomData<&'a ()>,
}

impl<'a, S: Simd> Row<'a, S> {
    #[inline(always)]
    pub(super) fn private(blocks: &'a mut [Packed<S>]) -> Self {
        Self { start: blocks.as_mut_ptr(), blocks: blocks.len(), owner: PhantomData }
    }

    /// # Safety
    /// For `'a`, `start` must point to this many aligned, initialised, writable blocks that no reference covers.
    #[inline(always)]
    pub(super) unsafe fn shared(start: *mut Packed<S>, blocks: usize) -> Self {
        Self { start, blocks, owner: PhantomData }
    }

    #[inline(always)]
    pub(super) fn get(self, simd: S, block: usize) -> Block<S> {
        let mut floats = [simd.splat_f32s(0.0); BLOCK];
        for half in 0..BLOCK / 2 {
            // SAFETY: `at` stays within the row, and any bits are a valid vector.
            let words = unsafe { self.at(block, half).read() };
            floats[2 * half] = simd.transmute_f32s_u32s(simd.wrapping_dyn_shl_u32s(words, simd.splat_u32s(16)));
            floats[2 * half + 1] = simd.transmute_f32s_u32s(simd.and_u32s(words, simd.splat_u32s(HIGH_HALF)));
        }
        floats
    }

    /// Adds `change` to a block. Given a random `dither`, rounding is right on average, so small changes add up.
    #[inline(always)]
    pub(super) fn add(self, simd: S, block: usize, change: Block<S>, dither: u16) {
        let (old, dither) = (self.get(simd, block), simd.splat_u32s(dither.into()));
        for half in 0..BLOCK / 2 {
            let low = simd.transmute_u32s_f32s(simd.add_f32s(old[2 * half], change[2 * half]));
            let high = simd.transmute_u32s_f32s(simd.add_f32s(old[2 * half + 1], change[2 * half + 1]));
            let low = simd.wrapping_dyn_shr_u32s(simd.add_u32s(low, dither), simd.splat_u32s(16));
            let high = simd.and_u32s(simd.add_u32s(high, dither), simd.splat_u32s(HIGH_HALF));
            // SAFETY: `at` stays within the row.
            unsafe { self.at(block, half).write(simd.or_u32s(low, high)) };
        }
    }

    #[inline(always)]
    fn at(self, block: usize, half: usize) -> *mut S::u32s {
        assert!(block < self.blocks && half < BLOCK / 2);
        self.start.wrapping_add(block).cast::<S::u32s>().wrapping_add(half)
    }
}

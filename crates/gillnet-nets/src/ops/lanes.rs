//! Small loops that compile to SIMD inside [`vectorised`].

use std::array::from_fn;

pub(super) use gillnet_simd::vectorised;

/// Adds `term` of the values at each place in `from`, which are at least as long as `to`.
#[inline(always)]
pub(super) fn add<const N: usize>(to: &mut [f32], from: [&[f32]; N], term: impl Fn([f32; N]) -> f32) {
    let from = from_fn::<_, N, _>(|slice| from[slice][..to.len()].as_chunks::<8>());
    let (eights, rest) = to.as_chunks_mut::<8>();
    for (at, eight) in eights.iter_mut().enumerate() {
        let mut sums = *eight;
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(from_fn(|slice| from[slice].0[at][lane]));
        }
        *eight = sums;
    }
    for (at, sum) in rest.iter_mut().enumerate() {
        *sum += term(from_fn(|slice| from[slice].1[at]));
    }
}

/// The sum of `term` of the values at each place in `from`, which are at least as long as the first.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "one place is read in every slice")]
pub(super) fn sum<const N: usize>(from: [&[f32]; N], term: impl Fn([f32; N]) -> f32) -> f32 {
    let from = from_fn::<_, N, _>(|slice| from[slice][..from[0].len()].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for at in 0..from[0].0.len() {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(from_fn(|slice| from[slice].0[at][lane]));
        }
    }
    // Summed in pairs, the lanes above would be compiled as pairs too.
    let mut total: f32 = sums.iter().sum();
    for at in 0..from[0].1.len() {
        total += term(from_fn(|slice| from[slice].1[at]));
    }
    total
}

#[inline(always)]
pub(super) fn add_scaled(to: &mut [f32], scale: f32, from: &[f32]) {
    add(to, [from], |[value]| scale * value);
}

#[inline(always)]
pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    sum([left, right], |[left, right]| left * right)
}

/// The exponential of a number that is at most 0, to about 3 parts in 10⁷. It never falls below e⁻⁶⁰, so that a sum of
/// these can be divided by and no slow subnormal numbers follow.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to a whole number, which is left in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < -60.0 { -60.0 } else { x };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let twos = rounded - ROUNDER;
    // ln 2 in two parts, the first short enough to multiply exactly.
    let r = x - twos * (355.0 / 512.0) + twos * 2.121_944_4e-4;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

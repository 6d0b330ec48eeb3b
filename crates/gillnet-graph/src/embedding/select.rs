/// Calls `action` on each of `0..len` that passes `test`, in order.
///
/// The tests are gathered as bits first, so that neither a branch nor the address of a store waits on any of them.
#[inline(always)]
pub(super) fn for_each_where(len: usize, mut test: impl FnMut(usize) -> bool, mut action: impl FnMut(usize)) {
    for first in (0..len).step_by(64) {
        let mut bits = 0u64;
        for at in (first..len.min(first + 64)).rev() {
            bits = 2 * bits + u64::from(test(at));
        }
        while bits != 0 {
            action(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

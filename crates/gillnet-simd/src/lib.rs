//! The instruction set that kernels run on: the widest that the processor has, unless `GILLNET_SIMD` names another.

use std::sync::LazyLock;

use pulp::Arch;

static CHOSEN: LazyLock<Option<Arch>> = LazyLock::new(|| match std::env::var("GILLNET_SIMD").as_deref() {
    Err(_) | Ok("") => Some(Arch::new()),
    Ok("portable") => Some(Arch::Scalar),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Ok("avx2") => pulp::x86::V3::try_new().map(Arch::V3),
    Ok(_) => None,
});

pub fn check() -> Result<(), &'static str> {
    CHOSEN.map(drop).ok_or("GILLNET_SIMD must be portable, or avx2 on a processor that has it")
}

#[inline]
pub fn arch() -> Arch {
    CHOSEN.unwrap_or_default()
}

/// Runs `work` compiled for [`arch`]. All that it calls must be inlined.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> pulp::WithSimd for Work<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> T {
            self.0()
        }
    }
    arch().dispatch(Work(work))
}

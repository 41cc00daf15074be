//! Wide loops on a machine that has them.

/// Runs `work`, compiled for AVX2 if the machine has that. `work` must be inlined to gain by it.
#[inline(always)]
pub fn vectorised(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the machine has AVX2.
        return unsafe { with_avx2(work) };
    }
    work();
}

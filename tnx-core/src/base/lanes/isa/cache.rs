//! Hints to the CPU's caches, and a copy that goes round them.

#![allow(unsafe_code)]

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Copies words that will not be read soon. Where it can, it neither loads the target's old contents
/// nor pushes other data out of the caches.
#[inline]
pub(crate) fn copy_uncached<const N: usize>(to: &mut [u32; N], from: &[u32; N]) {
    #[cfg(target_arch = "x86_64")]
    if N.is_multiple_of(4) && to.as_ptr().addr().is_multiple_of(16) {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_sfence, _mm_stream_si128};
        let pairs = to
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(from.as_chunks::<4>().0);
        // SAFETY: every x86-64 CPU has SSE2. Each chunk is 16 bytes, and the target's are aligned.
        // The fence comes before any other access to them.
        unsafe {
            for (to, from) in pairs {
                _mm_stream_si128(
                    to.as_mut_ptr().cast(),
                    _mm_loadu_si128(from.as_ptr().cast()),
                );
            }
            _mm_sfence();
        }
        return;
    }
    *to = *from;
}

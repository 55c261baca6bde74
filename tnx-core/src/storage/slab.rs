//! The memory of blocks. A column is one small page long, so a sweep of cold data spends much of its
//! time walking page tables. The blocks of a large table therefore share huge pages.
//!
//! Invariant: each line of a slab is lent once, and the slab outlives every loan.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use memmap2::MmapMut;

use crate::schema::LINE_WORDS;

const HUGE_PAGE: usize = 2 << 20;

static SLAB_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The bytes that this process has in slabs, which no allocator sees.
pub fn slab_bytes() -> usize {
    SLAB_BYTES.load(Relaxed)
}

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([u32; LINE_WORDS]);

/// Zeroed bytes that fill one huge page, and start where one can.
pub(crate) struct Slab {
    map: MmapMut,
    start: usize,
    /// Bytes past the huge page, on small pages, which let a last block end there.
    overhang: usize,
}

impl Slab {
    pub const BYTES: usize = HUGE_PAGE;

    /// With `is_huge` it asks for a huge page, all of which is resident from the first write.
    pub fn new(is_huge: bool) -> Self {
        Self::with_overhang(is_huge, 0)
    }

    fn with_overhang(is_huge: bool, overhang: usize) -> Self {
        // Not every system aligns a map. The part that is left over is never touched.
        let map = MmapMut::map_anon(2 * HUGE_PAGE + overhang)
            .unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; HUGE_PAGE]>()));
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        if is_huge {
            // It is only advice, which a system may refuse.
            #[cfg(target_os = "linux")]
            let _ = (map.advise(memmap2::Advice::NoHugePage))
                .and_then(|()| map.advise_range(memmap2::Advice::HugePage, start, HUGE_PAGE));
        }
        SLAB_BYTES.fetch_add(Self::BYTES + overhang, Relaxed);
        Self {
            map,
            start,
            overhang,
        }
    }
}

impl Deref for Slab {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map[self.start..][..Self::BYTES]
    }
}

impl DerefMut for Slab {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.start..][..Self::BYTES]
    }
}

impl Drop for Slab {
    fn drop(&mut self) {
        SLAB_BYTES.fetch_sub(Self::BYTES + self.overhang, Relaxed);
    }
}

/// Zeroed lines with one owner, like a `Box<[Line]>`.
pub(super) struct Lines {
    lines: NonNull<[Line]>,
    /// Without one, they are a `Box`'s.
    slab: Option<Arc<Slab>>,
}

// SAFETY: nothing else reaches the lines, and a slab may be dropped on any thread.
unsafe impl Send for Lines {}
// SAFETY: `&Lines` only reads.
unsafe impl Sync for Lines {}

impl Lines {
    pub fn new(count: usize) -> Self {
        let lines = Box::leak(vec![Line::zeroed(); count].into_boxed_slice()).into();
        Self { lines, slab: None }
    }

    /// How many runs of `count` lines a slab holds.
    pub fn per_slab(count: usize) -> usize {
        Slab::BYTES.div_ceil(count * size_of::<Line>())
    }

    /// Cuts a new slab into runs of `count` lines, the last first.
    pub fn of_slab(count: usize) -> Vec<Self> {
        let len = Self::per_slab(count) * count * size_of::<Line>();
        let mut slab = Slab::with_overhang(true, len - Slab::BYTES);
        let bytes = &mut slab.map[slab.start..][..len];
        let runs = cast_slice_mut(bytes).chunks_exact_mut(count).rev();
        let runs: Vec<NonNull<[Line]>> = runs.map(NonNull::from).collect();
        let slab = Some(Arc::new(slab));
        let own = |lines| Self {
            lines,
            slab: slab.clone(),
        };
        runs.into_iter().map(own).collect()
    }
}

impl Deref for Lines {
    type Target = [Line];

    #[inline(always)]
    fn deref(&self) -> &[Line] {
        // SAFETY: the lines are initialised, last as long as `self`, and are reached only through it.
        unsafe { self.lines.as_ref() }
    }
}

impl DerefMut for Lines {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Line] {
        // SAFETY: as above, and `self` is borrowed exclusively.
        unsafe { self.lines.as_mut() }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if self.slab.is_none() {
            // SAFETY: `new` leaked this box, and nothing uses it after this.
            drop(unsafe { Box::from_raw(self.lines.as_ptr()) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_start_zeroed_lie_apart_and_outlive_one_another() {
        let mut runs = Lines::of_slab(1000);
        assert_eq!(runs.len(), Lines::per_slab(1000));
        assert_eq!(runs[runs.len() - 1].as_ptr().addr() % HUGE_PAGE, 0);
        runs.push(Lines::new(1000));
        for (run, nth) in runs.iter_mut().zip(1..) {
            assert!(run.len() == 1000 && run.iter().all(|line| line.0 == [0; LINE_WORDS]));
            run.fill(Line([nth; LINE_WORDS]));
        }
        for (run, nth) in runs.into_iter().zip(1..) {
            assert!(run.iter().all(|line| line.0 == [nth; LINE_WORDS]));
        }
    }
}

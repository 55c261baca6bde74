//! The instruction sets, and the choice of one at run time.
//!
//! The hardware back ends cannot be named outside this module, and leave it only as the type
//! parameter that [`dispatch`] supplies after detection. So whatever holds an `I: Isa` runs on a CPU
//! that has `I`, which is what every intrinsic in here relies on.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
pub(super) mod cache;
#[cfg(target_arch = "aarch64")]
mod neon;
mod one_lane;
#[cfg(any(target_arch = "aarch64", feature = "portable-lanes"))]
mod repeated;

use std::{fmt, str::FromStr};

pub use backend::Isa;
pub use one_lane::OneLane;

/// The most lanes that any instruction set has.
pub(crate) const MAX_LANES: usize = 16;

/// Work that can be compiled for any instruction set.
pub trait LaneTask {
    /// What the work returns.
    type Output;

    /// Whether AVX2 runs in place of AVX-512, which then need not be compiled.
    const SKIPS_AVX512: bool = false;

    /// Does the work. Mark it, and every function and closure under it, `#[inline(always)]`. One
    /// that is not inlined is compiled without the instruction set: right, but many times slower.
    fn run<I: Isa>(self) -> Self::Output;
}

/// Names an instruction set at run time. The choice changes speed, never results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// One entity at a time, on any CPU.
    Scalar,
    /// Eight lanes on x86-64.
    Avx2,
    /// Sixteen lanes on x86-64, with AVX-512 F, DQ, CD, BW and VL.
    Avx512,
    /// Eight lanes, as two registers, on AArch64.
    Neon,
    /// Sixteen emulated lanes, with the `portable-lanes` feature.
    #[doc(hidden)]
    Portable16,
}

impl Simd {
    const ALL: [Self; 5] = [
        Self::Scalar,
        Self::Avx2,
        Self::Avx512,
        Self::Neon,
        Self::Portable16,
    ];

    /// The widest instruction set of this CPU.
    pub fn best() -> Self {
        [Self::Avx512, Self::Avx2, Self::Neon]
            .into_iter()
            .find(|simd| simd.is_supported())
            .unwrap_or(Self::Scalar)
    }

    /// Whether this CPU and this build can run it.
    #[inline]
    pub fn is_supported(self) -> bool {
        match self {
            Self::Scalar => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::is_detected(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::is_detected(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            Self::Portable16 => cfg!(feature = "portable-lanes"),
            _ => false,
        }
    }

    /// Every instruction set that can run here, starting with `Scalar`.
    pub fn supported() -> Vec<Self> {
        Self::ALL
            .into_iter()
            .filter(|simd| simd.is_supported())
            .collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Portable16 => "portable16",
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text named no instruction set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an instruction set: use scalar, avx2, avx512 or neon")]
pub struct ParseSimdError(String);

impl FromStr for Simd {
    type Err = ParseSimdError;

    fn from_str(text: &str) -> Result<Self, ParseSimdError> {
        Self::ALL
            .into_iter()
            .find(|simd| simd.name() == text)
            .ok_or_else(|| ParseSimdError(text.to_owned()))
    }
}

/// Runs `task`, compiled for `simd`.
///
/// # Panics
/// If `simd` is not [supported](Simd::is_supported).
#[inline]
pub fn dispatch<T: LaneTask>(simd: Simd, task: T) -> T::Output {
    #[inline(never)]
    fn run<I: Isa, T: LaneTask>(task: T) -> T::Output {
        I::with_features(
            #[inline(always)]
            move || task.run::<I>(),
        )
    }

    match simd {
        Simd::Scalar => run::<OneLane, T>(task),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 if simd.is_supported() => run::<avx2::Avx2, T>(task),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 if simd.is_supported() => match const { T::SKIPS_AVX512 } {
            true => dispatch(Simd::Avx2, task),
            false => run::<avx512::Avx512, T>(task),
        },
        #[cfg(target_arch = "aarch64")]
        Simd::Neon if simd.is_supported() => run::<repeated::Neon, T>(task),
        #[cfg(feature = "portable-lanes")]
        Simd::Portable16 => run::<repeated::Portable16, T>(task),
        _ => panic!(
            "{simd} cannot run on this CPU: use {} instead",
            Simd::best()
        ),
    }
}

/// Runs `body`: inlined in a release build, and as a function of its own in a debug build, where
/// inlined code shares no stack slots and a large hook would overflow its thread's stack.
#[inline(always)]
pub(crate) fn outlined<I: Isa, R>(body: impl FnOnce() -> R) -> R {
    if cfg!(debug_assertions) {
        I::with_features(body)
    } else {
        body()
    }
}

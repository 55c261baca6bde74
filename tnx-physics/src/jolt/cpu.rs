//! Whether the CPU can run Jolt, which joltc-sys builds for AVX2 on x86-64.

pub(super) const UNFIT: &str = "physics needs a CPU with AVX2, and this one has none: build the game without tnx's `physics` feature";

#[cfg(target_arch = "x86_64")]
pub(super) fn is_fit() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("fma")
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn is_fit() -> bool {
    true
}

/// Jolt's static constructors would die of an illegal instruction before `main`, so this runs
/// before them.
// SAFETY: each section is a list of such functions, and this one needs nothing that `main` sets up.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array.00101"))]
#[cfg_attr(target_env = "msvc", unsafe(link_section = ".CRT$XCT"))]
#[cfg_attr(
    all(windows, target_env = "gnu"),
    unsafe(link_section = ".ctors.65434")
)]
#[used]
static CHECK_FIRST: extern "C" fn() = {
    extern "C" fn check() {
        if !is_fit() {
            eprintln!("Error: {UNFIT}");
            std::process::exit(1);
        }
    }
    check
};

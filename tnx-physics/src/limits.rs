//! The range of the world, and the check of a value against its own.

use std::ops::RangeInclusive;

use tnx::{Fixed32, fx};

/// How far from the origin a body may be, in metres along each axis. A float's step is 1 mm there.
pub const RANGE: Fixed32 = fx!(16384);

/// Why a value cannot be used, as the end of a sentence for the user.
pub(crate) type Checked<T = ()> = Result<T, String>;

pub(crate) fn within(field: &str, value: Fixed32, range: RangeInclusive<Fixed32>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(format!(
        "its `{field}` is {value}, but must be from {least} to {most}"
    ))
}

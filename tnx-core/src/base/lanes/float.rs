//! `f32`, for local components. Each operation is IEEE's own, lane by lane.

use super::ops::{AddLanes, DivLanes, MulLanes, NegLanes, SubLanes};
use super::{Isa, Mask, OrderedLanes, Varying, Word, lane_word};

lane_word!(f32, |word| f32::from_bits(word), |value| value.to_bits());

type Floats<I> = Varying<f32, I>;

const SIGN: u32 = 1 << 31;

macro_rules! each_lane {
    ($a:ident $operator:tt $b:ident) => {
        Varying::from_fn(#[inline(always)] |lane| $a.lane(lane) $operator $b.lane(lane))
    };
}

impl AddLanes for f32 {
    #[inline(always)]
    fn add_lanes<I: Isa>(a: Floats<I>, b: Floats<I>) -> Floats<I> {
        each_lane!(a + b)
    }
}

impl SubLanes for f32 {
    #[inline(always)]
    fn sub_lanes<I: Isa>(a: Floats<I>, b: Floats<I>) -> Floats<I> {
        each_lane!(a - b)
    }
}

impl MulLanes<f32> for f32 {
    type Output = f32;

    #[inline(always)]
    fn mul_lanes<I: Isa>(a: Floats<I>, b: Floats<I>) -> Floats<I> {
        each_lane!(a * b)
    }
}

impl DivLanes<f32> for f32 {
    #[inline(always)]
    fn div_lanes<I: Isa>(_: Mask<I>, a: Floats<I>, b: Floats<I>) -> Floats<I> {
        each_lane!(a / b)
    }
}

impl NegLanes for f32 {
    #[inline(always)]
    fn neg_lanes<I: Isa>(a: Floats<I>) -> Floats<I> {
        Varying(a.0 ^ Word::splat(SIGN))
    }
}

impl OrderedLanes for f32 {
    #[inline(always)]
    fn less<I: Isa>(a: Floats<I>, b: Floats<I>) -> Mask<I> {
        let less: Varying<bool, I> = each_lane!(a < b);
        less.0
    }

    #[inline(always)]
    fn at_most<I: Isa>(a: Floats<I>, b: Floats<I>) -> Mask<I> {
        let at_most: Varying<bool, I> = each_lane!(a <= b);
        at_most.0
    }
}

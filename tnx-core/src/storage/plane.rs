//! One bit for each slot of a block.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::lanes::{Isa, LaneTask, Simd, Word, dispatch, set_bits};
use crate::schema::BLOCK_SLOTS;

/// A bitplane: bit `lane % 64` of word `lane / 64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Plane(pub(crate) [u64; BLOCK_SLOTS / 64]);

impl Plane {
    pub(crate) const WORDS: usize = BLOCK_SLOTS / 64;
    pub(crate) const EMPTY: Self = Self([0; Self::WORDS]);
    pub(crate) const FULL: Self = Self([u64::MAX; Self::WORDS]);

    #[inline(always)]
    pub(crate) fn from_fn(word: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(word))
    }

    /// The lanes in which two columns differ.
    pub(crate) fn where_different(a: &[u32; BLOCK_SLOTS], b: &[u32; BLOCK_SLOTS]) -> Self {
        struct Compare<'a>([&'a [u32; BLOCK_SLOTS]; 2]);

        impl LaneTask for Compare<'_> {
            type Output = Plane;

            #[inline(always)]
            fn run<I: Isa>(self) -> Plane {
                let mut different = Plane::EMPTY;
                let [a, b] = self.0;
                for register in 0..BLOCK_SLOTS / I::LANES {
                    let lane = register * I::LANES;
                    let same = Word::<I>::load(&a[lane..]).equals(Word::load(&b[lane..]));
                    different.set_register::<I>(lane, (!same).bits());
                }
                different
            }
        }

        dispatch(Simd::best(), Compare([a, b]))
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> bool {
        self.0[lane / 64 % Self::WORDS] >> (lane % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: bool) {
        let word = &mut self.0[lane / 64 % Self::WORDS];
        *word = *word & !(1 << (lane % 64)) | u64::from(value) << (lane % 64);
    }

    /// The bits of the register that starts at `lane`.
    #[inline(always)]
    pub(crate) fn register<I: Isa>(&self, lane: usize) -> u32 {
        match I::LANES {
            16 => cast_slice::<u64, u16>(&self.0)[lane / 16].into(),
            8 => cast_slice::<u64, u8>(&self.0)[lane / 8].into(),
            _ => self.get(lane).into(),
        }
    }

    /// Replaces the bits of the register that starts at `lane`.
    #[inline(always)]
    pub(crate) fn set_register<I: Isa>(&mut self, lane: usize, bits: u32) {
        match I::LANES {
            16 => cast_slice_mut::<u64, u16>(&mut self.0)[lane / 16] = bits as u16,
            8 => cast_slice_mut::<u64, u8>(&mut self.0)[lane / 8] = bits as u8,
            _ => self.set(lane, bits != 0),
        }
    }

    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        *self = Self::from_fn(|word| self.0[word] | other.0[word]);
    }

    #[inline]
    pub(crate) fn remove(&mut self, other: &Self) {
        *self = Self::from_fn(|word| self.0[word] & !other.0[word]);
    }

    #[inline]
    pub(crate) fn keep(&mut self, other: &Self) {
        *self = Self::from_fn(|word| self.0[word] & other.0[word]);
    }

    /// The set lanes, lowest first.
    #[inline]
    pub(crate) fn lanes(self) -> impl Iterator<Item = usize> {
        (0..Self::WORDS)
            .flat_map(move |word| set_bits(self.0[word]).map(move |bit| word * 64 + bit))
    }
}

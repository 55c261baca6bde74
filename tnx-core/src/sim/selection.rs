//! A set of handles, packed for an order.

use std::marker::PhantomData;

use smart_default::SmartDefault;

use super::serials::STRIDE;
use crate::schema::{Reader, Spelling};
use crate::varint::{fold, get, put, unfold};
use crate::{Data, Entity, Handle};

/// A byte from this one on starts a run. Any lower has a bit for each of the next seven slots.
const RUN: u8 = 0x80;
/// The same, for entities that were spawned one after another between two steps.
const NUMBERED_RUN: u8 = RUN + 1;
/// A longer gap is shorter as a new run.
const MAX_GAP: u32 = 28;

/// Some entities of one type, for an [`Order`](crate::Order). Collect it from their handles.
///
/// Entities that were spawned together take about a bit each, and any other at most 10 bytes.
#[derive(Clone, derive_more::Debug, SmartDefault)]
#[debug("Selection({} of {})", self.len(), E::NAME)]
pub struct Selection<E: Entity> {
    words: Vec<u32>,
    entity: PhantomData<fn() -> E>,
}

/// The generation that a run which starts at `first` gives slot `id`.
fn generation<E: Entity>(kind: u8, first: Handle<E>, id: u32) -> u32 {
    let stride = if kind == RUN { 0 } else { STRIDE };
    first
        .generation
        .wrapping_add(id.wrapping_sub(first.id).wrapping_mul(stride))
}

impl<E: Entity> Selection<E> {
    fn of(words: Vec<u32>) -> Self {
        Self {
            words,
            entity: PhantomData,
        }
    }

    /// Its handles, by slot. Some may be stale by now.
    pub fn iter(&self) -> impl Iterator<Item = Handle<E>> {
        let mut bytes: &[u8] = bytemuck::cast_slice(&self.words);
        let mut kind = RUN;
        let mut first = Handle::<E>::new(0, 0);
        // The slot of the lowest of `bits`, that of the next byte's, and the last that was given.
        let mut bits = 0_u8;
        let mut lowest = 0_u32;
        let mut next = 0_u32;
        let mut last = 0_u32;
        std::iter::from_fn(move || {
            while bits == 0 {
                (bits, lowest) = (*bytes.split_off_first()?, next);
                next = next.checked_add(7)?;
                if bits >= RUN {
                    lowest = last.checked_add(get(&mut bytes)?)?;
                    first = Handle::new(
                        lowest,
                        first
                            .generation
                            .wrapping_add_signed(unfold(get(&mut bytes)?)),
                    );
                    (kind, bits, next) = (bits, 1, lowest.checked_add(1)?);
                }
            }
            last = lowest + bits.trailing_zeros();
            bits &= bits - 1;
            Some(Handle::new(last, generation(kind, first, last)))
        })
    }

    /// How many it holds, which it counts.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

impl<E: Entity> FromIterator<Handle<E>> for Selection<E> {
    fn from_iter<T: IntoIterator<Item = Handle<E>>>(handles: T) -> Self {
        let mut handles = Vec::from_iter(handles);
        handles.sort_unstable_by_key(|it| (it.id, it.generation));
        handles.dedup();
        let mut bytes = Vec::new();
        let mut rest = &handles[..];
        let mut last = 0;
        let mut earlier = 0;
        while let Some(&first) = rest.split_off_first() {
            let fits = |kind, next: &Handle<E>| next.generation == generation(kind, first, next.id);
            let kind = if rest.first().is_some_and(|next| fits(NUMBERED_RUN, next)) {
                NUMBERED_RUN
            } else {
                RUN
            };
            bytes.push(kind);
            put((first.id - last).into(), &mut bytes);
            put(
                fold(first.generation.wrapping_sub(earlier) as i32).into(),
                &mut bytes,
            );
            (last, earlier) = (first.id, first.generation);
            let start = bytes.len();
            while let Some(next) = rest
                .first()
                .filter(|next| next.id - last <= MAX_GAP && fits(kind, next))
            {
                let bit = (next.id - first.id - 1) as usize;
                bytes.resize(start + bit / 7 + 1, 0);
                bytes[start + bit / 7] |= 1 << (bit % 7);
                (last, rest) = (next.id, &rest[1..]);
            }
        }
        let mut words = vec![0; bytes.len().div_ceil(4)];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(&bytes);
        Self::of(words)
    }
}

impl<E: Entity> PartialEq for Selection<E> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<E: Entity> Data for Selection<E> {
    const DETERMINISTIC: bool = Handle::<E>::DETERMINISTIC;

    fn spell(out: &mut Spelling) {
        Vec::<u32>::spell(out);
    }

    fn blank() -> Self {
        Self::default()
    }

    fn encode(&self, words: &mut Vec<u32>) {
        self.words.encode(words);
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        Vec::decode(reader).map(Self::of)
    }
}

//! The words of Jolt's contact cache. Jolt trusts them, so those from a file are checked first.

/// Jolt's `EStateRecorderState::Contacts`, no pairs, and no contacts of swept bodies.
pub(crate) const NONE: &[u32] = &[4, 0, 0, 0, 0];

/// A manifold's most points, and the words of each.
const MAX_POINTS: u32 = 4;
const POINT_WORDS: usize = 9;
/// The cache has room for so many manifolds past those of solid bodies and of sensors.
const SPARE_MANIFOLDS: usize = 4096;

/// The words of a pair before its count of manifolds, and those of a manifold before its points.
const PAIR_WORDS: usize = 8;
const MANIFOLD_WORDS: usize = 8;
/// The bits of a body's id in Jolt that are its index.
const INDEX_BITS: u32 = 0x7f_ffff;

/// The words of two bodies whose bounds meet, whether or not they touch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pair<'a>(&'a [u32]);

impl Pair<'_> {
    pub fn bodies(self) -> [u32; 2] {
        [self.0[0] & INDEX_BITS, self.0[1] & INDEX_BITS]
    }

    /// Jolt writes its pairs in the order of this.
    pub fn key(self) -> u64 {
        u64::from(self.0[1]) << 32 | u64::from(self.0[0])
    }

    pub fn manifolds(self) -> usize {
        self.0[PAIR_WORDS] as usize
    }
}

/// The pairs of a cache that Jolt wrote or [`check`] has passed.
pub(crate) fn pairs(words: &[u32]) -> impl Iterator<Item = Pair<'_>> {
    let mut rest = &words[3..];
    (0..words[1]).map_while(move |_| {
        let mut end = PAIR_WORDS + 2;
        for _ in 0..rest[PAIR_WORDS] {
            end += MANIFOLD_WORDS + POINT_WORDS * rest[end + 4] as usize;
        }
        rest.split_off(..end).map(Pair)
    })
}

/// A cache of these pairs, with no contacts of swept bodies.
pub(crate) fn of(pairs: &[Pair<'_>]) -> Box<[u32]> {
    let head = [NONE[0], pairs.len() as u32, 0];
    let middle = pairs.iter().map(|pair| pair.0);
    let parts: Vec<&[u32]> = [&head[..]]
        .into_iter()
        .chain(middle)
        .chain([&NONE[3..]])
        .collect();
    parts.concat().into()
}

/// A cache without its contacts of swept bodies, which no result depends on.
pub(crate) fn without_swept(words: &[u32]) -> Box<[u32]> {
    let end = 3 + pairs(words).map(|pair| pair.0.len()).sum::<usize>();
    [&words[..end], &NONE[3..]].concat().into()
}

fn take_count(input: &mut &[u32]) -> Option<usize> {
    let words = input.split_off(..2)?;
    (words[1] == 0).then_some(words[0] as usize)
}

/// The sum of the squares of some floats, if they are tame.
fn take_floats(input: &mut &[u32], count: usize) -> Option<f32> {
    let words = input.split_off(..count)?;
    let floats = words.iter().map(|word| f32::from_bits(*word));
    Some(floats.map(|value| value * value).sum::<f32>()).filter(|sum| *sum < 1e30)
}

fn take_manifold(input: &mut &[u32], pair: &[u32]) -> Option<()> {
    let key = input.split_off(..4)?;
    let points = *input.split_off_first()?;
    let is_sound = [key[0], key[2]] == pair
        && (1..=MAX_POINTS).contains(&points)
        && (0.5..2.0).contains(&take_floats(input, 3)?);
    is_sound.then_some(())?;
    take_floats(input, points as usize * POINT_WORDS).map(drop)
}

/// Whether the words fit a system with `room` for contacts, or `None` if they are not a contact cache.
pub(crate) fn check(words: &[u32], room: usize) -> Option<bool> {
    let input = &mut words.strip_prefix(&NONE[..1])?;
    let pairs = take_count(input)?;
    let mut manifolds = 0;
    let mut last = None;
    for _ in 0..pairs {
        let pair = input.split_off(..2)?;
        (last.replace(pair) != Some(pair)).then_some(())?;
        take_floats(input, 3)?;
        take_floats(input, 3).filter(|turn| *turn < 1.001)?;
        for _ in 0..take_count(input)? {
            take_manifold(input, pair)?;
            manifolds += 1;
        }
    }
    let swept = take_count(input)?;
    input.split_off(..4 * swept)?;
    let fits = pairs <= room && manifolds + swept <= 2 * room + SPARE_MANIFOLDS;
    input.is_empty().then_some(fits)
}

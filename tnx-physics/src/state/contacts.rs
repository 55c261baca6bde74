//! The words of Jolt's contact cache. Jolt trusts them, so those from a file are checked first.

/// Jolt's `EStateRecorderState::Contacts`, no pairs, and no contacts of swept bodies.
pub(crate) const NONE: &[u32] = &[4, 0, 0, 0, 0];

/// A manifold's most points, and the words of each.
const MAX_POINTS: u32 = 4;
const POINT_WORDS: usize = 9;
/// The cache has room for so many manifolds past the limit on contacts, which are sensors'.
const SPARE_MANIFOLDS: usize = 4096;

struct Cursor<'a>(&'a [u32]);

impl<'a> Cursor<'a> {
    fn take(&mut self, words: usize) -> Option<&'a [u32]> {
        self.0.split_off(..words)
    }

    fn count(&mut self) -> Option<usize> {
        let words = self.take(2)?;
        (words[1] == 0).then_some(words[0] as usize)
    }

    /// The sum of the squares of some floats, if they are tame.
    fn floats(&mut self, count: usize) -> Option<f32> {
        let floats = self.take(count)?.iter().map(|word| f32::from_bits(*word));
        Some(floats.map(|value| value * value).sum::<f32>()).filter(|sum| *sum < 1e30)
    }

    fn manifold(&mut self, pair: &[u32]) -> Option<()> {
        let (key, points) = (self.take(4)?, self.take(1)?[0]);
        let is_sound = [key[0], key[2]] == pair
            && (1..=MAX_POINTS).contains(&points)
            && (0.5..2.0).contains(&self.floats(3)?);
        is_sound.then_some(())?;
        self.floats(points as usize * POINT_WORDS).map(drop)
    }
}

/// Whether the words fit a system with `max_contacts`, or `None` if they are not a contact cache.
pub(crate) fn check(words: &[u32], max_contacts: usize) -> Option<bool> {
    let mut input = Cursor(words.strip_prefix(&NONE[..1])?);
    let (pairs, mut manifolds, mut last) = (input.count()?, 0, None);
    for _ in 0..pairs {
        let pair = input.take(2)?;
        (last.replace(pair) != Some(pair)).then_some(())?;
        input.floats(3)?;
        input.floats(3).filter(|turn| *turn < 1.001)?;
        for _ in 0..input.count()? {
            input.manifold(pair)?;
            manifolds += 1;
        }
    }
    let swept = input.count()?;
    input.take(4 * swept)?;
    let fits = pairs <= max_contacts && manifolds + swept <= max_contacts + SPARE_MANIFOLDS;
    input.0.is_empty().then_some(fits)
}

//! Entities sorted by position: into strips of 2 m along z, and within each by x and then by slot.
//!
//! A circle then covers one range of each strip that it meets, however dense the crowd.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use super::partition::{Columns, Part, STRIP_BITS, strip_of};
use super::run::{Buckets, Point, Run};
use crate::base::threads::Pool;

/// More than this in one bucket would make an insertion sort slow.
const MAX_INSERTED: u32 = 24;

#[derive(Clone, Default)]
pub(crate) struct Strip {
    number: i32,
    pub all: Run,
    /// The team of all its points, as long as they have one. Most of an army stands apart.
    pub only_team: Option<u32>,
    /// Otherwise, the same points team by team.
    pub teams: Vec<(u32, Run)>,
}

thread_local! {
    /// One strip's points by slot, the same in order, and the starts of its buckets.
    static SORTED: RefCell<(Vec<Point>, Vec<Point>, Vec<u32>)> = RefCell::default();
}

impl Strip {
    fn fill(&mut self, parts: &[Part], has_teams: bool) {
        SORTED.with_borrow_mut(|(points, sorted, starts)| {
            points.clear();
            (parts.iter()).for_each(|part| points.extend_from_slice(part.strip(self.number)));
            sort(points, sorted, starts, &self.all);
            self.all.fill(&sorted[..points.len()]);
            let mut teams = 0;
            let first = points.first().map_or(0, |point| point.team);
            let is_mixed = has_teams && points.iter().any(|point| point.team != first);
            self.only_team = (!is_mixed).then_some(first);
            let mut rest = points.len() * usize::from(is_mixed);
            // Each round takes out the lowest team, without a branch that could be mispredicted.
            while let Some(team) = sorted[..rest].iter().map(|point| point.team).min() {
                let (left, taken) = sorted.split_at_mut(points.len());
                let mut count = 0;
                for at in 0..rest {
                    let point = left[at];
                    taken[count] = point;
                    left[at - count] = point;
                    count += usize::from(point.team == team);
                }
                rest -= count;
                if teams == self.teams.len() {
                    self.teams.push(Default::default());
                }
                self.teams[teams].0 = team;
                self.teams[teams].1.fill(&taken[..count]);
                teams += 1;
            }
            self.teams.truncate(teams);
        });
    }

    fn team_mut(&mut self, team: u32) -> &mut Run {
        let at = self.teams.partition_point(|(own, _)| *own < team);
        if self.teams.get(at).is_none_or(|(own, _)| *own != team) {
            self.teams.insert(at, (team, Run::default()));
        }
        &mut self.teams[at].1
    }
}

/// Sorts `points`, which are in slot order, into the first half of `sorted`. Meanwhile it asks for the
/// memory of the `target` that they will fill, which history has held since it was last in the cache.
fn sort(points: &[Point], sorted: &mut Vec<Point>, starts: &mut Vec<u32>, target: &Run) {
    let xs = || points.iter().map(|point| point.position[0]);
    let (low, high) = xs().fold((i32::MAX, i32::MIN), |(low, high), x| {
        (low.min(x), high.max(x))
    });
    let buckets = Buckets::over(low, high, 3 * points.len());
    let largest = buckets.count(xs(), starts);
    sorted.resize(sorted.len().max(2 * points.len()), Point::default());
    let sorted = &mut sorted[..points.len()];
    for (at, point) in points.iter().enumerate() {
        target.prefetch_point(at);
        let start = &mut starts[buckets.of(point.position[0])];
        sorted[*start as usize] = *point;
        *start += 1;
    }
    if largest > MAX_INSERTED {
        return sorted.sort_unstable_by_key(Point::order);
    }
    for mut at in 1..sorted.len() {
        while at > 0 && sorted[at - 1].position[0] > sorted[at].position[0] {
            sorted.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// The strips that hold something, and perhaps those between, in order.
#[derive(Clone, Default)]
pub(crate) struct Strips {
    strips: Vec<Strip>,
    /// The least and the greatest x, and the same of z, around all points.
    pub bounds: [[i32; 2]; 2],
    /// No other strips with other points have had this number.
    pub version: u64,
}

fn next_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Strips {
    /// Becomes the points of `columns`. `parts` is only memory to work in.
    pub(super) fn build(&mut self, columns: Columns<'_>, parts: &mut Vec<Part>, pool: &Pool) {
        self.version = next_version();
        let words = columns.active.len();
        let each = words.div_ceil(pool.threads()).max(1);
        parts.resize_with(words.div_ceil(each), Part::default);
        pool.for_each_mut(parts, |at, part| {
            part.fill(columns, at * each..words.min((at + 1) * each))
        });
        let low = parts
            .iter()
            .map(|part| part.numbers().start)
            .min()
            .unwrap_or(0);
        let high = parts
            .iter()
            .map(|part| part.numbers().end)
            .max()
            .unwrap_or(0);
        // With no gaps a strip is found without a search, so a few empty ones are worth keeping.
        let keeps_all = (high - low) as usize <= words;
        let is_used = |number: &i32| parts.iter().any(|part| !part.strip(*number).is_empty());
        let mut count = 0;
        for number in (low..high).filter(|number| keeps_all || is_used(number)) {
            if count == self.strips.len() {
                self.strips.push(Strip::default());
            }
            self.strips[count].number = number;
            count += 1;
        }
        self.strips.truncate(count);
        pool.for_each_mut(&mut self.strips, |_, strip| {
            strip.fill(parts, columns.teams.is_some())
        });
        self.bounds = [[i32::MAX, i32::MIN]; 2];
        for at in 0..self.strips.len() {
            let Some([left, right]) = self.strips[at].all.ends() else {
                continue;
            };
            let near = self.strips[at].number << STRIP_BITS;
            self.enclose([left, near]);
            self.enclose([right, near | ((1 << STRIP_BITS) - 1)]);
        }
    }

    fn enclose(&mut self, place: [i32; 2]) {
        for ([low, high], at) in self.bounds.iter_mut().zip(place) {
            *low = at.min(*low);
            *high = at.max(*high);
        }
    }

    /// The place of the first strip whose number is `number` or more.
    #[inline(always)]
    fn place_of(&self, number: i32) -> usize {
        // A crowd leaves no strip out.
        let guess =
            (self.strips.first()).map_or(0, |first| (number - first.number).max(0) as usize);
        match self.strips.get(guess) {
            Some(strip) if strip.number == number || guess == 0 => guess,
            _ => self.strips.partition_point(|strip| strip.number < number),
        }
    }

    /// The strips with these numbers.
    #[inline(always)]
    pub fn numbered(&self, numbers: RangeInclusive<i32>) -> impl Iterator<Item = &Strip> {
        let later = self.strips[self.place_of(*numbers.start())..].iter();
        later.take_while(move |strip| strip.number <= *numbers.end())
    }

    /// Takes the first point out, and puts the second in.
    pub(super) fn replace(&mut self, [old, new]: [Option<Point>; 2], has_teams: bool) {
        let home = |point: &Point| (strip_of(point.position[2]), point.team);
        let Some((number, team)) = old.or(new).as_ref().map(home) else {
            return;
        };
        if new.is_some_and(|new| home(&new) != (number, team)) {
            self.replace([old, None], has_teams);
            return self.replace([None, new], has_teams);
        }
        self.version = next_version();
        if let Some(new) = new {
            self.enclose([new.position[0], new.position[2]]);
        }
        let at = self.place_of(number);
        if self
            .strips
            .get(at)
            .is_none_or(|strip| strip.number != number)
        {
            let strip = Strip {
                number,
                ..Strip::default()
            };
            self.strips.insert(at, strip);
        }
        let strip = &mut self.strips[at];
        if let Some(only) = strip.only_team.take_if(|only| has_teams && *only != team) {
            strip.teams.push((only, strip.all.clone()));
        }
        strip.all.replace(old.as_ref(), new.as_ref());
        if has_teams && strip.only_team.is_none() {
            strip.team_mut(team).replace(old.as_ref(), new.as_ref());
        }
    }
}

//! Finds the points within a radius, or the nearest few of them.
//!
//! A register's searches first list the lines that they need and ask for those, and only then test
//! them, so that they wait for memory together.

use super::found::Found;
use super::partition::strip_of;
use super::run::{LAST_TEAM, Span};
use super::scan::{MAX_SMALL_RADIUS, Scan};
use super::strips::Strips;
use crate::lanes::{Isa, LaneTask, MAX_LANES, Simd, Word, dispatch, prefetch, set_bits};

/// A search for the nearest few starts with at most this radius, which is the width of a strip.
const FIRST_RADIUS: u32 = 1 << 15;
/// How many lines of each span are asked for ahead. The CPU follows a longer one by itself.
const PREFETCHED: usize = 4;
/// So few points of all teams are tested as quickly as the other teams' alone.
const FEW: usize = 24;

/// One search for each lane in `lanes`.
pub(crate) struct Queries {
    pub lanes: u32,
    /// x, y and z.
    pub centres: [[u32; MAX_LANES]; 3],
    /// None is negative.
    pub radii: [u32; MAX_LANES],
    /// How many of the nearest are wanted.
    pub limits: [u32; MAX_LANES],
    /// The team to leave out.
    pub teams: Option<[u32; MAX_LANES]>,
}

impl Queries {
    #[inline(always)]
    pub fn centre(&self, lane: usize) -> [i32; 3] {
        let [x, y, z] = &self.centres;
        [x[lane] as i32, y[lane] as i32, z[lane] as i32]
    }

    /// The lanes that reach into these bounds of x and z. Most of a large crowd is far from a small one.
    #[inline(always)]
    fn within<I: Isa>(&self, bounds: [[i32; 2]; 2]) -> u32 {
        let mut outside = 0;
        for at in (0..MAX_LANES).step_by(I::LANES) {
            for (centres, [low, high]) in self.centres.iter().step_by(2).zip(bounds) {
                let centres = Word::<I>::load(&centres[at..]);
                let inside = centres
                    .max_signed(Word::splat(low as u32))
                    .min_signed(Word::splat(high as u32));
                let is_out = Word::load(&self.radii[at..]).less(centres.distance_signed(inside));
                outside |= is_out.bits() << at;
            }
        }
        self.lanes & !outside
    }

    /// Runs them all. Each leaves out the slot in `own`.
    pub fn run(&self, strips: &Strips, own: &[u32; MAX_LANES], simd: Simd, found: &mut Found) {
        let search = Search {
            queries: self,
            strips,
            own,
            spans: emptied(std::mem::take(&mut found.spans)),
        };
        found.spans = emptied(dispatch(simd, Task(search, found)));
    }
}

/// An empty list in the same memory, for spans of another borrow.
fn emptied<'a>(spans: Vec<Span<'_>>) -> Vec<Span<'a>> {
    spans.into_iter().map_while(|_| None).collect()
}

struct Search<'a> {
    queries: &'a Queries,
    strips: &'a Strips,
    own: &'a [u32; MAX_LANES],
    spans: Vec<Span<'a>>,
}

struct Task<'a, 'b>(Search<'a>, &'b mut Found);

impl<'a> LaneTask for Task<'a, '_> {
    type Output = Vec<Span<'a>>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let Task(mut search, found) = self;
        let queries = search.queries;
        let mut waiting = queries.within::<I>(search.strips.bounds);
        waiting &= !search.answer_from_last::<I>(waiting, found);
        let mut radii = queries.radii;
        let mut ends = [0; MAX_LANES];
        let mut is_first = true;
        if queries.teams.is_none() {
            set_bits(waiting.into()).for_each(|lane| search.prefetch_buckets(lane));
        }
        while waiting != 0 {
            search.spans.clear();
            for lane in set_bits(waiting.into()) {
                search.plan(lane, &mut radii[lane], is_first);
                ends[lane] = search.spans.len();
            }
            let mut first = 0;
            for lane in set_bits(waiting.into()) {
                let scan = search.scan(lane, radii[lane], found.len);
                let spans = &search.spans[std::mem::replace(&mut first, ends[lane])..ends[lane]];
                scan.run::<I>(spans, found);
                let count = found.len - scan.start;
                if count >= scan.limit || radii[lane] == queries.radii[lane] {
                    found.starts[lane] = scan.start as u32;
                    found.counts[lane] = count as u32;
                    let is_listed = queries.teams.is_none() && radii[lane] <= MAX_SMALL_RADIUS;
                    found.origin.lanes |= u32::from(is_listed) << lane;
                    found.origin.complete_below[lane] =
                        (radii[lane] + 1) * u32::from(count < scan.limit);
                    waiting &= !(1 << lane);
                } else {
                    found.len = scan.start;
                    radii[lane] = queries.radii[lane].min(2 * radii[lane]);
                }
            }
            is_first = false;
        }
        search.spans
    }
}

impl Search<'_> {
    /// Starts `found` afresh, but for the lanes whose nearest is among its last results. It gives those.
    #[inline(always)]
    fn answer_from_last<I: Isa>(&self, lanes: u32, found: &mut Found) -> u32 {
        let queries = self.queries;
        let origin = &mut found.origin;
        let is_same = origin.version == self.strips.version
            && origin.centres == queries.centres
            && origin.own == *self.own;
        let listed = std::mem::take(&mut origin.lanes) & if is_same { lanes } else { 0 };
        origin.version = self.strips.version;
        origin.centres = queries.centres;
        origin.own = *self.own;
        let mut answered = 0;
        let mut counts = [0; MAX_LANES];
        for lane in set_bits(listed.into()) {
            let team = queries.teams.as_ref().map(|teams| teams[lane]);
            if queries.limits[lane] == 1 && team < Some(LAST_TEAM) {
                let radius = queries.radii[lane];
                let nearest = found.nearest_listed::<I>(lane, radius, team.unwrap_or(u32::MAX));
                found.starts[lane] = nearest.unwrap_or(0) as u32;
                counts[lane] = nearest.is_some().into();
                answered |=
                    u32::from(nearest.is_some() || radius < found.origin.complete_below[lane])
                        << lane;
            }
        }
        found.counts = counts;
        if answered == 0 {
            found.len = 0;
        }
        answered
    }

    #[inline(always)]
    fn prefetch_buckets(&self, lane: usize) {
        let [x, _, z] = self.queries.centre(lane);
        let radius = self.queries.radii[lane].min(FIRST_RADIUS);
        let [near, far] = [
            z.saturating_sub_unsigned(radius),
            z.saturating_add_unsigned(radius),
        ];
        for strip in self.strips.numbered(strip_of(near)..=strip_of(far)) {
            strip.all.prefetch_from(x.saturating_sub_unsigned(radius));
        }
    }

    /// Lists the spans of a lane. For the nearest few, it first narrows `radius` to one that probably
    /// holds a few more than those, which changes only the time taken.
    #[inline(always)]
    fn plan(&mut self, lane: usize, radius: &mut u32, is_first: bool) {
        let limit = self.queries.limits[lane];
        let first = self.spans.len();
        let mut may_narrow = is_first && limit != u32::MAX;
        if may_narrow {
            *radius = FIRST_RADIUS.min(*radius);
        }
        loop {
            let points = self.list(lane, *radius);
            if !may_narrow || points / 8 <= limit as usize + 8 {
                break;
            }
            let wanted = limit as f32 * 1.5 + 3.0;
            let area =
                2.0 * *radius as f32 * (2 * *radius + FIRST_RADIUS) as f32 * wanted / points as f32;
            *radius = ((area / std::f32::consts::PI).sqrt() as u32 + 1).min(*radius);
            self.spans.truncate(first);
            may_narrow = false;
        }
        for span in &self.spans[first..] {
            let last = span.lines.len() - 1;
            for line in 0..PREFETCHED {
                prefetch(std::ptr::from_ref(&span.lines[line.min(last)]).addr());
            }
        }
    }

    /// Lists the spans that may hold a point within `radius`, and counts their points.
    #[inline(always)]
    fn list(&mut self, lane: usize, radius: u32) -> usize {
        let [x, _, z] = self.queries.centre(lane);
        let [left, near] = [x, z].map(|at| at.saturating_sub_unsigned(radius));
        let [right, far] = [x, z].map(|at| at.saturating_add_unsigned(radius));
        let team = self.queries.teams.as_ref().map(|teams| teams[lane]);
        // One result has no order, and a search for neighbours may have just had these lines.
        let may_mix = self.queries.limits[lane] == 1 && team < Some(LAST_TEAM);
        let mut points = 0;
        for strip in self.strips.numbered(strip_of(near)..=strip_of(far)) {
            if team.is_some() && team == strip.only_team {
                continue;
            }
            let all = strip.all.between(left, right);
            if team.is_none() || strip.only_team.is_some() || (may_mix && all.len() <= FEW) {
                points += all.len();
                self.spans
                    .extend((!all.is_empty()).then(|| strip.all.span(all)));
                continue;
            }
            for (_, run) in strip.teams.iter().filter(|(own, _)| Some(*own) != team) {
                let range = run.between(left, right);
                points += range.len();
                self.spans
                    .extend((!range.is_empty()).then(|| run.span(range)));
            }
        }
        points
    }

    #[inline(always)]
    fn scan(&self, lane: usize, radius: u32, start: usize) -> Scan {
        let team = self.queries.teams.as_ref().map(|teams| teams[lane]);
        Scan {
            centre: self.queries.centre(lane),
            radius,
            own: self.own[lane],
            team: team.filter(|team| *team < LAST_TEAM).unwrap_or(u32::MAX),
            limit: self.queries.limits[lane] as usize,
            start,
        }
    }
}

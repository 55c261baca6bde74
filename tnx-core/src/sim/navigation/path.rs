//! A path for one walker: A* over the cells, and then straight lines wherever they are no dearer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cost_map::{CostMap, cost_of};
use crate::Vec3;

/// The lengths of a step along an axis and along a diagonal.
const STRAIGHT: u64 = 70;
const DIAGONAL: u64 = 99;
/// By this many bits of a `Fixed32`, a line may seem to cost more than its two parts.
const ROUNDING: u64 = 4 * CostMap::MAX_COST as u64;

impl CostMap {
    /// The corners of a cheap way from `from` to `to`, which is the last of them, or `None` if there is none. No line
    /// between them touches a blocked cell, though the first may start in one. The others have the height of `from`.
    ///
    /// It searches now, and where there is no way it visits every cell that it can reach.
    pub fn find_path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let [start, goal] = [from, to].map(|end| self.place(self.layout().cell_at(end)?));
        let cells = self.search(start?, goal.filter(|at| cost_of(self.bytes()[*at]) != 0)?)?;
        let centre = |at: &usize| {
            let cell = [at % self.stride(), at / self.stride()].map(|it| it as u32 - 1);
            self.layout().center_of(cell).with_y(from.y)
        };
        let mut points = Vec::from_iter(cells.iter().map(centre));
        points.push(to);
        let mut corners = Vec::new();
        let mut here = from;
        let mut next = 0;
        while next < points.len() {
            let mut direct = self.cost_of_line(here, points[next]);
            while let Some(further) = points.get(next + 1) {
                let bent = direct.zip(self.cost_of_line(points[next], *further));
                let most = bent.map(|(first, second)| first + second + ROUNDING);
                direct = self.cost_of_line(here, *further);
                if direct.is_none() || direct > most {
                    break;
                }
                next += 1;
            }
            (here, next) = (points[next], next + 1);
            corners.push(here);
        }
        Some(corners)
    }

    /// The places of the cells on the cheapest way, both ends included.
    fn search(&self, start: usize, goal: usize) -> Option<Vec<usize>> {
        let costs = self.bytes();
        let stride = self.stride();
        let estimate = |at: usize| {
            let x = (at % stride).abs_diff(goal % stride) as u64;
            let z = (at / stride).abs_diff(goal / stride) as u64;
            x.min(z) * DIAGONAL + x.abs_diff(z) * STRAIGHT
        };
        // Zero stands for a cell that has not been reached, so that only the pages near the path are ever written.
        let mut spent = vec![0_u64; costs.len()];
        let mut sources = vec![0_u32; costs.len()];
        spent[start] = 1;
        // Of two that promise the same, the one that has come further goes first.
        let mut open = BinaryHeap::from([(Reverse(0), 1, start)]);
        while let Some((_, so_far, at)) = open.pop() {
            if at == goal {
                let earlier = |at: &usize| (*at != start).then(|| sources[*at] as usize);
                let mut cells = Vec::from_iter(std::iter::successors(Some(goal), earlier));
                cells.reverse();
                return Some(cells);
            }
            let is_open = |offset: isize| cost_of(costs[at.wrapping_add_signed(offset)]) != 0;
            let row = stride as isize;
            for (x, z) in [
                (-1, 0),
                (1, 0),
                (0, -row),
                (0, row),
                (-1, -row),
                (1, -row),
                (-1, row),
                (1, row),
            ] {
                let is_diagonal = x != 0 && z != 0;
                if so_far > spent[at]
                    || !is_open(x + z)
                    || (is_diagonal && !(is_open(x) && is_open(z)))
                {
                    continue;
                }
                let next = at.wrapping_add_signed(x + z);
                let total =
                    so_far + u64::from(costs[next]) * if is_diagonal { DIAGONAL } else { STRAIGHT };
                if spent[next] == 0 || total < spent[next] {
                    (spent[next], sources[next]) = (total, at as u32);
                    open.push((Reverse(total + estimate(next)), total, next));
                }
            }
        }
        None
    }

    /// The length of a line along the ground, weighted by cost, unless it touches a blocked cell after its first.
    fn cost_of_line(&self, from: Vec3, to: Vec3) -> Option<u64> {
        let layout = self.layout();
        let [mut cell, last] = [layout.cell_at(from)?, layout.cell_at(to)?];
        let steps = |it: Vec3| [it.x, it.z].map(|axis| i128::from(axis.to_bits()));
        let [x, z] = steps(to - from);
        let length = (x * x + z * z).isqrt();
        let side = i128::from(layout.cell_size().to_bits());
        let is_open = |cell| self.cost(cell) != Self::BLOCKED;
        let mut covered = 0;
        let mut sum = 0;
        while cell != last {
            let [along_x, along_z] = [0, 1].map(|axis| {
                let mut next = cell;
                next[axis] = cell[axis].wrapping_add_signed(last[axis].cmp(&cell[axis]) as i32);
                next
            });
            // Which side of the line the corner ahead is on says which edge it leaves by.
            let [to_x, to_z] = steps(layout.center_of(cell) - from);
            let ahead = [to_x * x.signum() + side / 2, to_z * z.signum() + side / 2];
            let lead = ahead[1] * x.abs() - ahead[0] * z.abs();
            let has_choice = along_x != cell && along_z != cell;
            let leaves_along_x = if has_choice {
                lead > 0
            } else {
                along_x != cell
            };
            let (next, share) = match leaves_along_x {
                true => (along_x, ahead[0] * length / x.abs()),
                false => (along_z, ahead[1] * length / z.abs()),
            };
            // A line that grazes the corner must clear the cells on both sides of it.
            let grazes = has_choice && lead.abs() <= side / 8 * (x.abs() + z.abs());
            if !is_open(next) || (grazes && !(is_open(along_x) && is_open(along_z))) {
                return None;
            }
            let reached = share.clamp(covered, length);
            sum += (reached - covered) * i128::from(self.cost(cell));
            (covered, cell) = (reached, next);
        }
        Some((sum + (length - covered) * i128::from(self.cost(cell))) as u64)
    }
}

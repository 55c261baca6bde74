//! A path for one walker: A* over the cells, and then straight lines wherever they are no dearer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cost_map::{CostMap, cost_of};
use crate::Vec3;

/// The lengths of a step along an axis and along a diagonal.
const STRAIGHT: u64 = 70;
const DIAGONAL: u64 = 99;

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
        let (mut here, mut next) = (from, 0);
        while next < points.len() {
            let mut dearest = self.cost_at(here).max(self.cost_at(points[next]));
            while let Some(further) = points.get(next + 1) {
                dearest = dearest.max(self.cost_at(*further));
                if !self.is_clear(here, *further, dearest) {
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
        let (costs, stride) = (self.bytes(), self.stride());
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

    /// Whether a line keeps clear of every cell after its first that is blocked, or costs more than `dearest`.
    fn is_clear(&self, from: Vec3, to: Vec3, dearest: u8) -> bool {
        let layout = self.layout();
        let [Some(mut cell), Some(last)] = [from, to].map(|end| layout.cell_at(end)) else {
            return false;
        };
        let steps = |it: Vec3| [it.x, it.z].map(|axis| i64::from(axis.to_bits()));
        let [x, z] = steps(to - from);
        let side = i64::from(layout.cell_size().to_bits());
        let is_cheap = |cell| (1..=dearest).contains(&self.cost(cell));
        while cell != last {
            let step = |axis: usize| match last[axis].cmp(&cell[axis]) as i32 {
                0 => None,
                sign => Some(cell[axis].wrapping_add_signed(sign)),
            };
            // Which side of the line the corner ahead is on says which edge it leaves by.
            let [to_x, to_z] = steps(layout.center_of(cell) - from);
            let ahead = [to_x * x.signum() + side / 2, to_z * z.signum() + side / 2];
            let lead = i128::from(ahead[1] * x.abs()) - i128::from(ahead[0] * z.abs());
            let (Some(column), Some(row)) = (step(0), step(1)) else {
                cell = [step(0).unwrap_or(cell[0]), step(1).unwrap_or(cell[1])];
                match is_cheap(cell) {
                    true => continue,
                    false => return false,
                }
            };
            let [along_x, along_z] = [[column, cell[1]], [cell[0], row]];
            // A line that grazes the corner must clear the cells on both sides of it.
            let grazes = lead.abs() <= i128::from(side / 8 * (x.abs() + z.abs()));
            cell = if lead > 0 { along_x } else { along_z };
            if !is_cheap(cell) || (grazes && !(is_cheap(along_x) && is_cheap(along_z))) {
                return false;
            }
        }
        true
    }
}

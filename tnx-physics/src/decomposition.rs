//! Splits the solid that triangles enclose into nearly convex pieces. It works in whole numbers, so
//! every peer gets the same pieces.
//!
//! The solid is put on a grid. Then the box of cells that wastes most is cut in two, again and again.
//! A box wastes the empty cells inside the 26-sided polytope round its solid ones, which stands in for
//! their hull.

use std::array::from_fn;

use tnx::{Fixed32, Vec3};

/// The cells along the longest side.
const CELLS: i64 = 40;
const MAX_PIECES: usize = 48;
/// A piece is not cut if it wastes less than one cell for so many in the whole solid.
const TOLERANCE: i64 = 100;

/// A place, in the steps of a `Fixed32`.
type Point = [i64; 3];
/// A cell's column, row and layer.
type Cell = [i64; 3];

/// The axes, and the diagonals of a cube and of its faces. The first four are level, and the rest
/// have a last part of 1.
const DIRECTIONS: [Cell; 13] = [
    [1, 0, 0],
    [0, 1, 0],
    [1, 1, 0],
    [1, -1, 0],
    [0, 0, 1],
    [1, 0, 1],
    [-1, 0, 1],
    [0, 1, 1],
    [0, -1, 1],
    [1, 1, 1],
    [1, -1, 1],
    [-1, 1, 1],
    [-1, -1, 1],
];
/// Where the axes are among them.
const AXES: [usize; 3] = [0, 1, 4];

/// Some solid cells: their number, and their least and greatest reach along each direction.
#[derive(Clone, Copy)]
struct Polytope {
    solid: i64,
    reach: [[i64; 2]; 13],
}

impl Polytope {
    const EMPTY: Self = Self {
        solid: 0,
        reach: [[i32::MAX as i64, i32::MIN as i64]; 13],
    };

    fn of([x, y, z]: Cell) -> Self {
        Self {
            solid: 1,
            reach: DIRECTIONS.map(|[a, b, c]| [a * x + b * y + c * z; 2]),
        }
    }

    fn add(&mut self, other: &Self) {
        self.solid += other.solid;
        for (own, other) in self.reach.iter_mut().zip(&other.reach) {
            *own = [own[0].min(other[0]), own[1].max(other[1])];
        }
    }

    fn range(&self, axis: usize) -> std::ops::RangeInclusive<i64> {
        let [least, most] = self.reach[AXES[axis]];
        least..=most
    }

    fn waste(&self) -> i64 {
        let height = |x: i64, y: i64| {
            let mut low = i64::MIN;
            let mut high = i64::MAX;
            for (&[a, b, c], &[least, most]) in DIRECTIONS.iter().zip(&self.reach) {
                let level = a * x + b * y;
                if c == 1 {
                    (low, high) = (low.max(least - level), high.min(most - level));
                } else if level < least || level > most {
                    return 0;
                }
            }
            (high - low + 1).max(0)
        };
        let rows = self
            .range(0)
            .map(|x| self.range(1).map(|y| height(x, y)).sum::<i64>());
        rows.sum::<i64>() - self.solid
    }

    /// Every cell in its bounding box.
    fn cells(&self) -> impl Iterator<Item = Cell> {
        let layers = move |x, y| self.range(2).map(move |z| [x, y, z]);
        (self.range(0)).flat_map(move |x| self.range(1).flat_map(move |y| layers(x, y)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Inside,
    Surface,
    Outside,
}

/// Cells round the triangles, with an empty layer on every side.
struct Grid {
    origin: Point,
    cell: i64,
    fills: Vec<Fill>,
}

const SIDE: i64 = CELLS + 2;

fn slot([x, y, z]: Cell) -> usize {
    ((x * SIDE + y) * SIDE + z) as usize
}

fn every_cell() -> impl Iterator<Item = Cell> {
    (0..SIDE.pow(3)).map(|at| [at / SIDE / SIDE, at / SIDE % SIDE, at % SIDE])
}

fn distance(a: Point, b: Point) -> i64 {
    (0..3).fold(0, |most, axis| most.max((a[axis] - b[axis]).abs()))
}

impl Grid {
    fn cell_at(&self, point: Point) -> Cell {
        from_fn(|axis| (point[axis] - self.origin[axis]) / self.cell)
    }

    /// Visits points of a triangle that are at most half a cell apart, its corners among them.
    fn sample(&self, mut corners: [Point; 3], mut visit: impl FnMut(Point)) {
        let steps = |a, b| 2 * distance(a, b) / self.cell + 1;
        let between = |a: Point, b: Point, at: i64, of: i64| -> Point {
            from_fn(|axis| a[axis] + (b[axis] - a[axis]) * at / of)
        };
        // Rows along the shortest side keep a sliver cheap.
        let shortest =
            (0..3).min_by_key(|at| distance(corners[(at + 1) % 3], corners[(at + 2) % 3]));
        corners.rotate_left(shortest.unwrap_or(0));
        let [tip, left, right] = corners;
        let rows = steps(tip, left).max(steps(tip, right));
        visit(tip);
        for row in 1..=rows {
            let [from, to] = [left, right].map(|end| between(tip, end, row, rows));
            let count = steps(from, to);
            (0..=count).for_each(|at| visit(between(from, to, at, count)));
        }
    }

    fn flood_outside(&mut self) {
        let mut open = vec![[0; 3]];
        while let Some(cell) = open.pop() {
            let is_on_grid = cell.iter().all(|along| (0..SIDE).contains(along));
            if is_on_grid && self.fills[slot(cell)] == Fill::Inside {
                self.fills[slot(cell)] = Fill::Outside;
                let [x, y, z] = cell;
                for step in [-1, 1] {
                    open.extend([[x + step, y, z], [x, y + step, z], [x, y, z + step]]);
                }
            }
        }
    }

    /// The two halves of a piece that waste least.
    fn cut(&self, piece: &Polytope) -> Option<[Polytope; 2]> {
        let mut slabs = [[Polytope::EMPTY; SIDE as usize]; 3];
        for cell in piece.cells() {
            if self.fills[slot(cell)] != Fill::Outside {
                let own = Polytope::of(cell);
                (0..3).for_each(|axis| slabs[axis][cell[axis] as usize].add(&own));
            }
        }
        let halves = |(axis, at): (usize, i64)| {
            <[_; 2]>::from(slabs[axis].split_at(at as usize)).map(|slabs| {
                let mut half = Polytope::EMPTY;
                slabs.iter().for_each(|slab| half.add(slab));
                half
            })
        };
        let planes = (0..3).flat_map(|axis| piece.range(axis).skip(1).map(move |at| (axis, at)));
        // No one cut opens a ring or a bowl, so among equals the most even wins.
        (planes.map(halves))
            .min_by_key(|[a, b]| 8 * (a.waste() + b.waste()) + (a.solid - b.solid).abs())
    }

    fn pieces(&self) -> Vec<Polytope> {
        let mut whole = Polytope::EMPTY;
        let solid = every_cell().filter(|cell| self.fills[slot(*cell)] != Fill::Outside);
        solid.for_each(|cell| whole.add(&Polytope::of(cell)));
        let mut pieces = vec![(whole.waste(), whole)];
        while pieces.len() < MAX_PIECES
            && let Some(&(waste, worst)) = pieces.last()
            && waste * TOLERANCE > whole.solid
            && let Some(halves) = self.cut(&worst)
        {
            pieces.pop();
            pieces.extend(halves.map(|half| (half.waste(), half)));
            pieces.sort_by_key(|(waste, _)| *waste);
        }
        pieces.into_iter().map(|(_, piece)| piece).collect()
    }
}

/// The points of each piece and the size of a cell, unless the triangles have no extent.
pub(crate) fn decompose(
    triangles: impl Iterator<Item = [Vec3; 3]>,
) -> Option<(Vec<Vec<Vec3>>, Fixed32)> {
    let whole = |at: Vec3| [at.x, at.y, at.z].map(|part| i64::from(part.to_bits()));
    let triangles: Vec<[Point; 3]> = triangles.map(|corners| corners.map(whole)).collect();
    let corners = || triangles.as_flattened().iter().copied();
    let least = corners().reduce(|a, b| from_fn(|axis| a[axis].min(b[axis])))?;
    let length = corners().map(|corner| distance(corner, least)).max();
    let cell = length.filter(|length| *length > 0)? / CELLS + 1;
    let mut grid = Grid {
        origin: least.map(|along| along - cell),
        cell,
        fills: Vec::new(),
    };
    let mut fills = vec![Fill::Inside; SIDE.pow(3) as usize];
    for &corners in &triangles {
        grid.sample(corners, |point| {
            fills[slot(grid.cell_at(point))] = Fill::Surface
        });
    }
    grid.fills = fills;
    grid.flood_outside();

    let pieces = grid.pieces();
    let mut owners = vec![None; grid.fills.len()];
    let mut points: Vec<Vec<Point>> = vec![Vec::new(); pieces.len()];
    for (owner, piece) in pieces.iter().enumerate() {
        for own in piece.cells() {
            owners[slot(own)] = Some(owner);
            let center = from_fn(|axis| grid.origin[axis] + own[axis] * cell + cell / 2);
            points[owner].extend((grid.fills[slot(own)] == Fill::Inside).then_some(center));
        }
    }
    // A point goes to each piece within a quarter of a cell, which leaves no crack between them.
    for &corners in &triangles {
        grid.sample(corners, |point| {
            let [low, high] =
                [-1, 1].map(|side| grid.cell_at(point.map(|at| at + side * cell / 4)));
            for corner in 0..if low == high { 1 } else { 8 } {
                let near = from_fn(|axis| [low, high][corner >> axis & 1][axis]);
                if let Some(own) = owners[slot(near)].map(|owner| &mut points[owner]) {
                    own.extend((own.last() != Some(&point)).then_some(point));
                }
            }
        });
    }
    let fixed = |bits: i64| Fixed32::from_bits(bits as i32);
    let vector = |[x, y, z]: Point| Vec3::new(fixed(x), fixed(y), fixed(z));
    let pieces = (points.into_iter()).map(|points| points.into_iter().map(vector).collect());
    Some((pieces.collect(), fixed(cell)))
}

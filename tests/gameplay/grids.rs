//! Shared grids: sampling against plain division, and the rules of sharing.

use tnx::Rng;
use tnx::prelude::*;

use crate::types::*;

#[shared]
#[derive(Default)]
pub struct Flow {
    pub cell: [u32; 2],
    pub open: bool,
}

#[shared(delay = 3)]
#[derive(Default)]
pub struct Crowd(pub u32);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Seen {
    pub flow: Flow,
    crowd: u32,
}

#[entity]
#[derive(Default)]
pub struct Probe {
    transform: Transform,
    pub seen: Seen,
}

#[entity]
impl Probe {
    fn pre_physics(&mut self, tick: &Tick) {
        self.seen.flow = tick.sample::<Flow>(self.transform.position);
        self.seen.crowd = tick.sample::<Crowd>(self.transform.position).0;
    }
}

fn flow(cell: [u32; 2]) -> Flow {
    Flow { cell, open: true }
}

pub fn small() -> GridLayout {
    GridLayout::centered(fx!(2), [4, 3]).unwrap()
}

#[test]
fn every_width_samples_the_cell_that_division_gives() {
    let planes = [
        (GridPlane::XZ, [0, 2]),
        (GridPlane::XY, [0, 1]),
        (GridPlane::YZ, [1, 2]),
    ];
    let outside = Flow {
        cell: [77, 77],
        open: false,
    };
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let size = [rng.range(1_u32, 9), rng.range(1, 9)];
        let (plane, axes) = pick(&mut rng, &planes);
        let side = i64::from(rng.next_u32() >> rng.range(4, 32)) + 1;
        let corner = size.map(|cells| {
            let last = (1 << 31) - side * i64::from(cells);
            pick(&mut rng, &[i32::MIN.into(), last, -side, last / 3])
        });
        let fixed = |steps: i64| Fixed32::from_bits(steps as i32);
        let layout = GridLayout::new(corner.map(fixed), fixed(side), size)
            .unwrap()
            .on(plane);
        let grid = Grid::from_fn(layout, flow).unwrap();
        assert!(
            layout
                .cells()
                .all(|cell| layout.cell_at(layout.center_of(cell)) == Some(cell))
        );

        // Mostly on the edges of cells, or a step away.
        let mut probe = || {
            let mut position = [(); 3].map(|()| extreme(&mut rng));
            for axis in (0..2).take(rng.range(1_u32, 9) as usize) {
                let edge = corner[axis] + side * i64::from(rng.range(-1, size[axis] as i32 + 1));
                position[axes[axis]] = fixed(edge + pick(&mut rng, &[-1, 0, 1, side / 2]));
            }
            let cell = [0, 1].map(|axis| {
                (i64::from(position[axes[axis]].to_bits()) - corner[axis]).div_euclid(side)
            });
            let inside = (0..2).all(|axis| (0..size[axis].into()).contains(&cell[axis]));
            let [x, y, z] = position;
            (
                Vec3::new(x, y, z),
                inside.then(|| flow(cell.map(|at| at as u32))),
            )
        };
        let probes: Vec<_> = (0..70).map(|_| probe()).collect();
        let widths = Simd::supported()
            .into_iter()
            .map(|simd| World::builder().simd(simd));
        for settings in widths.chain([World::builder().plain_hooks(true)]) {
            let mut world = settings.build().unwrap();
            world.share(outside).unwrap();
            world.share_grid(grid.clone()).unwrap();
            for (position, _) in &probes {
                let transform = Transform::at(*position);
                world
                    .spawn(Probe {
                        transform,
                        ..Probe::default()
                    })
                    .unwrap();
            }
            world.step();
            for ((_, probe), (position, cell)) in world.iter::<Probe>().zip(&probes) {
                assert_eq!(probe.seen.flow, cell.unwrap_or(outside), "seed {seed}");
                assert_eq!(grid.sample(*position), *cell, "seed {seed}");
            }
        }
    }
}

#[test]
fn shares_and_edits_arrive_in_order_after_the_delay() {
    let mut world = world();
    let mut rng = Rng::new(5);
    let probe = world.spawn(Probe::default()).unwrap();
    let mut latest = None;
    let mut expected = vec![None; 3];
    for tick in 0..300 {
        for _ in 0..rng.range(0, 3) {
            match rng.range(0, 8) {
                0 => {
                    world.unshare_grid::<Crowd>().unwrap();
                    latest = None;
                }
                1 | 2 => {
                    let value = rng.range(1, 1000);
                    world
                        .share_grid(Grid::new(small(), Crowd(value)).unwrap())
                        .unwrap();
                    latest = Some(value);
                }
                _ => {
                    let edited = world.edit_grid(|grid: &mut Grid<Crowd>| {
                        let Crowd(value) = grid.sample(Vec3::ZERO).unwrap();
                        grid.set_at(Vec3::ZERO, Crowd(value + 1))
                    });
                    assert_eq!(edited.ok(), latest.map(|_| true));
                    latest = latest.map(|value| value + 1);
                }
            }
        }
        expected.push(latest);
        let shown = world
            .grid::<Crowd>()
            .and_then(|grid| grid.sample(Vec3::ZERO));
        assert_eq!(shown, expected[tick].map(Crowd));
        world.step();
        assert_eq!(
            world.get(probe).unwrap().seen.crowd,
            expected[tick].unwrap_or(0)
        );
    }
}

#[test]
fn the_hash_covers_cells_layouts_and_waiting_grids() {
    let with = |layout, value| {
        let mut world = world();
        world
            .share_grid(Grid::new(layout, Crowd(value)).unwrap())
            .unwrap();
        world
    };
    let mut edited = with(small(), 1);
    let before = edited.hash();
    assert_ne!(before, world().hash());
    assert_ne!(before, with(small().on(GridPlane::XY), 1).hash());
    for value in [2, 3] {
        edited
            .edit_grid(|grid| grid.fill_with(|_| Crowd(value)))
            .unwrap();
        assert_ne!(edited.hash(), before);
        assert_eq!(edited.hash(), with(small(), value).hash());
    }
}

#[test]
fn counts_equal_the_entities_in_each_cell_at_the_boundary() {
    let mut world = world();
    let mut rng = Rng::new(2);
    let positions: Vec<Vec3> = (0..1500).map(|_| rng.direction() * fx!(5)).collect();
    world
        .spawn_batch(positions.iter().map(|at| enemy(*at, fx!(1))))
        .unwrap();
    world.spawn_inactive(Enemy::default()).unwrap();
    world.step();
    world
        .share_counts::<Enemy, _>(small(), |count| flow([count, 0]))
        .unwrap();
    let count = |cell| {
        positions
            .iter()
            .filter(|at| small().cell_at(**at) == Some(cell))
            .count()
    };
    let expected = Grid::from_fn(small(), |cell| flow([count(cell) as u32, 0])).unwrap();
    assert_eq!(world.grid(), Some(&expected));
    assert!(world.share_counts::<Spark, _>(small(), Crowd).is_err());
}

#[test]
fn a_grid_past_a_limit_is_refused_with_the_reason() {
    let refusal = |side, size| GridLayout::centered(side, size).unwrap_err().to_string();
    assert!(refusal(fx!(0), [1, 1]).contains("is empty"));
    assert!(refusal(fx!(1), [0, 1]).contains("is empty"));
    assert!(refusal(fx!(1), [4097, 4096]).contains("past the limits"));
    assert!(refusal(Fixed32::MAX, [u32::MAX; 2]).contains("past the limits"));
    assert!(refusal(fx!(100), [4096, 1]).contains("reaches past"));
    let largest = GridLayout::centered(fx!(64), [4096, 4096]).unwrap();
    let error = Grid::new(largest, Flow::default()).unwrap_err();
    assert!(error.to_string().contains("the limit is 16777216"));
    let mut grid = Grid::new(small(), Crowd(0)).unwrap();
    assert_eq!(
        (grid.set([4, 0], Crowd(1)), grid.get([0, 3])),
        (false, None)
    );
}

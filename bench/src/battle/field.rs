//! A flow field over the battle's map, against the `pathfinding` crate's search of it.

use std::hint::black_box;

use pathfinding::directed::dijkstra::dijkstra_all;
use tnx::Reach;
use tnx::prelude::*;

use crate::measure::{seconds, take_turns};

const SIDE: i32 = 512;

/// The seconds of each.
pub fn times() -> [f64; 2] {
    let map = super::soak::world(10, 1).cost_map().unwrap().clone();
    assert_eq!(map.layout().size(), [SIDE as u32; 2]);
    let mut world = World::builder().build().unwrap();
    world.set_cost_map(map.clone()).unwrap();
    // The peer gets a flat array with a border, and numbers for nodes.
    let row = SIDE + 2;
    let costs = (0..row * row).map(|at| map.cost([at % row - 1, at / row - 1].map(|it| it as u32)));
    let costs = &Vec::from_iter(costs.map(u32::from));
    let goal = Vec3::new(fx!(20), fx!(0), fx!(40));
    let [column, line] = map.layout().cell_at(goal).unwrap().map(|it| it as i32 + 1);

    let mut ours = || {
        let field = world.flow_field(goal).unwrap();
        let took = seconds(|| {
            while world.way(field, Vec3::ZERO).reach != Reach::Reachable {
                world.step();
            }
        });
        world.drop_flow_field(field).unwrap();
        // So that the next is not found ready.
        world.step();
        took
    };
    // With four neighbours it is at its fastest, though its ways would be staircases.
    let successors = |&at: &i32| {
        let around = [at - 1, at + 1, at - row, at + row].into_iter();
        around
            .map(|next| (next, costs[next as usize]))
            .filter(|(_, cost)| *cost != 0)
    };
    let mut theirs =
        || seconds(|| drop(black_box(dijkstra_all(&(line * row + column), successors))));
    let times = take_turns(15, [&mut ours, &mut theirs]);
    assert_eq!(world.flow_fields_computed(), 15);
    times
}

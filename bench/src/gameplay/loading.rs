//! Loading a scene of named entities that refer to each other, at two sizes.

use std::fmt::Write;

use tnx::prelude::*;

use super::add;
use crate::measure::{Report, seconds, take_turns};

const SMALL: usize = 5000;

#[component(tier = Temporal)]
#[derive(Default)]
struct Route {
    next: Option<Handle<Waypoint>>,
}

#[entity]
#[derive(Default)]
struct Waypoint {
    transform: Transform,
    route: Route,
}

fn text(count: usize) -> String {
    let mut text = String::new();
    for nth in 0..count {
        let next = (nth + 1) % count;
        let _ = write!(
            text,
            "[[entity]]\nname = \"stop{nth}\"\ntype = \"Waypoint\"\ntransform.position = [{nth}, 1.5, -2]\nroute.next = \"stop{next}\"\n\n"
        );
    }
    text
}

fn loader(count: usize) -> impl FnMut() -> f64 {
    let text = text(count);
    move || {
        let mut world = World::builder().build().unwrap();
        let time = seconds(|| drop(world.load_scene_str("route", &text).unwrap()));
        assert_eq!(world.len(), count);
        time * 1e3
    }
}

pub fn run(report: &mut Report) {
    let [small, large] = take_turns(7, [&mut loader(SMALL), &mut loader(10 * SMALL)]);
    add(report, "load_1x_ms", small);
    add(report, "load_10x_ms", large);
    add(report, "load_10x_vs_1x", large / small);
}

//! The first difference between two states, in words for people.

use std::fmt::Debug;

use super::{Body, State};

/// An owner, a field and two values.
type Difference = (String, String, [String; 2]);

/// Compares text, which tells all floats apart.
fn differing(owner: &str, field: &str, values: [impl Debug; 2]) -> Option<Difference> {
    let values = values.map(|value| format!("{value:?}"));
    (values[0] != values[1]).then(|| (owner.to_owned(), field.to_owned(), values))
}

fn of_bodies(index: u32, bodies: [Option<&Body>; 2]) -> Option<Difference> {
    let place = format!("body {index}");
    let entities = differing(&place, "entity", bodies.map(|body| Some(body?.entity)));
    if entities.is_some() {
        return entities;
    }
    let bodies = [bodies[0]?, bodies[1]?];
    let owner = &format!("the body of {:?}", bodies[0].entity);
    differing(owner, "position", bodies.map(Body::center_of_mass))
        .or_else(|| differing(owner, "rotation", bodies.map(Body::rotation)))
        .or_else(|| differing(owner, "velocity", bodies.map(Body::velocity)))
        .or_else(|| differing(owner, "spin", bodies.map(Body::spin)))
        .or_else(|| differing(owner, "geometry", bodies.map(|body| body.geometry_hash)))
        .or_else(|| differing(owner, "state", bodies))
}

pub(super) fn first([a, b]: [&State; 2]) -> Option<Difference> {
    let mut found = None;
    a.bodies.compare(&b.bodies, |index, bodies| {
        if found.is_none() && bodies[0] != bodies[1] {
            found = of_bodies(index, bodies);
        }
    });
    let of_joints = |at: usize| {
        let ties = [a, b].map(|state| state.joints.get(at));
        differing(
            &format!("the joint of {:?}", ties[0].or(ties[1])?.entity),
            "state",
            ties,
        )
    };
    found
        .or_else(|| (0..a.joints.len().max(b.joints.len())).find_map(of_joints))
        .or_else(|| {
            differing(
                "the world",
                "room",
                [a, b].map(|it| (it.growth, it.is_crowded)),
            )
        })
        .or_else(|| differing("the world", "touching bodies", [&a.touching, &b.touching]))
}

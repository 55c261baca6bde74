//! The hash of a state, and its first difference from another in words for people.

use std::any::Any;
use std::fmt::Debug;

use tnx::physics_backend::{self, hash_words};

use super::record::Record;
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

fn first_difference([a, b]: [&State; 2]) -> Option<Difference> {
    let mut found = None;
    a.bodies.compare(&b.bodies, |index, bodies| {
        if found.is_none() && bodies[0] != bodies[1] {
            found = of_bodies(index, bodies);
        }
    });
    let of_joints = |at: usize| {
        let records = [a, b].map(|state| state.joints.get(at));
        differing(
            &format!("the joint of {:?}", records[0].or(records[1])?.entity),
            "state",
            records,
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

impl physics_backend::State for State {
    fn hash(&self) -> Option<u64> {
        if self.is_empty() {
            return None;
        }
        let bodies = self.bodies.hash();
        let mut words = vec![
            bodies as u32,
            (bodies >> 32) as u32,
            self.joints.len() as u32,
        ];
        for record in self.joints.iter() {
            let end = record.append_to(&mut words);
            words.truncate(end);
        }
        words.extend(self.touching.as_flattened());
        let strain = 2 * self.growth + u32::from(self.is_crowded);
        words.extend((strain > 0).then_some(strain));
        Some(hash_words(&words))
    }

    fn bytes(&self) -> usize {
        if self.is_at_rest() {
            return 0;
        }
        self.awake.len() * size_of::<Body>()
            + self.contacts.get().map_or(0, |words| size_of_val(&**words))
            + size_of_val(&self.joints[..])
            + size_of_val(&self.touching[..])
            + size_of_val(&self.origins[..])
    }

    fn difference(&self, other: &dyn physics_backend::State) -> Option<Difference> {
        first_difference([self, (other as &dyn Any).downcast_ref()?])
    }
}

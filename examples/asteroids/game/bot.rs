//! A player that shoots at the nearest rock and never dodges. It remembers nothing, so it plays a
//! loaded game just as it would have played the saved one.

use super::field::{Bullet, Rock};
use super::ship::Ship;
use super::{Controls, standing};
use tnx::prelude::*;

/// What the bot does on the next tick.
pub fn play(world: &World) -> Controls {
    let mut controls = Controls::default();
    if standing(world).lives == 0 {
        // Look at the final score for a moment.
        controls.restart.set(world.tick().is_multiple_of(2048));
        return controls;
    }
    let Some((_, ship)) = world.iter::<Ship>().next() else {
        return controls;
    };
    let here = ship.transform.position;
    let nearest = world.nearest::<Rock>(here, fx!(100));
    let Some(rock) = nearest.and_then(|hit| world.get(hit.handle)) else {
        return controls;
    };

    // Aim at where the rock will be when a bullet gets there.
    let distance = here.distance(rock.transform.position);
    let aim = rock.transform.position + rock.drift.velocity * (distance / Bullet::SPEED) - here;
    let degrees_left = (Angle::atan2(-aim.x, -aim.z) - ship.helm.heading).to_degrees();
    let lined_up = degrees_left.abs() < fx!(10);
    controls
        .turn
        .set((-degrees_left / 6).clamp(fx!(-1), fx!(1)));
    controls.fire.set(lined_up && distance < fx!(28));
    controls.thrust.set(lined_up && distance > fx!(14));
    controls
}

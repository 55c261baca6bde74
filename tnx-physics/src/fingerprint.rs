//! A short fixed simulation. It tumbles, so a build that rounds one operation differently ends elsewhere.

use std::sync::{Arc, OnceLock};

use tnx::host::Pool;
use tnx::physics_backend::{Lane, Settings, State as _};
use tnx::{Angle, EntityId, Fixed32, Quat, Transform, Vec3, fx};

use crate::solver::{Edits, Run, Solver};
use crate::state::{Declared, State};
use crate::{Character, Collider, Joint, RigidBody, jolt};

const STEPS: u64 = 48;

fn entity(id: usize) -> EntityId {
    EntityId::from_words(0, &mut |_| id as u32 + 1)
}

fn scene() -> Edits {
    let floor = Declared {
        transform: Transform::at(Vec3::NEG_Y),
        collider: Collider::cuboid(Vec3::new(fx!(20), fx!(1), fx!(20))),
        ..Declared::default()
    };
    let walker = Declared {
        transform: Transform::at(Vec3::new(fx!(-2), fx!(0.6), fx!(0.1))),
        collider: Collider::capsule(fx!(0.3), fx!(1.8)),
        character: Some(Character {
            walk: Vec3::X * fx!(3),
            ..Character::default()
        }),
        ..Declared::default()
    };
    let shapes = [
        Collider::default(),
        Collider::sphere(fx!(0.4)),
        Collider::capsule(fx!(0.3), fx!(1.1)),
        Collider::cylinder(fx!(0.4), fx!(0.7)),
    ];
    let tumblers = (0..8).map(|at| {
        let n = Fixed32::from_num(at);
        Declared {
            transform: Transform {
                position: Vec3::new(n * fx!(0.11), n * fx!(1.05) + fx!(0.4), n * fx!(-0.07)),
                rotation: Quat::from_rotation_z(Angle::from_degrees(n * fx!(37))),
            },
            collider: shapes[at % shapes.len()],
            rigid: Some(RigidBody::default().with_velocity(Vec3::NEG_Y * n)),
            ..Declared::default()
        }
    });
    let bodies = [floor, walker].into_iter().chain(tumblers).enumerate();
    Edits {
        bodies: bodies
            .map(|(at, declared)| (entity(at), Some(declared)))
            .collect(),
        joints: vec![(
            entity(4),
            Some((Joint::hinge(Vec3::NEG_Y, Vec3::X).to(entity(3)), None)),
        )],
        pushes: Vec::new(),
    }
}

fn simulate() -> Option<u64> {
    let settings = Settings {
        max_bodies: 16,
        max_contacts: 256,
        ..Settings::default()
    };
    jolt::start().ok()?;
    let mut solver = Solver::new(settings);
    let mut state = Arc::<State>::default();
    let mut edits = scene();
    let pool = Pool::new(1).ok()?;
    for step in 0..STEPS {
        state = solver
            .advance(&state, &std::mem::take(&mut edits), step, &pool, Run::Only)
            .state;
    }
    state.hash()
}

pub(crate) fn get() -> u64 {
    static FINGERPRINT: OnceLock<u64> = OnceLock::new();
    *FINGERPRINT.get_or_init(|| simulate().unwrap_or_default())
}

//! One Jolt system, behind safe calls. The shim ignores an index that has no body or joint.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use tnx::TICK_RATE;
use tnx::host::Pool;
use tnx::physics_backend::Settings;

use super::ffi::{self, Span};
use super::{
    BodySpec, BodyState, Bounds, CharacterSpec, CharacterState, Float3, Hit, JointSpec, JointState,
    Part, Pose, Query, ShapeSpec, SweptBody, Touch, floats, start,
};

/// The most threads that Jolt can share a step among.
const MAX_THREADS: usize = 32;

static SYSTEMS: AtomicUsize = AtomicUsize::new(0);
static BODIES: AtomicUsize = AtomicUsize::new(0);

/// What Jolt holds in the whole process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Live {
    /// One for each world that has had a body.
    pub systems: usize,
    /// The bodies in those.
    pub bodies: usize,
}

/// Counts what Jolt holds in the whole process, to look for leaks.
pub fn live() -> Live {
    Live {
        systems: SYSTEMS.load(Relaxed),
        bodies: BODIES.load(Relaxed),
    }
}

/// What a system is made to hold. Jolt cannot change that later.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// One past the highest index.
    pub bodies: u32,
    pub contacts: u32,
}

/// One contact for each pair, in order: the hardest.
pub(crate) fn keep_hardest(touches: &mut Vec<Touch>) {
    let place = |touch: &Touch| [touch.point, touch.normal].map(|part| part.map(f32::to_bits));
    touches.sort_unstable_by(|a, b| {
        let hardest_first = || b.speed.total_cmp(&a.speed);
        (a.bodies.cmp(&b.bodies).then_with(hardest_first)).then_with(|| place(a).cmp(&place(b)))
    });
    touches.dedup_by_key(|touch| touch.bodies);
}

pub(crate) struct System {
    pub room: Room,
    raw: ffi::System,
    /// Its share of `BODIES`.
    counted: usize,
}

// SAFETY: a system belongs to no thread.
unsafe impl Send for System {}
// SAFETY: every call takes `&mut self`, but for the two in `step` that are made to overlap.
unsafe impl Sync for System {}

/// Methods that declare a function of the shim, and pass their arguments straight on to it.
macro_rules! forward {
    ($($name:ident => $raw:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub fn $name(&mut self, $($argument: $type),*) {
            unsafe extern "C" {
                fn $raw(system: ffi::System, $($argument: $type),*);
            }
            // SAFETY: the system is alive and not shared, and the shim checks each index.
            unsafe { $raw(self.raw, $($argument),*) }
        }
    )*};
}

impl System {
    pub fn new(settings: &Settings, room: Room) -> Self {
        start().expect("the builder has checked that Jolt starts");
        let dt = settings.divisor as f32 / TICK_RATE as f32;
        let gravity = floats(settings.gravity);
        SYSTEMS.fetch_add(1, Relaxed);
        // SAFETY: Jolt has started, and the builder has checked the limits.
        let raw = unsafe { ffi::tnx_new_system(room.bodies, room.contacts, dt, &gravity) };
        Self {
            room,
            raw,
            counted: 0,
        }
    }

    forward! {
        save => tnx_save_body(index: u32, state: &mut BodyState, pose: &mut Pose);
        load => tnx_load_body(index: u32, state: &BodyState);
        wake => tnx_wake(index: u32);
        wake_around => tnx_wake_around(index: u32);
        freeze => tnx_freeze(index: u32);
        place => tnx_place(index: u32, pose: &Pose);
        steer => tnx_steer(index: u32, target: &Pose);
        move_with => tnx_move_with(index: u32, leader: u32);
        sweep_sensors => tnx_sweep_sensors(index: u32, travel: &Float3);
        reach => tnx_reach(index: u32, reach: &mut Bounds);
        set_velocity => tnx_set_velocity(index: u32, linear: Option<&Float3>, angular: Option<&Float3>);
        add_impulse => tnx_add_impulse(index: u32, linear: &Float3, angular: &Float3);
        add_force => tnx_add_force(index: u32, force: &Float3, torque: &Float3);
        walk => tnx_walk(index: u32, spec: &CharacterSpec, state: &mut CharacterState);
        carry => tnx_carry(index: u32, state: &mut CharacterState);
        seat => tnx_seat(index: u32, state: &CharacterState);
        clear_joints => tnx_clear_joints();
        add_joint => tnx_add_joint(spec: &JointSpec);
        save_joint => tnx_save_joint(at: usize, state: &mut JointState);
        load_joint => tnx_load_joint(at: usize, state: &JointState);
    }

    pub fn create(&mut self, index: u32, spec: &BodySpec, pose: &Pose, parts: &[Part]) {
        // SAFETY: the system is alive and not shared, and the shim checks each index.
        unsafe { ffi::tnx_create_body(self.raw, index, spec, pose, Span::of(parts)) }
    }

    /// Comes after `create`, `load` or `destroy`, before a query or a step.
    pub fn commit(&mut self) {
        // SAFETY: the system is alive and not shared.
        let bodies = unsafe {
            ffi::tnx_commit(self.raw);
            ffi::tnx_body_count(self.raw) as usize
        };
        BODIES.fetch_add(bodies.wrapping_sub(self.counted), Relaxed);
        self.counted = bodies;
    }

    /// Says whether a joint held one of them, in which case all joints are gone too.
    pub fn destroy(&mut self, indices: &[u32]) -> bool {
        // SAFETY: the system is alive and not shared, and the shim checks each index.
        unsafe { ffi::tnx_destroy_bodies(self.raw, Span::of(indices)) }
    }

    /// The bodies whose bounds meet these.
    pub fn within(&mut self, bounds: &Bounds) -> &[u32] {
        // SAFETY: the list lasts until the next call, which the borrow holds off.
        unsafe { ffi::tnx_within(self.raw, bounds) }.items()
    }

    /// Marks the most crowded bodies as held in the next step, and gives them in order.
    pub fn hold_crowded(&mut self, round: u32) -> &[u32] {
        // SAFETY: the list lasts until the next call, which the borrow holds off.
        unsafe { ffi::tnx_hold_crowded(self.raw, round) }.items()
    }

    /// Keeps thin bodies that are `awake` from jumping over continuous ones in the next step.
    pub fn meet_thin_movers(&mut self, awake: &[u32]) {
        // SAFETY: the system is alive and not shared, and the shim checks each index.
        unsafe { ffi::tnx_meet_thin_movers(self.raw, Span::of(awake)) }
    }

    /// The bodies near each path that the last step swept. Those of one path follow one another.
    pub fn sweeps(&mut self) -> &[SweptBody] {
        // SAFETY: the list lasts until the next call, which the borrow holds off.
        unsafe { ffi::tnx_sweeps(self.raw) }.items()
    }

    pub fn save_contacts(&mut self) -> &[u32] {
        // SAFETY: the words last until the next call, which the borrow holds off.
        unsafe { ffi::tnx_save_contacts(self.raw) }.items()
    }

    /// Takes what `save_contacts` gave or what has passed `state::contacts::check`, or pairs of those.
    pub fn load_contacts(&mut self, words: &[u32]) {
        // SAFETY: such words are well formed and fit the cache, and the shim reads none past them.
        unsafe { ffi::tnx_load_contacts(self.raw, Span::of(words)) }
    }

    /// Runs one step on up to `threads` of the pool. It is false if there were too many contacts.
    pub fn step(&mut self, pool: &Pool, threads: usize) -> bool {
        let _span = tracing::trace_span!("Jolt step").entered();
        let threads = threads.clamp(1, pool.threads().min(MAX_THREADS));
        // SAFETY: the system is alive and not shared.
        unsafe { ffi::tnx_begin_step(self.raw, threads as u32) };
        let this = &*self;
        let is_taken = AtomicBool::new(false);
        let has_fit = AtomicBool::new(false);
        pool.enlist(threads, || {
            let this: &Self = this;
            if is_taken.swap(true, SeqCst) {
                // SAFETY: any thread may help, and `enlist` returns only when all have stopped.
                unsafe { ffi::tnx_help(this.raw) }
            } else {
                // SAFETY: only the first to arrive steps.
                has_fit.store(unsafe { ffi::tnx_step(this.raw) }, SeqCst);
            }
        });
        has_fit.into_inner()
    }

    /// The bodies that are awake, and if asked those that the last step put to sleep, in order.
    pub fn awake(&mut self, with_fallen_asleep: bool) -> Vec<u32> {
        // SAFETY: the system is alive and not shared, and the list is copied at once.
        let mut awake = unsafe { ffi::tnx_awake(self.raw, with_fallen_asleep) }
            .items()
            .to_vec();
        awake.sort_unstable();
        awake.dedup();
        awake
    }

    /// One contact for each pair that the last step reported, in order.
    pub fn touches(&mut self) -> Vec<Touch> {
        // SAFETY: the system is alive and not shared, and the list is copied at once.
        let mut touches = unsafe { ffi::tnx_touches(self.raw) }.items().to_vec();
        keep_hardest(&mut touches);
        touches
    }

    /// The contacts that characters and `sweep_sensors` have found since the last call.
    pub fn take_other_touches(&mut self) -> &[Touch] {
        // SAFETY: the list lasts until the next call, which the borrow holds off.
        unsafe { ffi::tnx_take_other_touches(self.raw) }.items()
    }

    /// The first hit on each body, nearest first. With no shape it casts a ray.
    pub fn query(&mut self, query: &Query, shape: Option<&ShapeSpec>, ignored: &[u32]) -> Vec<Hit> {
        // SAFETY: the system is alive and not shared, and the list is copied at once.
        let mut hits = unsafe { ffi::tnx_query(self.raw, query, shape, Span::of(ignored)) }
            .items()
            .to_vec();
        hits.sort_by(|a, b| a.body.cmp(&b.body).then(a.fraction.total_cmp(&b.fraction)));
        hits.dedup_by_key(|hit| hit.body);
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
        hits
    }
}

impl Drop for System {
    fn drop(&mut self) {
        // SAFETY: nothing uses it after this.
        unsafe { ffi::tnx_delete_system(self.raw) };
        SYSTEMS.fetch_sub(1, Relaxed);
        BODIES.fetch_sub(self.counted, Relaxed);
    }
}

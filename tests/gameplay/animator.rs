//! An `Animator` in a hook, against a clock that is advanced on every tick.

use tnx::prelude::*;
use tnx::{Animator, Clip};

const LOOP: Clip = Clip::new("Walk", fx!(0.3));
const SHOT: Clip = Clip::new("Strike", fx!(0.2)).once();
const MARK: Fixed32 = fx!(0.4);

#[component(tier = Temporal)]
#[derive(Default)]
struct Routine {
    is_shot: bool,
    is_restless: bool,
    marks: u32,
    ended_at: u32,
    /// The sum of its speed over all ticks.
    played: Fixed32,
}

#[entity]
#[derive(Default)]
struct Dancer {
    animator: Animator,
    routine: Routine,
}

#[entity]
impl Dancer {
    #[every(8)]
    fn pre_physics(&mut self, tick: &Tick) {
        let now = tick.number();
        self.animator
            .play(if self.routine.is_shot { SHOT } else { LOOP }, now);
        // Asked after a change of speed, which must lose no mark.
        if self.routine.is_restless {
            self.animator
                .set_speed(tick.random_range(fx!(0), fx!(2)), now);
        }
        self.routine.marks += self.animator.has_passed(MARK, now, tick.dt()) as u32;
        if self.animator.has_ended(now) && self.routine.ended_at == 0 {
            self.routine.ended_at = now as u32;
        }
        self.routine.played += self.animator.speed() * 8;
    }
}

#[test]
fn each_round_passes_a_mark_once_at_every_width() {
    let builders = Simd::supported()
        .into_iter()
        .map(|simd| World::builder().simd(simd));
    let hashes = builders
        .chain([World::builder().plain_hooks(true)])
        .map(|builder| {
            let mut world = builder.build().unwrap();
            for number in 0..16 {
                let mut dancer = Dancer::default();
                (dancer.routine.is_shot, dancer.routine.is_restless) =
                    (number % 2 == 0, number > 3);
                dancer
                    .animator
                    .set_speed(if number / 2 == 1 { fx!(-1) } else { fx!(1) }, 0);
                world.spawn(dancer).unwrap();
            }
            (0..1001).for_each(|_| world.step());
            for (_, Dancer { animator, routine }) in world.iter::<Dancer>() {
                let rounds = (routine.played - animator.speed() * 8).to_num::<f64>() / 512.0 / 0.3;
                if routine.is_shot {
                    assert_eq!(routine.marks, 1);
                    assert!(
                        routine.is_restless || routine.ended_at == 104,
                        "{routine:?}"
                    );
                } else {
                    let marks = (rounds.abs() + if rounds < 0.0 { 0.4 } else { 0.6 }).floor();
                    assert_eq!((f64::from(routine.marks), routine.ended_at), (marks, 0));
                    assert!(
                        (animator.progress(1000).to_num::<f64>() - rounds.rem_euclid(1.0)).abs()
                            < 0.002
                    );
                }
            }
            world.hash()
        });
    assert_eq!(std::collections::BTreeSet::from_iter(hashes).len(), 1);
}

#[test]
fn a_layer_that_follows_another_at_once_does_not_fade_in_again() {
    let chop = Clip::new("Chop", fx!(0.25)).once();
    let restarted = |first: u64| {
        let mut animator = Animator::default();
        [first, 2000]
            .into_iter()
            .for_each(|now| animator.play_layer(chop, now));
        animator
    };
    let mut fresh = Animator::default();
    fresh.play_layer(chop, 2000);
    assert!(restarted(1000) == fresh && restarted(2000 - 128) != fresh);
}

#[test]
fn a_layer_finishes_its_round_and_a_running_clip_changes_nothing() {
    let mut animator = Animator::default();
    assert!(animator.layer_has_ended(0));
    let cue = |animator: &mut Animator, now| {
        animator.blend(LOOP, SHOT, fx!(0.5), now);
        animator.set_speed(fx!(2), now);
        animator.play_layer(Clip::new("Wave", fx!(0.25)), now);
    };
    cue(&mut animator, 0);
    let before = animator;
    cue(&mut animator, 300);
    assert_eq!(animator, before);
    assert!((animator.progress(16) - fx!(0.25)).abs() < fx!(0.001));
    animator.end_layer(300);
    assert_eq!(
        [383, 384].map(|now| animator.layer_has_ended(now)),
        [false, true]
    );
}

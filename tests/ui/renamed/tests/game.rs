//! The other half of the game, which builds on the library's types.

#![forbid(unsafe_code)]
#![deny(warnings)]

use engine::prelude::*;
use tnx_renamed::{stride, Entry, Gait, Legs, Referee, Walker};

#[component(tier = Temporal)]
#[derive(Default)]
struct Tally(i32);

#[entity]
#[derive(Default)]
struct Horse {
    legs: Legs,
    tally: Tally,
}

#[entity]
impl Horse {
    fn post_physics(&mut self) {
        if self.legs.advance() > 1 {
            self.legs.gait = Gait::Run;
        }
        self.tally.0 += stride(self.legs.gait) + tnx_renamed::stride(self.legs.gait);
    }
}

#[construct]
#[derive(Default)]
struct Race {
    referee: Owned<Referee>,
    favourite: View<Walker>,
}

#[test]
fn hooks_helpers_and_constructs_of_another_crate_run_at_every_width() -> engine::Result<()> {
    for simd in Simd::supported() {
        let mut world = World::builder().simd(simd).build()?;
        let (walker, horse) = (
            world.spawn(Walker::default())?,
            world.spawn(Horse::default())?,
        );
        let race = world.create(Race {
            favourite: walker.into(),
            ..Race::default()
        })?;
        (0..4).for_each(|_| world.step());

        assert_eq!(world.get(walker).unwrap().legs.paces(), 4);
        let horse = world.get(horse).unwrap();
        assert_eq!((horse.legs.paces(), horse.tally.0), (8, 20));
        let entries = world.call(race, |race, _| std::mem::take(&mut race.referee.entries))?;
        assert_eq!(entries, [Entry("2 paces".into())]);
    }
    Ok(())
}

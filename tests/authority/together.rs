//! Many changes to one value or item, in one tick or before a commit.

use tnx::prelude::*;

use crate::game::*;

#[construct]
#[derive(Default)]
struct Market {
    coins: SyncVar<u32>,
    wares: SyncList<u32>,
    /// How many coins to count on each tick.
    schedule: Vec<u32>,
    sold: u32,
}

#[construct]
impl Market {
    fn pre_physics(&mut self, ctx: &mut Context) {
        for _ in 0..*self.schedule.get(ctx.tick() as usize).unwrap_or(&0) {
            self.coins.update(|coins| *coins += 1);
        }
        for _buyer in 0..2 {
            if let Some(at) = self.wares.iter().position(|ware| *ware == 7) {
                self.sold += u32::from(self.wares.remove(at).is_ok());
            }
        }
    }
}

fn market(world: &World) -> &Market {
    world.constructs::<Market>().next().unwrap().1
}

#[test]
fn every_coin_counts_and_each_ware_sells_once_however_often_the_authority_captures_or_replays() {
    for seed in 0..24 {
        let mut rng = Rng::new(seed);
        let mut world = standalone();
        let schedule: Vec<u32> = (0..40).map(|_| rng.range(0, 4)).collect();
        let mut coins: u32 = schedule.iter().sum();
        let wares = [7, 1, 7].into_iter().collect();
        let id = world
            .create(Market {
                schedule,
                wares,
                ..Market::default()
            })
            .unwrap();
        world
            .authority()
            .unwrap()
            .capture_every([1, 3, 16][seed as usize % 3]);
        for tick in 0..80 {
            world.step();
            if tick < 40 && rng.chance(fx!(0.3)) {
                let add = |it: &mut Market| it.coins.update(|coins| *coins += 100);
                world.authority().unwrap().call(id, add).unwrap();
                coins += 100;
            }
            if tick > 8 && rng.chance(fx!(0.3)) {
                world
                    .correct_inputs([(tick - 5, 0, pad(rng.range(0, 4)))])
                    .unwrap();
            }
        }
        let market = market(&world);
        assert_eq!((*market.coins, market.sold), (coins, 2), "seed {seed}");
        assert_eq!(market.wares[..], [1]);
    }
}

#[test]
fn a_save_keeps_what_is_committed_and_what_is_on_its_way() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.save");
    for waited in 0..3 {
        let mut world = standalone();
        edit(&mut world, |board| {
            board.score.update(|score| *score = 30);
            board.chat.motto.update(|motto| motto.push_str("ahoy"));
            (0..3).for_each(|rank| board.ranks.push(rank));
        });
        world.authority().unwrap().spawn(chest(5)).unwrap();
        steps(&mut world, waited);
        world.save(&path).unwrap();

        let mut loaded = empty_world(tnx::netcode::Role::Standalone);
        loaded.load(&path).unwrap();
        assert_eq!(*board(&loaded).score, *board(&world).score);
        edit(&mut loaded, |board| board.score.update(|score| *score += 1));
        steps(&mut loaded, 3);
        let board = board(&loaded);
        assert_eq!((*board.score, board.chat.motto.as_str()), (31, "ahoy"));
        assert_eq!(
            (&board.ranks[..], loaded.count::<Chest>()),
            (&[0, 1, 2][..], 1)
        );
    }
}

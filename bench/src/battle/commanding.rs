//! What a commander waits for: a selection, a pick, and the first step after an order.

use serde_json::{Value, json};
use tnx::net::simulator::Simulator;
use tnx::prelude::*;
use tnx::{Reach, TICK_PERIOD};
use tnx_render::{CameraView, Models};

use super::game::orders::March;
use super::game::soldiers::Soldier;
use super::{SOLDIERS, soak};
use crate::measure::{rounded, seconds, take_turns};

/// An order that its player has yet to see obeyed.
struct Click {
    machine: usize,
    order: March,
    turns: u32,
    /// Its soldiers' velocities, from the tick on which their field has appeared.
    before: Option<Vec<Option<Vec3>>>,
}

#[derive(Default)]
pub struct Latencies {
    waiting: Vec<Click>,
    milliseconds: Vec<f64>,
    soldiers: usize,
}

impl Click {
    /// Whether a soldier has turned to follow it, on the machine that it came from.
    fn is_obeyed(&mut self, game: &Simulator) -> bool {
        let world = &game.machines[self.machine].world;
        let field = world
            .flow_fields()
            .filter(|(_, goal)| *goal == self.order.goal)
            .last();
        let is_ready = |field: &_| world.way(*field, self.order.goal).reach == Reach::Reachable;
        let Some(field) = field.map(|it| it.0).filter(is_ready) else {
            return false;
        };
        let fighters = self
            .order
            .soldiers
            .iter()
            .map(|soldier| Some(world.get(soldier)?.fighter));
        let now =
            Vec::from_iter(fighters.map(|it| Some(it.filter(|it| it.field == field)?.velocity)));
        let before = self.before.get_or_insert_with(|| now.clone());
        before
            .iter()
            .zip(now)
            .any(|(before, now)| before.zip(now).is_some_and(|(a, b)| a != b))
    }
}

impl Latencies {
    /// After each turn, with the orders that players gave in it.
    pub fn observe(&mut self, game: &Simulator, clicks: impl Iterator<Item = (u32, March)>) {
        for (player, order) in clicks {
            let machine = (game.machines.iter())
                .position(|it| it.client.players() == [player])
                .unwrap();
            self.waiting.push(Click {
                machine,
                order,
                turns: 0,
                before: None,
            });
        }
        self.waiting.iter_mut().for_each(|click| click.turns += 1);
        for click in self.waiting.extract_if(.., |click| click.is_obeyed(game)) {
            self.milliseconds
                .push((TICK_PERIOD * click.turns).as_secs_f64() * 1e3);
            self.soldiers += click.order.soldiers.len();
        }
        assert!(
            self.waiting.iter().all(|click| click.turns < 1024),
            "an order was lost"
        );
    }

    pub fn figures(&self) -> [(&'static str, Value); 4] {
        let all = &self.milliseconds;
        [
            ("orders", json!(all.len())),
            (
                "soldiers_per_order",
                json!(self.soldiers / all.len().max(1)),
            ),
            (
                "order_latency_ms",
                json!(rounded(all.iter().sum::<f64>() / all.len() as f64)),
            ),
            (
                "order_latency_worst_ms",
                json!(rounded(all.iter().copied().fold(0.0, f64::max))),
            ),
        ]
    }
}

/// The time to select a whole army, and to pick one soldier by its triangles.
pub fn pointer_figures() -> [(&'static str, Value); 2] {
    let mut world = soak::world(SOLDIERS, 1);
    world.step();
    let camera = Camera::orbit(
        Vec3::ZERO,
        fx!(500),
        Angle::ZERO,
        Angle::from_degrees(fx!(60)),
    );
    let view = CameraView::split(&[], &camera, [1920, 1080])[0];
    let models = Models::default();
    let (soldier, own) = world.iter::<Soldier>().nth(20_000).unwrap();
    let pixel = view.project(own.transform.position).unwrap();
    let pick = || view.pick(&world, &models, pixel).map(|it| it.entity);
    // The terrain's triangles count too, once they have loaded.
    while view
        .pick(&world, &models, view.project(Vec3::Z * 200).unwrap())
        .is_none()
    {
        std::thread::yield_now();
    }
    let select = || {
        view.select(&world, [[0.0; 2], [1919.0, 1079.0]], |it: &Soldier| {
            it.team.0 == 0
        })
    };
    assert_eq!(
        (select().len(), pick()),
        (SOLDIERS as usize, Some(soldier.into()))
    );
    let [select, pick] = take_turns(
        15,
        [&mut || seconds(|| drop(select())), &mut || {
            seconds(|| _ = pick())
        }],
    );
    [
        ("select_ms", json!(rounded(select * 1e3))),
        ("pick_ms", json!(rounded(pick * 1e3))),
    ]
}

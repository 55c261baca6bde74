//! What is written over the game.

use crate::game::herald::Herald;
use crate::game::heroes::{self, HEALTH};
use crate::game::soldiers::{Plans, Tally};
use crate::game::standing::{Phase, Standing};
use crate::game::{COLORS, SIDES};
use tnx::prelude::*;

pub fn hud(ui: &mut Ui) {
    let world = ui.world();
    let standing = Standing::of(world);
    let tally = world.total::<Tally>();
    let herald = Herald::of(world);
    ui.hud(Anchor::Top, |ui| {
        match (standing.phase, world.countdown(), standing.winner) {
            (_, Some(ticks), _) => {
                ui.heading(format!("Battle in {}", ticks.div_ceil(tnx::TICK_RATE)))
            }
            (Phase::Lobby, ..) => ui.heading("The armies are waiting"),
            (Phase::Battle, ..) => ui.label(format!("{} are fighting", tally.fighting)),
            (Phase::Over, _, Some(side)) => ui.heading(format!("{} wins", SIDES[side as usize])),
            (Phase::Over, _, None) => ui.heading("Truce"),
        }
    });
    ui.panel(Anchor::TopLeft, |ui| {
        for (side, living) in tally.living.into_iter().enumerate() {
            let wins = herald.map_or(0, |herald| herald.wins[side]);
            ui.label(format!("{}: {living} soldiers, {wins} wins", SIDES[side]));
            ui.bar(
                living as f32 / world.shared::<Plans>().soldiers as f32,
                COLORS[side],
            );
        }
        if standing.phase == Phase::Lobby {
            lobby(ui);
        }
    });
    ui.hud(Anchor::BottomLeft, |ui| {
        herald
            .iter()
            .flat_map(|herald| herald.feed.iter())
            .for_each(|news| ui.label(news));
        let keys = "Drag selects   Right click orders   WASD walks   Space strikes   Wheel zooms   Escape: menu";
        ui.label(Text::new(keys).size(14.0));
    });
    for soul in world.souls() {
        if let Some((handle, hero)) = heroes::of(world, soul.player()) {
            let above = world
                .drawn_transform(handle)
                .unwrap_or(hero.transform)
                .position
                + Vec3::Y * 3;
            ui.label_at(above, soul.name());
            ui.bar_at(
                above,
                hero.champion.health as f32 / HEALTH as f32,
                hero.look.color,
            );
        }
    }
}

fn lobby(ui: &mut Ui) {
    let world = ui.world();
    for soul in world.souls() {
        let state = if soul.is_ready() {
            "ready"
        } else {
            "not ready"
        };
        let side = soul.team().unwrap_or(0) as usize;
        ui.label(format!("{} ({}): {state}", soul.name(), SIDES[side]));
    }
    if let Some(own) = world.local_souls().find(|soul| !soul.is_ready()) {
        if ui.button("Change sides") {
            ui.request(own.player(), Request::Team(1 - own.team().unwrap_or(0)));
        }
        if ui.button("Ready (Enter)") {
            ui.request(own.player(), Request::Ready(true));
        }
    }
}

//! The HUD of a battle.

use super::{GREY, hint, seconds, team_color};
use crate::game::battle::standing;
use crate::game::fighters::Fighter;
use crate::game::{TEAM_COLORS, TEAM_NAMES};
use tnx::prelude::*;

pub fn show(ui: &mut Ui) {
    let world = ui.world();
    let now = standing(ui.world());
    for (team, anchor) in [Anchor::TopLeft, Anchor::TopRight].into_iter().enumerate() {
        let score = Text::new(format!("{} {}", TEAM_NAMES[team], now.kills[team]));
        ui.hud(anchor, |ui| ui.heading(score.color(TEAM_COLORS[team])));
    }
    ui.hud(Anchor::Top, |ui| {
        ui.heading(format!("0:{:02}", seconds(now.clock.remaining())));
        if let Some(net) = ui.net().filter(|net| !net.ping.is_zero()) {
            let ping = Text::new(format!("{} ms", net.ping.as_millis()));
            ui.label(ping.size(14.0).color(GREY));
        }
    });

    for soul in world.souls() {
        if let Some(fighter) = (soul.body()).and_then(|body| world.get(body.typed::<Fighter>()?)) {
            let above = fighter.transform.position + Vec3::Y * fx!(2.2);
            let health = fighter.vitals.health as f32 / Fighter::HEALTH as f32;
            ui.label_at(above, soul.name());
            ui.bar_at(above, health, team_color(soul));
        }
    }

    // The Director shows one camera for all, or one for each in this order.
    let is_split = world.cameras().len() > 1;
    for (seat, soul) in world.local_souls().enumerate() {
        ui.in_view(seat, |ui| {
            if is_split {
                let name = Text::new(soul.name()).size(24.0).color(team_color(soul));
                ui.hud(Anchor::BottomRight, |ui| ui.label(name));
            }
            if soul.is_dead() && (is_split || world.local_souls().count() == 1) {
                ui.hud(Anchor::Center, |ui| ui.heading("Destroyed"));
            }
        });
    }
    if !is_split {
        hint(ui, "WASD move   Space fires   Esc menu   F1 inspector");
    }
}

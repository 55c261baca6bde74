//! What is written over the game.

use crate::game::Controls;
use crate::game::ghouls::Ghoul;
use crate::game::heroes::{self, COLORS, HEALTH};
use crate::game::siege::{Phase, Standing};
use tnx::prelude::*;

fn seconds(ticks: u32) -> u32 {
    ticks.div_ceil(tnx::TICK_RATE)
}

pub fn hud(ui: &mut Ui) {
    let world = ui.world();
    let standing = Standing::of(ui.world());
    let wave = standing.wave;
    let left = seconds(standing.clock.remaining());
    ui.hud(Anchor::Top, |ui| {
        ui.heading(match (standing.phase, world.countdown()) {
            (_, Some(ticks)) => format!("They come in {}", seconds(ticks)),
            (Phase::Lobby, _) => "The horde is waiting".to_owned(),
            (Phase::Wave, _) => format!("Wave {wave}: hold for {left} s"),
            (Phase::Lull, _) => format!("Wave {} in {left} s", wave + 1),
            (Phase::Defeat, _) => format!("Overrun in wave {wave}"),
        });
    });
    ui.hud(Anchor::TopRight, |ui| {
        ui.heading(format!("{} ghouls", world.count::<Ghoul>()));
        if let Some(net) = ui.net() {
            ui.label(format!("{} ms", net.ping.as_millis()));
        }
    });
    ui.panel(Anchor::TopLeft, |ui| roster(ui, standing));
    ui.hud(Anchor::Bottom, |ui| {
        let keys = "WASD moves   Mouse aims and fires   Space jumps   Escape: menu";
        ui.label(Text::new(keys).size(14.0));
    });
    for player in world.souls().iter().map(Soul::player) {
        if let Some((handle, hero)) = heroes::of(world, player) {
            let place = world.drawn_transform(handle).unwrap_or(hero.transform);
            let health = hero.vitals.health as f32 / HEALTH as f32;
            ui.bar_at(place.position + Vec3::Y * 2, health, hero.look.color);
        }
    }
}

fn roster(ui: &mut Ui, standing: Standing) {
    let world = ui.world();
    let is_lobby = standing.phase == Phase::Lobby;
    if !is_lobby {
        ui.heading(format!("{} lives", standing.lives));
    }
    for soul in world.souls() {
        let player = soul.player() as usize;
        let state = match soul.respawns_in() {
            Some(ticks) => format!("back in {} s", seconds(ticks)),
            None if !is_lobby => format!("{} kills", standing.kills[player]),
            None if soul.is_ready() => "ready".to_owned(),
            None => "not ready".to_owned(),
        };
        let line = Text::new(format!("{}: {state}", soul.name()));
        ui.label(line.color(Color::hex(COLORS[player])));
    }
    if let Some(own) = world.local_souls().find(|soul| !soul.is_ready())
        && is_lobby
        && ui.button("Ready (Enter)")
    {
        ui.tap(own.player(), |controls: &mut Controls| &mut controls.ready);
    }
}

//! One screen for each state of the game, and the pause menu over them.

use super::{GREY, hint, hud, seconds, team_color};
use crate::game::battle::{Battle, Results, standing};
use crate::game::lobby::{Lobby, Token};
use crate::game::menus::{ADD_BOT, CONFIRM, Pause, QUIT};
use crate::game::tournament::Tournament;
use crate::game::{TEAM_COLORS, TEAM_NAMES};
use tnx::GameMenu;
use tnx::prelude::*;

const READY: Color = Color::hex(0x70e890);

pub fn show(ui: &mut Ui, menu: &mut GameMenu) {
    let world = ui.world();
    if menu.page(ui) {
        return;
    }
    if world.overlay::<Pause>().is_some() {
        pause(ui, menu);
    } else if let Some(progress) = world.travel_progress() {
        ui.menu("Loading", |ui| ui.bar(progress, READY));
    } else if world.is_in::<Lobby>() {
        lobby(ui);
    } else if world.is_in::<Battle>() {
        hud::show(ui);
    } else if world.is_in::<Results>() {
        results(ui);
    } else {
        title(ui, menu);
    }
    if let Some(error) = world.travel_error() {
        ui.panel(Anchor::TopLeft, |ui| ui.label(error));
    }
}

/// The mouse is that of the first person on this machine.
fn request(ui: &mut Ui, request: Request) {
    if let Some(soul) = ui.world().local_souls().next() {
        ui.request(soul.player(), request);
    }
}

fn title(ui: &mut Ui, menu: &mut GameMenu) {
    ui.menu(Text::new("ARENA").size(64.0), |ui| {
        ui.label(
            Text::new("Two teams, up to eight players, five kills to win")
                .size(15.0)
                .color(GREY),
        );
        if ui.button("Play") {
            request(ui, Request::Choose(CONFIRM));
        }
        menu.buttons(ui);
        if ui.button("Quit") {
            ui.quit();
        }
    });
    hint(ui, "Enter plays   A gamepad's button joins");
}

fn lobby(ui: &mut Ui) {
    let world = ui.world();
    ui.hud(Anchor::Top, |ui| match world.countdown() {
        Some(left) => ui.heading(format!("Starting in {}", seconds(left))),
        None => ui.heading("Lobby"),
    });
    for (player, (_, token)) in (0..).zip(world.iter::<Token>()) {
        if let Some(soul) = world.soul(player) {
            ui.label_at(token.transform.position + Vec3::Y * 2, soul.name());
        }
    }
    ui.panel(Anchor::BottomRight, |ui| {
        for soul in world.souls() {
            ui.row(2, |ui| {
                ui.label(Text::new(soul.name()).color(team_color(soul)));
                ui.label(status(soul));
            });
        }
        if let Some(own) = world.local_souls().next() {
            ui.separator();
            choices(ui, own);
        }
    });
    hint(ui, "Enter ready   T team   B add a bot   V watch");
}

fn status(soul: &Soul) -> Text {
    if soul.is_away() {
        Text::new("away").color(GREY)
    } else if soul.is_spectator() {
        Text::new("watching").color(GREY)
    } else if soul.is_ready() {
        Text::new("ready").color(READY)
    } else {
        Text::new("not ready").color(GREY)
    }
}

fn choices(ui: &mut Ui, own: &Soul) {
    let other_team = u32::from(own.team() == Some(0));
    let choices = [
        (
            if own.is_ready() { "Wait" } else { "Ready" },
            Request::Ready(!own.is_ready()),
        ),
        ("Swap team", Request::Team(other_team)),
        ("Add a bot", Request::Choose(ADD_BOT)),
        (
            if own.is_spectator() { "Play" } else { "Watch" },
            Request::Spectate(!own.is_spectator()),
        ),
    ];
    for pair in choices.chunks(2) {
        ui.row(2, |ui| {
            for (text, wish) in pair {
                if ui.button(text) {
                    request(ui, wish.clone());
                }
            }
        });
    }
}

fn results(ui: &mut Ui) {
    let standing = standing(ui.world());
    let record = Tournament::record(ui.world());
    let title = standing.leader().map_or(Text::new("A draw"), |team| {
        Text::new(format!("{} wins", TEAM_NAMES[team])).color(TEAM_COLORS[team])
    });
    ui.menu(title, |ui| {
        for team in 0..2 {
            ui.row(3, |ui| {
                ui.label(Text::new(TEAM_NAMES[team]).color(TEAM_COLORS[team]));
                ui.label(format!("Kills: {}", standing.kills[team]));
                ui.label(format!("Rounds: {}", record.wins[team]));
            });
        }
        if ui.button("Next round") {
            request(ui, Request::Choose(CONFIRM));
        }
    });
}

fn pause(ui: &mut Ui, menu: &mut GameMenu) {
    // Online the game goes on behind it.
    let title = if ui.net().is_some() { "Menu" } else { "Paused" };
    ui.menu(title, |ui| {
        if ui.button("Resume") {
            ui.close_overlay::<Pause>();
        }
        menu.buttons(ui);
        if ui.button("Leave the game") {
            match ui.net() {
                Some(_) => ui.session().leave(),
                None => request(ui, Request::Choose(QUIT)),
            }
            ui.close_overlay::<Pause>();
        }
    });
}

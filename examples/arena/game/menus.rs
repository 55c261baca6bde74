//! The first screen, the pause menu, and a line of text for each screen.

use super::battle::{Battle, Results, standing};
use super::lobby::Lobby;
use super::tournament::Tournament;
use super::{Controls, TEAM_NAMES, pressing};
use tnx::prelude::*;

/// What a menu's items mean, as the numbers of a `Request::Choose`.
pub const CONFIRM: u32 = 0;
pub const QUIT: u32 = 1;
pub const ADD_BOT: u32 = 2;

#[construct]
pub struct Menu;

impl FlowState for Menu {
    const REQUIRES: Requirements = Requirements::NOTHING;
}

#[construct]
impl Menu {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        if anyone_confirms(ctx) {
            ctx.travel(Travel::to::<Lobby>())?;
        }
        Ok(())
    }
}

/// By their button, or by a menu's item.
pub fn anyone_confirms(ctx: &Context) -> bool {
    !pressing(ctx, |controls| controls.confirm).is_empty()
        || ctx
            .souls()
            .iter()
            .any(|soul| soul.choice() == Some(CONFIRM))
}

/// What a player can do in the lobby and in a battle alike: watch, or quit. The game ends when the
/// last person quits.
pub fn watch_or_quit(ctx: &mut Context) -> tnx::Result<()> {
    for player in pressing(ctx, |controls| controls.watch) {
        let watches = ctx.soul(player).is_some_and(Soul::is_spectator);
        ctx.set_spectating(player, !watches)?;
    }
    let people = || {
        ctx.souls()
            .iter()
            .filter(|soul| !soul.is_bot() && !soul.is_away())
    };
    let (quitters, stayers): (Vec<_>, Vec<_>) =
        people().partition(|soul| soul.choice() == Some(QUIT));
    let quitters: Vec<u32> = quitters.into_iter().map(Soul::player).collect();
    if !quitters.is_empty() && stayers.is_empty() {
        return ctx.travel(Travel::to::<Menu>().end_constructs().new_session());
    }
    for player in quitters {
        ctx.kick(player)?;
    }
    Ok(())
}

/// Only this machine sees an overlay. With no peers it stops the ticks.
#[derive(Default)]
pub struct Pause;

impl Overlay for Pause {
    type Input = Controls;

    fn opens(ctx: &Context, controls: &Controls) -> bool {
        controls.pause.pressed() && !ctx.is_in::<Menu>()
    }

    fn update(&mut self, ctx: &mut Context, player: u32, controls: &Controls) -> tnx::Result<bool> {
        if controls.quit.pressed() {
            ctx.request(player, Request::Choose(QUIT))?;
        }
        Ok(!controls.pause.pressed() && !controls.quit.pressed())
    }
}

/// What is going on, and which keys go on from here.
pub fn headline(ctx: &Context) -> String {
    let seconds = |ticks: u32| ticks.div_ceil(tnx::TICK_RATE);
    let [red, blue] = standing(ctx).kills;
    if ctx.overlay::<Pause>().is_some() {
        "paused. Escape resumes, Q leaves".to_owned()
    } else if let Some(progress) = ctx.travel_progress() {
        format!("loading, {:.0}%", progress * 100.0)
    } else if let Some(error) = ctx.travel_error() {
        error.to_owned()
    } else if let Some(left) = ctx.countdown() {
        format!("starting in {}", seconds(left))
    } else if ctx.is_in::<Lobby>() {
        let playing = || ctx.souls().iter().filter(|soul| soul.is_playing());
        let ready = playing().filter(|soul| soul.is_ready()).count();
        let all = playing().count();
        format!("{ready} of {all} ready. Enter: ready, T: team, B: add a bot, V: watch")
    } else if ctx.is_in::<Battle>() {
        let left = seconds(standing(ctx).clock.remaining());
        format!("Red {red}, Blue {blue}, {left} s left")
    } else if ctx.is_in::<Results>() {
        let winner = standing(ctx)
            .leader()
            .map_or("Nobody", |team| TEAM_NAMES[team]);
        let [won, lost] = Tournament::record(ctx).wins;
        format!("{winner} wins, {red} to {blue}. Rounds: {won} to {lost}. Enter goes on")
    } else {
        "press Enter".to_owned()
    }
}

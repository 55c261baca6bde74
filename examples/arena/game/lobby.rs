//! The lobby: players pick sides and get ready. A token stands for each.

use super::battle::Battle;
use super::menus::{ADD_BOT, watch_or_quit};
use super::tournament::Tournament;
use super::{MAX_PLAYERS, TEAM_COLORS, pressing};
use tnx::prelude::*;

/// A state is a construct, and may be the game mode too.
#[construct]
pub struct Lobby;

impl FlowState for Lobby {
    const REQUIRES: Requirements = Requirements::WORLD.level("lobby").session();

    fn travel_failed(&mut self, ctx: &mut Context, _: &str) -> tnx::Result<()> {
        ctx.reopen_lobby()
    }
}

impl GameMode for Lobby {}

impl WithTeamAssignment for Lobby {}

impl WithLobby for Lobby {
    const COUNTDOWN: u32 = 2 * tnx::TICK_RATE;

    fn countdown_finished(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        find_opponent(ctx)?;
        ctx.travel(Travel::to::<Battle>())
    }
}

#[construct]
impl Lobby {
    fn post_initialize(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        if ctx.find::<Tournament>().is_none() {
            ctx.create(Tournament::default())?;
        }
        Ok(())
    }

    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for player in pressing(ctx, |controls| controls.confirm) {
            let is_ready = ctx.soul(player).is_some_and(Soul::is_ready);
            ctx.set_ready(player, !is_ready)?;
        }
        for player in pressing(ctx, |controls| controls.change_team) {
            let team = ctx.soul(player).and_then(Soul::team);
            ctx.ask_for_team(player, u32::from(team == Some(0)))?;
        }
        let chosen = ctx
            .souls()
            .iter()
            .any(|soul| soul.choice() == Some(ADD_BOT));
        if chosen || !pressing(ctx, |controls| controls.add_bot).is_empty() {
            add_bot(ctx)?;
        }
        watch_or_quit(ctx)
    }

    /// Tokens are local, so they are moved here, outside the simulation.
    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let tokens: Vec<_> = ctx.iter::<Token>().map(|(handle, _)| handle).collect();
        for (player, token) in (0..).zip(tokens) {
            let soul = ctx.soul(player);
            let team = soul.and_then(Soul::team).map(|team| team as usize % 2);
            let is_there = soul.is_some();
            let is_ready = soul.is_some_and(Soul::is_ready);
            ctx.update(token, |token| {
                token.look.scale = Vec3::splat(if is_there { fx!(1.4) } else { fx!(0) });
                token.look.color = team.map_or(Color::hex(0x707888), |team| TEAM_COLORS[team]);
                token.transform.position.y = if is_ready { fx!(2.4) } else { fx!(1.12) };
                token.transform.position.z = team.map_or(fx!(0), |team| [fx!(-4), fx!(4)][team]);
            })?;
        }
        Ok(())
    }
}

/// Gives someone who would play alone a bot to fight.
pub fn find_opponent(ctx: &mut Context) -> tnx::Result<()> {
    let playing: Vec<_> = (ctx.souls().iter().filter(|soul| soul.is_playing())).collect();
    match playing[..] {
        [only] if !only.is_bot() => add_bot(ctx),
        _ => Ok(()),
    }
}

fn add_bot(ctx: &mut Context) -> tnx::Result<()> {
    if ctx.souls().len() < MAX_PLAYERS as usize {
        ctx.add_bot("")?;
    }
    Ok(())
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Token {
    pub transform: Transform,
    pub look: Look,
}

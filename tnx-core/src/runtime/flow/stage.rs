//! The game mode's stage of a tick: tells it how the roster differs from what it last heard, and
//! runs its mixins.

use super::Roles;
use super::game_mode::{DEFAULT_GRACE, ModeRole};
use crate::sim::construct::ConstructKey;
use crate::sim::flow::{Life, Lobby, Presence};
use crate::{Context, EntityId};

/// The mode that rules.
#[derive(Clone, Copy)]
struct ActiveMode {
    key: ConstructKey,
    roles: &'static Roles,
    mode: ModeRole,
}

impl Context {
    fn active(&self) -> Option<ActiveMode> {
        let all = Roles::all();
        let states = self.stack().rev().map(|state| state.kind());
        states.chain(0..all.len()).find_map(|kind| {
            let mode = all[kind].mode?;
            Some(ActiveMode {
                key: self.sim.constructs.first(kind)?,
                roles: all[kind],
                mode,
            })
        })
    }

    pub(crate) fn run_game_mode(&mut self) {
        let active = self.active();
        self.introduce(active);
        let grace = active.map_or(DEFAULT_GRACE, |active| active.mode.grace);
        self.sim.flow.roster.advance(grace);
        let Some(active @ ActiveMode { key, roles, mode }) = active else {
            self.see_off(None);
            return self.settle_bodies(None);
        };
        self.with_stream_of(key, |ctx| {
            ctx.see_off(Some(active));
            roles.teams.inspect(|(assign, _)| assign(ctx, key));
            (mode.greet)(ctx, key);
            ctx.settle_bodies(Some(active));
            // Between a death and a respawn, which may have one tick.
            roles.teams.inspect(|(_, even_out)| even_out(ctx, key));
            roles.lobby.inspect(|(count, _)| count(ctx, key));
            roles.respawn.inspect(|count| count(ctx, key));
            // Those hooks may have added a bot, which needs its team before its Body.
            roles.teams.inspect(|(assign, _)| assign(ctx, key));
            let waits = roles.lobby.is_some_and(|(_, warm_up)| !warm_up);
            if !waits || ctx.sim.flow.lobby == Lobby::Closed {
                roles.spawning.inspect(|role| (role.spawn)(ctx, key));
            }
            (mode.think)(ctx, key);
        });
    }

    /// Starts a new mode afresh, or marks those who are late for an old one.
    fn introduce(&mut self, active: Option<ActiveMode>) {
        let name = active
            .map(|ActiveMode { key, roles, .. }| (roles.key, key.slot as u32, key.generation));
        if std::mem::replace(&mut self.sim.flow.mode, name) != name {
            return self.start_afresh();
        }
        let lobby = self.sim.flow.lobby;
        let souls = &mut self.sim.flow.roster.souls;
        let has_begun = active.is_some_and(|active| match active.roles.lobby {
            Some(_) => lobby == Lobby::Closed,
            None => (souls.iter()).any(|soul| soul.known_away.is_some() && !soul.is_bot()),
        });
        if has_begun {
            (souls.iter_mut()).for_each(|soul| soul.late |= soul.known_away.is_none());
        }
    }

    fn start_afresh(&mut self) {
        self.sim.flow.lobby = Lobby::Open;
        // A Body that went with the last mode is no death under this one.
        self.each_player(Self::forget_lost_bodies);
        for soul in self.sim.flow.roster.everyone() {
            (soul.known_away, soul.late, soul.ready) = (None, false, false);
            if let Presence::Bot { now, .. } = &mut soul.presence {
                now.clear();
            }
            if soul.body().is_none() {
                soul.life = Life::default();
            }
        }
    }

    fn forget_lost_bodies(&mut self, player: u32) {
        let living = |body: Option<EntityId>| body.filter(|body| self.contains(*body));
        let bodies = (self.soul(player)).map(|soul| (living(soul.own), living(soul.possessed)));
        if let (Some(bodies), Some(soul)) = (bodies, self.sim.flow.roster.get_mut(player)) {
            (soul.own, soul.possessed) = bodies;
        }
    }

    /// Has the game mode remove every Body that it made, for a session that ends in a kept world.
    pub(crate) fn remove_bodies(&mut self) {
        let owned = self.sim.flow.roster.everyone().map(|soul| soul.own);
        let owned: Vec<_> = owned.collect();
        let active = self.active();
        self.sim.flow.roster.forget_bodies();
        (owned.into_iter()).for_each(|body| self.remove_body(active, body));
    }

    fn see_off(&mut self, active: Option<ActiveMode>) {
        for soul in std::mem::take(&mut self.sim.flow.roster.departed) {
            if let Some(active) = active.filter(|_| soul.known_away.is_some()) {
                (active.mode.left)(self, active.key, &soul);
            }
            self.remove_body(active, soul.own);
        }
    }

    /// Notices deaths, and takes the Bodies of those who no longer play.
    fn settle_bodies(&mut self, active: Option<ActiveMode>) {
        self.each_player(|ctx, player| {
            ctx.forget_lost_bodies(player);
            let Some(soul) = ctx.sim.flow.roster.get_mut(player) else {
                return;
            };
            if soul.life != Life::Alive {
                return;
            }
            if soul.body().is_none() {
                soul.life = Life::Dead;
                active.inspect(|active| (active.mode.died)(ctx, active.key, player));
            } else if !soul.is_playing() {
                (soul.life, soul.possessed) = (Life::default(), None);
                let own = soul.own.take();
                ctx.remove_body(active, own);
            }
        });
    }

    fn remove_body(&mut self, active: Option<ActiveMode>, body: Option<EntityId>) {
        // A hook may have handed a leaver's Body to another.
        let Some(body) = body.filter(|body| self.contains(*body) && self.soul_of(*body).is_none())
        else {
            return;
        };
        match active.and_then(|active| Some((active.key, active.roles.spawning?))) {
            Some((key, role)) => (role.despawn)(self, key, body),
            None => {
                let despawned = self.despawn(body);
                self.or_fault(despawned);
            }
        }
    }
}

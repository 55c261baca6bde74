//! The player. The ship is an entity like any other, and a construct flies it.

use super::field::{Bullet, Drift, forward, wrap};
use super::sparks::Blast;
use tnx::prelude::*;

/// All that the simulation knows of keys and gamepads. A minus sign reverses a control.
#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(-Left, Right, -A, D, LeftStickX, -PadLeft, PadRight)]
    pub turn: Axis,
    #[bind(Up, W, RightTrigger, PadEast)]
    pub thrust: Button,
    #[bind(Space, PadSouth)]
    pub fire: Button,
    #[bind(Enter, PadStart)]
    pub restart: Button,
}

/// The gun has fired.
#[event]
pub struct Shot {
    pub position: Vec3,
}

/// How far the ship turns in one tick: 256° a second.
const TURN: Angle = Angle::from_degrees(fx!(0.5));
/// Metres a second gained in one tick of thrust.
const THRUST: Fixed32 = fx!(0.05);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Helm {
    pub heading: Angle,
    /// Rocks pass through the ship while this runs.
    pub shield: Timer,
}

#[entity]
#[derive(Default)]
pub struct Ship {
    pub transform: Transform,
    pub look: Look,
    pub hitbox: Hitbox,
    pub drift: Drift,
    pub helm: Helm,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self, tick: &Tick) {
        const HULL: Color = Color::hex(0xf4f8ff);
        const SHIELDED: Color = Color::hex(0x30ffb0);
        self.drift.velocity = self.drift.velocity.damp(fx!(0.9), tick.dt());
        self.transform.position = wrap(self.transform.position + self.drift.velocity * tick.dt());
        self.transform.rotation = Quat::from_rotation_y(self.helm.heading);
        self.helm.shield.advance(tick.dt());
        let blink = self.helm.shield.is_running() && tick.number() % 128 < 64;
        self.look.color = if blink { SHIELDED } else { HULL };
    }
}

/// A wing. The scene attaches it to the ship, which then carries it along.
#[entity]
#[derive(Default)]
pub struct Wing {
    pub transform: Transform,
    pub look: Look,
}

/// A construct is one thinking object, written as ordinary scalar code.
#[construct]
#[derive(Default)]
pub struct Pilot {
    /// A view is the construct's own entity. The scene binds it, and a save keeps the binding.
    ship: View<Ship>,
    /// An owned part is a construct inside this one.
    gun: Owned<Gun>,
}

#[construct]
impl Pilot {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let flags = ctx.flags(self.ship).unwrap_or(Flags::NONE);
        if !flags.contains(Flags::ACTIVE) {
            return Ok(());
        }
        let controls = ctx.input::<Controls>(0);
        let ship = ctx.update(self.ship, |ship| {
            ship.helm.heading -= TURN * controls.turn.value();
            if controls.thrust.held() {
                ship.drift.velocity += forward(ship.helm.heading) * THRUST;
            }
            *ship
        })?;
        if controls.thrust.held() && ctx.tick().is_multiple_of(8) {
            ctx.emit(Blast {
                position: ship.transform.position - forward(ship.helm.heading) * fx!(1.4),
                color: Color::hex(0x40a8ff),
                sparks: 2,
            });
        }
        if controls.fire.held() {
            self.gun.fire(ctx, ship.helm.heading)?;
        }
        Ok(())
    }
}

impl Pilot {
    /// Puts the ship at rest in the middle, shielded for a while.
    pub fn launch(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        ctx.teleport(self.ship, Vec3::ZERO)?;
        ctx.update(self.ship, |ship| {
            ship.drift.velocity = Vec3::ZERO;
            ship.helm.shield = Timer::once_seconds(fx!(2));
        })?;
        self.set_flying(ctx, true)
    }

    /// An entity that is not Active is neither swept, drawn nor hit.
    pub fn set_flying(&mut self, ctx: &mut Context, flying: bool) -> tnx::Result<()> {
        for part in ctx.children(self.ship).collect::<Vec<_>>() {
            ctx.set_flags(part, Flags::ACTIVE, flying)?;
        }
        ctx.set_flags(self.ship, Flags::ACTIVE, flying)
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Breech {
    pub reload: Timer,
}

#[entity]
#[derive(Default)]
pub struct Barrel {
    pub transform: Transform,
    pub look: Look,
    pub breech: Breech,
}

#[entity]
impl Barrel {
    fn pre_physics(&mut self, tick: &Tick) {
        self.breech.reload.advance(tick.dt());
    }
}

/// A save keeps only a construct's views, so the gun keeps its timer in its barrel.
#[construct]
#[derive(Default)]
pub struct Gun {
    barrel: View<Barrel>,
}

impl Gun {
    fn fire(&mut self, ctx: &mut Context, heading: Angle) -> tnx::Result<()> {
        let loaded = |barrel: &Barrel| !barrel.breech.reload.is_running();
        if let Some(barrel) = ctx.get(self.barrel).filter(loaded) {
            let position = barrel.transform.position;
            ctx.spawn(Bullet::new(position, heading))?;
            ctx.emit(Shot { position });
            ctx.update(self.barrel, |barrel| {
                barrel.breech.reload = Timer::once_seconds(fx!(0.16));
            })?;
        }
        Ok(())
    }
}

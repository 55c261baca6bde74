//! The calls that decide what a frame shows.

use crate::present::publish::{Lamp, Setting};
use crate::schema::AccessPhase;
use crate::{Camera, Component, Context, EntityId, Error, Flags, Look, Result, Tier, Transform};

impl Context {
    /// Draws this frame through `camera`. Call it in each `scalar_update`: more than one call in a
    /// frame splits the screen, and with none the `App`'s own camera is used.
    ///
    /// # Errors
    ///
    /// In a tick, or if four cameras are shown already.
    pub fn show(&mut self, camera: Camera) -> Result<()> {
        if self.clock.access == AccessPhase::Tick {
            let why = "a camera is not simulation state: show it in `scalar_update`";
            return Err(Error::NotAllowed(why.to_owned()));
        }
        if self.local.cameras.len() == Camera::MAX_SHOWN {
            let advice = "show fewer in one frame";
            return Err(Error::overflow("another camera", Camera::MAX_SHOWN, advice));
        }
        self.local.cameras.push(camera);
        Ok(())
    }

    /// The cameras shown since the latest Scalar Update began, in order. A tick sees none.
    pub fn cameras(&self) -> &[Camera] {
        match self.clock.access {
            AccessPhase::Tick => &[],
            _ => &self.local.cameras,
        }
    }
}

/// The most point lights in a frame. Those beyond it are dark.
const MAX_LAMPS: usize = 4096;

impl Setting {
    pub(crate) fn gather(&mut self, context: &Context) {
        context.cameras().clone_into(&mut self.cameras);
        self.sun = active(context).next().unwrap_or_default().1;
        self.sky = active(context).next().unwrap_or_default().1;
        let lamps = active(context).filter_map(|(entity, light)| {
            let Transform { position, .. } = context.component(entity)?;
            Some(Lamp {
                entity,
                position,
                light,
            })
        });
        self.lamps.clear();
        self.lamps.extend(lamps.take(MAX_LAMPS));
        self.lamps.sort_unstable_by_key(|lamp| lamp.entity);
    }
}

fn active<C: Component>(context: &Context) -> impl Iterator<Item = (EntityId, C)> {
    let is_active = |flags: Flags| flags.contains(Flags::ACTIVE);
    let all = context.query::<C>();
    all.filter(move |(entity, _)| context.flags(*entity).is_some_and(is_active))
}

/// Each living entity of a type that is drawn, active or not.
pub fn drawn_entities(context: &Context) -> impl Iterator<Item = (EntityId, Transform, Look)> {
    context.query::<Look>().filter_map(|(entity, look)| {
        let at = context.entities.locate_any(entity).ok()?;
        let transform = context.component(entity)?;
        (context.entities.store.info(at).tier != Tier::Cold).then_some((entity, transform, look))
    })
}

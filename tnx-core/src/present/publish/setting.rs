//! The cameras and lights of a frame. They travel with it, so that the Encoder can blend them
//! exactly as it blends the entities.

use crate::{
    Camera, Component, Context, EntityId, Flags, Look, PointLight, Sky, Sun, Tier, Transform, Vec3,
};

/// The most point lights in a frame. Those beyond it are dark.
const MAX_LAMPS: usize = 4096;

/// A point light, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The entity that bears it.
    pub entity: EntityId,
    /// That entity's position.
    pub position: Vec3,
    /// The light.
    pub light: PointLight,
}

/// All that is drawn besides the entities.
#[derive(Debug, Default)]
pub struct Setting {
    /// One for each part of the screen, or none for the Encoder's own.
    pub cameras: Vec<Camera>,
    /// The sun.
    pub sun: Sun,
    /// The sky.
    pub sky: Sky,
    /// Sorted by entity.
    pub lamps: Vec<Lamp>,
}

impl Setting {
    /// Becomes a copy of `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.cameras.clone_from(&other.cameras);
        self.lamps.clone_from(&other.lamps);
        (self.sun, self.sky) = (other.sun, other.sky);
    }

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

impl Context {
    /// Each living entity of a type that is drawn, active or not.
    #[doc(hidden)]
    pub fn drawn(&self) -> impl Iterator<Item = (EntityId, Transform, Look)> {
        self.query::<Look>().filter_map(|(entity, look)| {
            let (table, _) = self.locate_any(entity).ok()?;
            let transform = self.component(entity)?;
            (self.store.tables[table].info.tier != Tier::Cold).then_some((entity, transform, look))
        })
    }
}

fn active<C: Component>(context: &Context) -> impl Iterator<Item = (EntityId, C)> {
    let is_active = |flags: Flags| flags.contains(Flags::ACTIVE);
    let all = context.query::<C>();
    all.filter(move |(entity, _)| context.flags(*entity).is_some_and(is_active))
}

//! The shape and the surface of a body.

use smart_default::SmartDefault;
use tnx::{Field, Fixed32, Terrain, Vec3, component, fx};

use crate::RANGE;
use crate::geometry::{Geometry, Registered};
use crate::jolt::{ShapeKind, ShapeSpec, floats};
use crate::limits::{Checked, within};

/// The form of a [`Collider`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum Shape {
    /// A box of `size`.
    #[default]
    Box,
    /// A sphere that is `size.x` across.
    Sphere,
    /// An upright capsule that is `size.x` across, and `size.y` from tip to tip.
    Capsule,
    /// An upright cylinder that is `size.x` across and `size.y` high.
    Cylinder,
    /// The hull, mesh or height field in `geometry`, scaled by `size`.
    Custom,
}

/// Gives an entity with a `Transform` a body. Alone it is static. Temporal, unless
/// `#[entity(tier = Static)]` lowers it.
///
/// Attached to a dynamic body, it is one more shape of that. Attached to anything else, it is a
/// kinematic body that follows.
///
/// The default is a box of 1 m with a friction of 0.5, on layer 0, that collides with everything.
#[component(tier = Temporal, group = Phys, name = "tnx::Collider", __lowers)]
#[derive(SmartDefault)]
pub struct Collider {
    /// Its form.
    pub shape: Shape,
    /// In metres from side to side, like a `Look`'s scale: at least 0.01.
    #[default(Vec3::ONE)]
    pub size: Vec3,
    /// Where its centre is, in the entity's frame.
    pub offset: Vec3,
    /// What a [`Shape::Custom`] is.
    pub geometry: Geometry,
    /// From 0, for ice, to 100. Two surfaces have the geometric mean of theirs.
    #[default(fx!(0.5))]
    pub friction: Fixed32,
    /// How much it bounces, from 0 to 1. Two surfaces have the greater of theirs.
    pub restitution: Fixed32,
    /// The layer that it is on, from 0 to 31.
    pub layer: u8,
    /// A bit for each layer that it collides with. Two bodies collide only if both agree.
    #[default(u32::MAX)]
    pub mask: u32,
    /// A sensor stops nothing, and reports what enters and leaves it.
    pub sensor: bool,
    /// Whether its contacts give [`ContactBegan`](crate::ContactBegan) and
    /// [`ContactEnded`](crate::ContactEnded). A sensor's always do.
    pub events: bool,
}

impl Collider {
    /// A box that is `size` from side to side.
    pub fn cuboid(size: Vec3) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    fn round(shape: Shape, radius: Fixed32, height: Fixed32) -> Self {
        let width = radius + radius;
        Self {
            shape,
            ..Self::cuboid(Vec3::new(width, height, width))
        }
    }

    /// A sphere.
    pub fn sphere(radius: Fixed32) -> Self {
        Self::round(Shape::Sphere, radius, radius + radius)
    }

    /// An upright capsule that is `height` from tip to tip.
    pub fn capsule(radius: Fixed32, height: Fixed32) -> Self {
        Self::round(Shape::Capsule, radius, height)
    }

    /// An upright cylinder.
    pub fn cylinder(radius: Fixed32, height: Fixed32) -> Self {
        Self::round(Shape::Cylinder, radius, height)
    }

    /// A hull, a mesh or a height field, at its own size.
    pub fn of(geometry: Geometry) -> Self {
        Self {
            shape: Shape::Custom,
            geometry,
            ..Self::default()
        }
    }

    /// The ground of a terrain, on an entity at the origin.
    pub fn terrain(terrain: Terrain) -> Self {
        Self::of(Geometry::named(terrain.name()))
    }

    /// What its shape's own coordinates are multiplied by.
    pub(crate) fn scale(&self) -> Vec3 {
        let geometry = self.registered().ok().flatten();
        let spacing = geometry.map_or(Fixed32::ONE, |own| own.spacing);
        Vec3::new(self.size.x * spacing, self.size.y, self.size.z * spacing)
    }

    /// The same, as a sensor.
    #[must_use]
    pub fn into_sensor(mut self) -> Self {
        self.sensor = true;
        self
    }

    /// The same, with events for its contacts.
    #[must_use]
    pub fn with_events(mut self) -> Self {
        self.events = true;
        self
    }

    /// Why it would get no body, if so: as a dynamic one's shape with `is_dynamic`.
    pub fn mistake(&self, is_dynamic: bool) -> Option<String> {
        let usage = is_dynamic
            .then_some("dynamic")
            .or(self.sensor.then_some("a sensor"));
        self.spec(usage).err().or(self.check_surface().err())
    }

    /// Its geometry, if its shape has one.
    pub(crate) fn registered(&self) -> Checked<Option<&'static Registered>> {
        if self.shape != Shape::Custom {
            return Ok(None);
        }
        let missing = || {
            let name = self
                .geometry
                .text()
                .map(|text| format!(" {text:?}"))
                .unwrap_or_default();
            format!(
                "its `geometry`{name} is not registered: give the exact name of a model in the asset folder, or call `Geometry::hull`, `mesh` or `height_field` first"
            )
        };
        self.geometry.find().ok_or_else(missing).map(Some)
    }

    /// Its shape for Jolt. `usage` names a use that a mesh or a height field cannot have.
    pub(crate) fn spec(&self, usage: Option<&str>) -> Checked<ShapeSpec> {
        let geometry = self.registered()?;
        let Vec3 { x, y, z } = self.size;
        let sides = [("size.x", x), ("size.y", y), ("size.z", z)];
        let used = match self.shape {
            Shape::Sphere => 1,
            Shape::Capsule | Shape::Cylinder => 2,
            Shape::Box | Shape::Custom => 3,
        };
        let largest = RANGE / geometry.map_or(Fixed32::ONE, |own| own.reach.max(Fixed32::ONE));
        for (field, side) in &sides[..used] {
            within(field, *side, fx!(0.01)..=largest)?;
        }
        for shift in [self.offset.x, self.offset.y, self.offset.z] {
            within("offset", shift, fx!(-1024)..=fx!(1024))?;
        }
        if self.shape == Shape::Capsule && y < x {
            return Err(format!(
                "a capsule that is {x} m across cannot be only {y} m high"
            ));
        }
        if let Some((geometry, usage)) = geometry.filter(|own| !own.is_solid).zip(usage) {
            let name = &geometry.name;
            return Err(format!(
                "`{name}` has no inside, so it cannot be {usage}: use a hull, `Geometry::decomposed`, or a model's name with `?solid` after it"
            ));
        }
        let geometry = geometry.map(|own| &own.shape);
        let kind = match self.shape {
            Shape::Box | Shape::Custom => ShapeKind::Box,
            Shape::Sphere => ShapeKind::Sphere,
            Shape::Capsule => ShapeKind::Capsule,
            Shape::Cylinder => ShapeKind::Cylinder,
        };
        Ok(ShapeSpec::new(
            kind,
            geometry,
            floats(self.scale()),
            floats(self.offset),
        ))
    }

    /// Whether it can be a shape of a dynamic body that has others.
    pub(crate) fn can_be_part(&self) -> bool {
        !self.sensor && (self.registered()).is_ok_and(|own| own.is_none_or(|own| own.is_solid))
    }

    pub(crate) fn check_surface(&self) -> Checked {
        within("friction", self.friction, fx!(0)..=fx!(100))?;
        within("restitution", self.restitution, fx!(0)..=fx!(1))?;
        within("layer", Fixed32::from_num(self.layer), fx!(0)..=fx!(31))
    }

    /// Whether contacts that were found for one hold for the other.
    pub(crate) fn has_form_of(&self, other: &Self) -> bool {
        let form = |own: &Self| (own.shape, own.size, own.offset, own.geometry, own.sensor);
        form(self) == form(other)
    }
}

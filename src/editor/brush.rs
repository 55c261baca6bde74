//! Paints copies of the selected entity over the ground, one in each square of a grid, and rubs them out.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use smart_default::SmartDefault;
use tnx_core::{EntityId, Rng, Transform, World};
use tnx_editor::glam::{DVec3, Vec3Swizzles};
use tnx_editor::{ItemId, Pose};

use super::desk::Desk;

/// The most squares from the brush's middle to its edge.
pub(super) const MAX_SQUARES: f64 = 64.0;

#[derive(SmartDefault)]
pub(super) struct Brush {
    #[default(3.0)]
    pub radius: f64,
    #[default(1.5)]
    pub spacing: f64,
    /// Whether each copy is turned at random, and shifted within its square.
    #[default(true)]
    pub scatters: bool,
}

/// From a press to its release.
pub(super) struct Stroke {
    source: ItemId,
    /// How far the source's origin is above its lowest point.
    lift: f64,
    erases: bool,
    /// The copies in each square.
    taken: HashMap<[i32; 2], Vec<ItemId>>,
    /// Theirs and the source's, which no copy stands on.
    entities: HashSet<EntityId>,
}

impl Brush {
    fn square(&self, at: DVec3) -> [i32; 2] {
        (at.xz() / self.spacing).floor().as_ivec2().into()
    }

    pub fn begin(&self, desk: &mut Desk, world: &World, erases: bool) -> Option<Stroke> {
        let source = *desk.selection().last()?;
        let [low, _] = desk.extent(world, &[source])?;
        let place = |entity| Some(Pose::floats(world.component::<Transform>(entity)?.position));
        let own = place(desk.editor.entities(source).next()?)?;
        let mut stroke = Stroke {
            source,
            lift: own.y - low.y,
            erases,
            taken: HashMap::from([(self.square(own), Vec::new())]),
            entities: desk.editor.entities(source).collect(),
        };
        for item in desk.editor.painted_with(source) {
            let entity = desk.editor.entities(item).next()?;
            stroke
                .taken
                .entry(self.square(place(entity)?))
                .or_default()
                .push(item);
            stroke.entities.insert(entity);
        }
        Some(stroke)
    }

    pub fn dab(
        &self,
        stroke: &mut Stroke,
        desk: &mut Desk,
        world: &mut World,
        centre: DVec3,
    ) -> tnx_editor::Result {
        let [low, high] = [-self.radius, self.radius].map(|reach| self.square(centre + reach));
        let squares = (low[1]..=high[1]).flat_map(|z| (low[0]..=high[0]).map(move |x| [x, z]));
        let spots = squares.map(|[x, z]| {
            let mut rng = Rng::new(0).fork(x as u32).fork(z as u32);
            let [across, along, turn] = [(); 3].map(|()| match self.scatters {
                true => f64::from(rng.next_u32()) / f64::from(u32::MAX) - 0.5,
                false => 0.0,
            });
            let at = DVec3::new(
                f64::from(x) + 0.5 + across * 0.6,
                0.0,
                f64::from(z) + 0.5 + along * 0.6,
            );
            (
                [x, z],
                (at * self.spacing).with_y(centre.y + self.radius),
                turn * TAU,
            )
        });
        let spots = spots.filter(|(square, at, _)| {
            at.xz().distance(centre.xz()) <= self.radius
                && stroke.taken.contains_key(square) == stroke.erases
        });
        let spots = Vec::from_iter(spots);
        if stroke.erases {
            let items = spots
                .iter()
                .filter_map(|(square, ..)| stroke.taken.remove(square));
            return desk.editor.delete(world, &Vec::from_iter(items.flatten()));
        }
        if spots.is_empty() {
            return Ok(());
        }
        let tops = Vec::from_iter(spots.iter().map(|(_, at, _)| at.as_vec3().into()));
        let heights =
            (desk.models).heights_below(world, &tops, |entity| !stroke.entities.contains(&entity));
        let places = spots.iter().zip(heights).map(|((_, at, turn), height)| {
            (
                at.with_y(f64::from(height.unwrap_or(0.0)) + stroke.lift),
                *turn,
            )
        });
        let items = desk
            .editor
            .paint(world, stroke.source, &Vec::from_iter(places))?;
        for ((square, ..), item) in spots.into_iter().zip(items) {
            stroke.taken.insert(square, vec![item]);
            stroke.entities.extend(desk.editor.entities(item));
        }
        Ok(())
    }
}

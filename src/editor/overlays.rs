//! What is drawn over the scene: the selection, things with no look, colliders, hitboxes, lights and the cost map.

use smart_default::SmartDefault;
use tnx_core::reflect::Mirror;
use tnx_core::{EntityId, Look, PointLight, Spot, Transform, Vec3, World};
use tnx_editor::Pose;
use tnx_editor::glam::DVec3;
use tnx_render::ui::egui::{self, Color32, Pos2, Stroke};

use super::desk::Desk;
use crate::inspector::outlines;
use crate::ui::projector::Projector;

/// The most of each that are drawn in a frame, since the Brain lays out each one.
const MAX_BOXES: usize = 400;
const MAX_MARKERS: usize = 2000;
const MAX_LIGHTS: usize = 200;

const SELECTED: Color32 = Color32::from_rgb(255, 160, 40);

#[derive(SmartDefault)]
pub(super) struct Overlays {
    #[cfg(feature = "physics")]
    colliders: bool,
    /// Lines on the ground at height 0.
    pub grid: bool,
    hitboxes: bool,
    lights: bool,
    cost_map: bool,
    /// The heights above the ground at which a collider blocks a cell.
    #[cfg(feature = "physics")]
    #[default([0.4, 2.0])]
    heights: [f32; 2],
    /// The revision and the heights that the map's obstacles are of.
    #[cfg(feature = "physics")]
    surveyed: Option<(u64, [f32; 2])>,
}

/// Each entity in view that has a place and no look.
pub(super) fn markers(desk: &Desk, world: &mut World) -> Vec<(EntityId, Pos2)> {
    let mirror = Mirror(world);
    let types = mirror.entity_types().into_iter().enumerate();
    let unseen = types.filter(|(_, (info, _))| {
        info.column_of::<Transform>().is_some() && info.column_of::<Look>().is_none()
    });
    let places = unseen
        .flat_map(|(kind, _)| mirror.entities(kind, 0))
        .filter_map(|entity| {
            let at = desk
                .sight
                .project(mirror.0.component::<Transform>(entity)?.position)?;
            desk.sight.area.contains(at).then_some((entity, at))
        });
    places.take(MAX_MARKERS).collect()
}

impl Overlays {
    pub fn menu(&mut self, ui: &mut egui::Ui, world: &World) {
        ui.separator();
        ui.toggle_value(&mut self.grid, "Grid");
        #[cfg(feature = "physics")]
        ui.toggle_value(&mut self.colliders, "Colliders");
        ui.toggle_value(&mut self.hitboxes, "Hitboxes");
        ui.toggle_value(&mut self.lights, "Lights");
        if world.cost_map().is_some() {
            ui.toggle_value(&mut self.cost_map, "Cost map");
        }
        #[cfg(feature = "physics")]
        for height in self.heights.iter_mut().filter(|_| self.cost_map) {
            let widget = egui::DragValue::new(height)
                .speed(0.02)
                .range(-100.0..=100.0)
                .suffix(" m");
            ui.add(widget).on_hover_text(
                "Colliders block a cell between these heights, as in `update_obstacles`",
            );
        }
    }

    pub fn draw(&mut self, context: &egui::Context, desk: &mut Desk, world: &mut World) {
        let projector = desk.sight.projector(context);
        let selected = desk
            .selection()
            .iter()
            .rev()
            .flat_map(|item| desk.editor.entities(*item));
        let selected = Vec::from_iter(selected.take(MAX_BOXES));
        #[cfg(feature = "physics")]
        self.draw_physics(&projector, desk, world, &selected);
        if self.cost_map {
            outlines::cost_map(&projector, &desk.sight.view, world);
        }
        if self.grid {
            draw_grid(&projector, desk);
        }
        if self.hitboxes {
            outlines::hitboxes(&projector, world);
        }
        let lights = world
            .query::<PointLight>()
            .filter(|(entity, _)| self.lights || selected.contains(entity));
        lights
            .take(MAX_LIGHTS)
            .for_each(|(entity, light)| draw_light(&projector, world, entity, light));

        let painter = desk.sight.painter(context);
        for (entity, at) in markers(desk, world) {
            let color = if selected.contains(&entity) {
                SELECTED
            } else {
                Color32::from_rgb(150, 220, 255)
            };
            painter.circle(at, 6.0, color, Stroke::new(1.5, Color32::BLACK));
        }
        for corners in selected
            .into_iter()
            .filter_map(|entity| desk.corners(world, entity))
        {
            let corners = corners.map(Pose::fixed);
            let edges = (0..8)
                .flat_map(|at| [1, 2, 4].map(|bit| [at, at | bit]))
                .filter(|[from, to]| from != to);
            edges.for_each(|[from, to]| {
                _ = projector.line(corners[from], corners[to], Stroke::new(1.5, SELECTED))
            });
        }
    }

    #[cfg(feature = "physics")]
    fn draw_physics(
        &mut self,
        projector: &Projector,
        desk: &Desk,
        world: &mut World,
        selected: &[EntityId],
    ) {
        use tnx_physics::{Collider, Outline, Physics, Shape};

        let wanted = Some((desk.editor.revision(), self.heights));
        if self.cost_map && std::mem::replace(&mut self.surveyed, wanted) != wanted {
            let [low, high] = self.heights.map(tnx_core::Fixed32::from_num);
            let _ = world.update_obstacles(low..high);
        }
        if !self.colliders {
            return;
        }
        // The selection comes first, as there may be no room for all lines.
        let own = selected
            .iter()
            .filter_map(|entity| Some((*entity, world.component::<Collider>(*entity)?)));
        let outlines = own
            .chain(world.query::<Collider>())
            .filter_map(|(entity, collider)| {
                let place = world.component::<Transform>(entity)?;
                let is_terrain = collider.shape == Shape::Custom
                    && world
                        .terrain()
                        .is_some_and(|it| Collider::terrain(it).geometry == collider.geometry);
                let distance = desk.sight.eye().distance(Pose::floats(place.position));
                let size = Pose::floats(collider.size).length();
                let is_seen = distance < 2.0 * size
                    || (distance < 100.0 * size
                        && projector.places(place.position).next().is_some());
                Outline::of_collider(
                    entity,
                    (is_seen && !is_terrain).then_some(&collider)?,
                    place,
                )
            });
        outlines::colliders(projector, outlines);
    }
}

/// Its range, as a sphere or as a cone.
fn draw_light(projector: &Projector, world: &World, entity: EntityId, light: PointLight) {
    let Some(Transform { position, rotation }) = world.component(entity) else {
        return;
    };
    let [red, green, blue, _] = light.color.channels();
    let line = |from, to| {
        _ = projector.line(
            from,
            to,
            Stroke::new(1.0, Color32::from_rgb(red, green, blue)),
        )
    };
    let Some(spot) = world.component::<Spot>(entity) else {
        return outlines::sphere(position, light.range, line);
    };
    let (sin, cos) = spot.outer.sin_cos();
    let rim = |side: u32| {
        let (up, right) = tnx_core::Angle::from_bits(side << 28).sin_cos();
        position + rotation * ((Vec3::X * right + Vec3::Y * up) * sin - Vec3::Z * cos) * light.range
    };
    (0..16).for_each(|side| line(rim(side), rim(side + 1)));
    (0..16)
        .step_by(4)
        .for_each(|side| line(position, rim(side)));
}

/// Around the middle of the view, in squares of 1 m, or of 10 or 100 m from further away.
fn draw_grid(projector: &Projector, desk: &Desk) {
    const LINES: i32 = 20;
    let eye = desk.sight.eye();
    let step = 10_f64.powf((eye.y.abs() / 4.0).log10().floor().max(0.0));
    let middle = desk.sight.on_level(desk.sight.middle(), 0.0);
    let middle = (middle.unwrap_or(eye).with_y(0.0) / step).round();
    for [along, across] in [[DVec3::X, DVec3::Z], [DVec3::Z, DVec3::X]] {
        for line in -LINES..=LINES {
            let centre = middle + across * f64::from(line);
            let [from, to] =
                [-LINES, LINES].map(|end| Pose::fixed((centre + along * f64::from(end)) * step));
            let alpha = if centre.dot(across) == 0.0 { 110 } else { 25 };
            projector.line(from, to, Stroke::new(1.0, Color32::from_white_alpha(alpha)));
        }
    }
}

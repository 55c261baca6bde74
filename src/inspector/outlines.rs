//! Colliders and hitboxes as wire frames over the scene, and a mark on the selected entity.

use tnx_core::{Angle, EntityId, Fixed32, Flags, Hitbox, Transform, Vec3, World};

use crate::ui::projector::Projector;
use tnx_render::ui::egui::{self, Color32, Stroke};

/// The most lines of each kind in a frame, since the Brain lays out each one.
const MAX_LINES: usize = 12_000;

const HITBOX: Color32 = Color32::from_rgb(255, 200, 40);

pub(super) fn draw(projector: &Projector, world: &World) {
    #[cfg(feature = "physics")]
    colliders(projector, world);
    hitboxes(projector, world);
}

/// Green for a body that is awake, blue for one at rest, and pink for a sensor.
#[cfg(feature = "physics")]
fn colliders(projector: &Projector, world: &World) {
    use tnx_physics::Physics;

    let mut room = MAX_LINES;
    for outline in world.collider_outlines() {
        let color = match (outline.sensor, outline.asleep) {
            (true, _) => Color32::from_rgb(255, 110, 220),
            (_, true) => Color32::from_rgb(110, 170, 255),
            _ => Color32::from_rgb(80, 255, 130),
        };
        for [from, to] in outline.lines {
            room -= usize::from(projector.line(from, to, Stroke::new(1.0, color)));
            if room == 0 {
                return;
            }
        }
    }
}

fn hitboxes(projector: &Projector, world: &World) {
    let mut room = MAX_LINES;
    for (entity, hitbox) in world.query::<Hitbox>() {
        let is_active = world
            .flags(entity)
            .is_some_and(|flags| flags.contains(Flags::ACTIVE));
        let Some(Transform { position, .. }) = world.component(entity).filter(|_| is_active) else {
            continue;
        };
        if room == 0 {
            break;
        }
        if projector.places(position).next().is_some() {
            sphere(position, hitbox.radius, |from, to| {
                projector.line(from, to, Stroke::new(1.0, HITBOX));
                room = room.saturating_sub(1);
            });
        }
    }
}

/// Three rings.
fn sphere(center: Vec3, radius: Fixed32, mut line: impl FnMut(Vec3, Vec3)) {
    const SIDES: u32 = 16;
    for [across, up] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
        let corner = |at: u32| {
            let (sin, cos) = Angle::from_bits((at % SIDES) << (32 - SIDES.ilog2())).sin_cos();
            center + (across * cos + up * sin) * radius
        };
        (0..SIDES).for_each(|at| line(corner(at), corner(at + 1)));
    }
}

pub(super) fn mark(projector: &Projector, world: &World, entity: EntityId) {
    let position = world
        .component::<Transform>(entity)
        .map(|transform| transform.position);
    for (painter, at) in position
        .into_iter()
        .flat_map(|position| projector.places(position))
    {
        painter.circle_stroke(at, 12.0, Stroke::new(4.0, Color32::BLACK));
        painter.circle_stroke(at, 12.0, Stroke::new(2.0, Color32::WHITE));
        let corner = at + egui::vec2(16.0, 0.0);
        let font = egui::FontId::proportional(13.0);
        painter.text(
            corner,
            egui::Align2::LEFT_CENTER,
            format!("{entity:?}"),
            font,
            Color32::WHITE,
        );
    }
}

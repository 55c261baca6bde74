//! Colliders, hitboxes and the cost map over the scene, and a mark on the selected entity.

use tnx_core::{Angle, CostMap, EntityId, Fixed32, Flags, Hitbox, Transform, Vec3, World};
use tnx_render::CameraView;

use crate::ui::projector::Projector;
use tnx_render::ui::egui::{self, Color32, Stroke};

/// The most lines of each kind in a frame, since the Brain lays out each one.
const MAX_LINES: usize = 12_000;

const HITBOX: Color32 = Color32::from_rgb(255, 200, 40);

pub(super) fn draw(projector: &Projector, world: &World) {
    #[cfg(feature = "physics")]
    colliders(projector, tnx_physics::Physics::collider_outlines(&**world));
    hitboxes(projector, world);
}

/// Green for a body that is awake, blue for one at rest, and pink for a sensor.
#[cfg(feature = "physics")]
pub(crate) fn colliders(
    projector: &Projector,
    outlines: impl IntoIterator<Item = tnx_physics::Outline>,
) {
    let mut room = MAX_LINES;
    for outline in outlines {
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

/// Red where it is blocked and yellow where it is dear, around the ground in the middle of `view`.
pub(crate) fn cost_map(projector: &Projector, view: &CameraView, world: &World) {
    /// The cells each way from the middle, and the most in one patch, which is flat.
    const REACH: u32 = 256;
    const RUN: usize = 8;
    let Some(map) = world.cost_map() else { return };
    let terrain = world.terrain();
    let layout = map.layout();
    let [left, top, width, height] = view.rect().map(|pixels| pixels as f32);
    let (eye, ahead) = view.ray([left + width / 2.0, top + height / 2.0]);
    let floor = |at: Vec3| terrain.map_or(Fixed32::ZERO, |terrain| terrain.height(at));
    let reach = layout.cell_size().to_num::<f32>() * REACH as f32;
    let down = (eye.y - floor(eye)).to_num::<f32>() / (-ahead.y.to_num::<f32>()).max(0.01);
    let middle = eye + ahead * Fixed32::from_num(down.min(reach.max(4.0 * eye.y.to_num::<f32>())));
    let [columns, rows] = layout.size();
    let ends = [[0, 0], [columns - 1, rows - 1]].map(|cell| layout.center_of(cell));
    let Some([column, row]) = layout.cell_at(middle.clamp(ends[0], ends[1])) else {
        return;
    };
    let half = layout.cell_size() / 2;
    let mut patches = Vec::new();
    for row in row.saturating_sub(REACH)..rows.min(row + REACH) {
        let cells = column.saturating_sub(REACH)..columns.min(column + REACH);
        let cells = Vec::from_iter(cells.map(|column| ([column, row], map.cost([column, row]))));
        let runs = cells
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|run| run[0].1 != CostMap::OPEN);
        patches.extend(runs.flat_map(|run| run.chunks(RUN)).map(|run| {
            let [first, last] = [run[0].0, run[run.len() - 1].0].map(|cell| layout.center_of(cell));
            let corners =
                [(first, -1, -1), (last, 1, -1), (last, 1, 1), (first, -1, 1)].map(|(at, x, z)| {
                    let corner = at + Vec3::new(half * x, Fixed32::ZERO, half * z);
                    corner.with_y(floor(corner))
                });
            let color = match run[0].1 {
                CostMap::BLOCKED => Color32::from_rgba_unmultiplied(255, 40, 40, 120),
                cost => Color32::from_rgba_unmultiplied(255, 210, 0, cost.min(8) * 20),
            };
            (corners, color)
        }));
    }
    projector.fill(&patches);
}

pub(crate) fn hitboxes(projector: &Projector, world: &World) {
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
pub(crate) fn sphere(center: Vec3, radius: Fixed32, mut line: impl FnMut(Vec3, Vec3)) {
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

//! The arrows, rings and boxes by which a selection is moved, turned and scaled.

use std::f64::consts::TAU;

use smart_default::SmartDefault;
use tnx_editor::glam::{DQuat, DVec3};
use tnx_editor::{Change, Pose};
use tnx_render::ui::egui::{self, Color32, Pos2, Rect, Stroke, Vec2};

use super::sight::Sight;

/// A handle's length, as a share of its distance from the eye.
const SIZE: f64 = 0.11;
/// How many points from a handle the pointer may be.
const REACH: f32 = 8.0;
const RING_SIDES: u32 = 48;
const COLORS: [Color32; 3] = [
    Color32::from_rgb(240, 70, 80),
    Color32::from_rgb(110, 220, 70),
    Color32::from_rgb(70, 140, 255),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
    Paint,
}

#[derive(Clone, Copy, SmartDefault)]
pub(super) struct Snap {
    pub is_on: bool,
    #[default(0.5)]
    pub metres: f64,
    #[default(15.0)]
    pub degrees: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    Axis(usize),
    /// It moves along the ground, or scales evenly.
    Middle,
}

pub(super) struct Handles {
    pub tool: Tool,
    pub pivot: Pose,
    pub sight: Sight,
}

impl Handles {
    fn length(&self) -> f64 {
        self.sight.eye().distance(self.pivot.position) * SIZE
    }

    fn axis(&self, axis: usize) -> DVec3 {
        match self.tool {
            Tool::Scale => self.pivot.rotation * DVec3::AXES[axis],
            _ => DVec3::AXES[axis],
        }
    }

    fn project(&self, offset: DVec3) -> Option<Pos2> {
        (self.sight).project(Pose::fixed(self.pivot.position + offset * self.length()))
    }

    fn line(&self, axis: usize) -> Vec<Pos2> {
        let offsets = match self.tool {
            Tool::Turn => Vec::from_iter((0..=RING_SIDES).map(|side| {
                let angle = TAU * f64::from(side) / f64::from(RING_SIDES);
                DQuat::from_axis_angle(self.axis(axis), angle) * self.axis((axis + 1) % 3)
            })),
            Tool::Paint => Vec::new(),
            _ => vec![DVec3::ZERO, self.axis(axis)],
        };
        offsets
            .into_iter()
            .filter_map(|offset| self.project(offset))
            .collect()
    }

    fn middle(&self) -> Option<Pos2> {
        self.project(DVec3::ZERO)
            .filter(|_| matches!(self.tool, Tool::Move | Tool::Scale))
    }

    pub fn at(&self, pointer: Pos2) -> Option<Handle> {
        if self
            .middle()
            .is_some_and(|middle| middle.distance(pointer) < 1.5 * REACH)
        {
            return Some(Handle::Middle);
        }
        let distance = |&[from, to]: &[Pos2; 2]| {
            let share = (pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6);
            from.lerp(to, share.clamp(0.0, 1.0)).distance(pointer)
        };
        let nearest = |axis| {
            self.line(axis)
                .array_windows()
                .map(distance)
                .fold(f32::MAX, f32::min)
        };
        let (distance, axis) = (0..3)
            .map(|axis| (nearest(axis), axis))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance < REACH).then_some(Handle::Axis(axis))
    }

    pub fn draw(&self, painter: &egui::Painter, lit: Option<Handle>) {
        let color = |handle, own| {
            if lit == Some(handle) {
                Color32::YELLOW
            } else {
                own
            }
        };
        for (axis, own) in COLORS.into_iter().enumerate() {
            let color = color(Handle::Axis(axis), own);
            let line = self.line(axis);
            match (self.tool, &line[..]) {
                (Tool::Move, &[from, to]) => {
                    let along = (to - from).normalized();
                    let side = along.rot90() * 6.0;
                    let tip = vec![
                        to + along * 8.0,
                        to - along * 8.0 + side,
                        to - along * 8.0 - side,
                    ];
                    painter.add(egui::Shape::convex_polygon(tip, color, Stroke::NONE));
                }
                (Tool::Scale, &[_, to]) => {
                    _ = painter.rect_filled(Rect::from_center_size(to, Vec2::splat(11.0)), 0, color)
                }
                _ => {}
            }
            painter.line(line, Stroke::new(3.0, color));
        }
        if let Some(middle) = self.middle() {
            painter.circle(
                middle,
                7.0,
                color(Handle::Middle, Color32::WHITE),
                Stroke::new(1.0, Color32::BLACK),
            );
        }
    }

    /// How far along an axis it passes nearest to the line of sight, unless it points at the eye.
    fn along(&self, axis: usize, at: Pos2) -> Option<f64> {
        let ray = self.sight.ray(at);
        let axis = self.axis(axis);
        let offset = self.sight.eye() - self.pivot.position;
        let squared_sine = 1.0 - ray.dot(axis).powi(2);
        (squared_sine > 1e-4)
            .then(|| (offset.dot(axis) - offset.dot(ray) * ray.dot(axis)) / squared_sine)
    }

    /// What dragging a handle between two points does. Snapping puts the pivot on whole steps.
    pub fn drag(&self, handle: Handle, [from, to]: [Pos2; 2], snap: Snap) -> Option<Change> {
        let round = |value: f64, step: f64| {
            if snap.is_on {
                (value / step).round() * step
            } else {
                value
            }
        };
        let pivot = self.pivot.position;
        let shift = |axis: usize, metres: f64| {
            DVec3::AXES[axis] * (round(pivot[axis] + metres, snap.metres) - pivot[axis])
        };
        let factor = |factor: f64| round(factor, 0.1).max(if snap.is_on { 0.1 } else { 0.01 });
        let mut change = Change::default();
        match (self.tool, handle) {
            (Tool::Move, Handle::Axis(axis)) => {
                change.shift = shift(axis, self.along(axis, to)? - self.along(axis, from)?)
            }
            (Tool::Move, Handle::Middle) => {
                let way = self.sight.on_level(to, pivot.y)? - self.sight.on_level(from, pivot.y)?;
                change.shift = shift(0, way.x) + shift(2, way.z);
            }
            (Tool::Turn, Handle::Axis(axis)) => {
                let normal = self.axis(axis);
                let eye = self.sight.eye() - pivot;
                let [from, to] = [from, to].map(|at| self.sight.ray(at));
                let angle = if normal.dot(eye.normalize()).abs() > 0.1 {
                    let [from, to] =
                        [from, to].map(|ray| eye - ray * eye.dot(normal) / ray.dot(normal));
                    from.cross(to).dot(normal).atan2(from.dot(to))
                } else {
                    // Seen edge on, its near side follows the pointer.
                    (to - from).dot(normal.cross(eye).normalize()) / SIZE
                };
                change.turn = DQuat::from_axis_angle(
                    normal,
                    round(angle.to_degrees(), snap.degrees).to_radians(),
                );
            }
            (Tool::Scale, Handle::Axis(axis)) => {
                change.scale[axis] =
                    factor(1.0 + (self.along(axis, to)? - self.along(axis, from)?) / self.length());
            }
            (Tool::Scale, Handle::Middle) => {
                change.scale *= factor(f64::from((to.x - from.x) / 100.0).exp2())
            }
            _ => return None,
        }
        (change.turn.is_finite() && change.shift.is_finite()).then_some(change)
    }
}

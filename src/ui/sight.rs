//! Where points of the world fall on the screen, in each of its views.

use tnx_core::Vec3;
use tnx_render::OrbitCamera;

use crate::egui::{self, Painter, Pos2, Rect};

#[derive(Clone, Copy)]
pub(crate) struct CameraView(pub OrbitCamera, pub [u32; 2]);

impl CameraView {
    pub fn rect(&self) -> [u32; 4] {
        [0, 0, self.1[0], self.1[1]]
    }

    pub fn eye(&self) -> Vec3 {
        let [x, y, z] = self
            .0
            .ray([0.0; 2], self.1)
            .0
            .map(tnx_core::Fixed32::from_num);
        Vec3::new(x, y, z)
    }

    pub fn rotation(&self) -> tnx_core::Quat {
        let yaw = tnx_core::Fixed32::from_num(self.0.yaw);
        tnx_core::Quat::from_rotation_y(tnx_core::Angle::from_radians(yaw))
    }

    pub fn project(&self, point: Vec3) -> Option<[f32; 2]> {
        let ((sin, cos), (rise, level)) = (self.0.yaw.sin_cos(), self.0.pitch.sin_cos());
        let (eye, _) = self.0.ray([0.0; 2], self.1);
        let at = [point.x, point.y, point.z].map(|axis| axis.to_num::<f32>());
        let along = |axis: [f32; 3]| (0..3).map(|i| (at[i] - eye[i]) * axis[i]).sum::<f32>();
        let depth = -along([level * sin, rise, level * cos]);
        let [x, y] = self.1.map(|side| side as f32 / 2.0);
        let scale = y / std::f32::consts::FRAC_PI_8.tan() / depth;
        let (right, up) = ([cos, 0.0, -sin], [-rise * sin, level, -rise * cos]);
        (depth > 0.05).then(|| [x + along(right) * scale, y - along(up) * scale])
    }
}

/// Each view, with a painter that keeps to it and lies under all panels.
pub(crate) struct Sight {
    views: Vec<(CameraView, Painter)>,
    pixels_per_point: f32,
}

impl Sight {
    /// Nothing is drawn outside `free`.
    pub fn new(context: &egui::Context, views: &[CameraView], free: Rect) -> Self {
        let pixels_per_point = context.pixels_per_point();
        let painter = context.layer_painter(egui::LayerId::background());
        let views = views.iter().map(|view| {
            let [left, top, width, height] = view.rect().map(|px| px as f32 / pixels_per_point);
            let rect = Rect::from_min_size([left, top].into(), [width, height].into());
            (*view, painter.with_clip_rect(rect.intersect(free)))
        });
        Self {
            views: views.collect(),
            pixels_per_point,
        }
    }

    fn project(&self, view: &CameraView, point: Vec3) -> Option<Pos2> {
        Some(Pos2::from(view.project(point)?) / self.pixels_per_point)
    }

    /// Where `point` is, in each view that it is in or near.
    pub fn places(&self, point: Vec3) -> impl Iterator<Item = (&Painter, Pos2)> {
        self.views.iter().filter_map(move |(view, painter)| {
            let at = self.project(view, point)?;
            (painter.clip_rect().expand(100.0).contains(at)).then_some((painter, at))
        })
    }

    /// Draws the part of a line that is before the eye, and says whether any view shows it.
    pub fn line(&self, from: Vec3, to: Vec3, stroke: egui::Stroke) -> bool {
        let mut is_shown = false;
        for (view, painter) in &self.views {
            let ends = match [from, to].map(|end| self.project(view, end)) {
                [Some(start), Some(end)] => [start, end],
                [Some(start), None] => [start, self.last_seen(view, (from, start), to)],
                [None, Some(end)] => [end, self.last_seen(view, (to, end), from)],
                [None, None] => continue,
            };
            if (painter.clip_rect()).intersects(Rect::from_two_pos(ends[0], ends[1])) {
                painter.line_segment(ends, stroke);
                is_shown = true;
            }
        }
        is_shown
    }

    /// Bisects for the place where a line passes behind the eye.
    fn last_seen(&self, view: &CameraView, mut seen: (Vec3, Pos2), mut unseen: Vec3) -> Pos2 {
        for _ in 0..10 {
            let middle = seen.0 / 2 + unseen / 2;
            match self.project(view, middle) {
                Some(at) => seen = (middle, at),
                None => unseen = middle,
            }
        }
        seen.1
    }
}

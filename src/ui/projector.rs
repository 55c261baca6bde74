//! Where points of the world fall on the screen, in each of its views.

use tnx_core::Vec3;
use tnx_render::CameraView;

use tnx_render::ui::egui::{self, Color32, Painter, Pos2, Rect};

/// Each view, with a painter that keeps to it and lies under all panels.
pub(crate) struct Projector {
    views: Vec<(CameraView, Painter)>,
    pixels_per_point: f32,
}

impl Projector {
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

    /// The part of the screen that shows view number `index`, in points.
    pub fn area(&self, index: usize) -> Option<Rect> {
        let area = self.views.get(index)?.1.clip_rect();
        area.is_positive().then_some(area)
    }

    /// A place in points, in pixels.
    pub fn pixel(&self, at: Pos2) -> [f32; 2] {
        (at * self.pixels_per_point).into()
    }

    /// The view that a place in points is in.
    pub fn view_at(&self, at: Pos2) -> Option<&CameraView> {
        let mut views = self.views.iter().map(|(view, _)| view);
        views.find(|view| view.contains(self.pixel(at)))
    }

    /// Draws a seam between the parts of a split screen.
    pub fn divide(&self) {
        for (view, painter) in &self.views {
            let [left, top, ..] = view.rect().map(|px| px as f32 / self.pixels_per_point);
            let area = painter.clip_rect();
            let seam = egui::Stroke::new(6.0, Color32::BLACK);
            if left > 0.0 {
                painter.vline(left, area.y_range(), seam);
            }
            if top > 0.0 {
                painter.hline(area.x_range(), top, seam);
            }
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

    /// Fills each four-sided patch that is wholly before the eye.
    pub fn fill(&self, patches: &[([Vec3; 4], Color32)]) {
        for (view, painter) in &self.views {
            let mut mesh = egui::Mesh::default();
            for (corners, color) in patches {
                if let [Some(a), Some(b), Some(c), Some(d)] =
                    corners.map(|at| self.project(view, at))
                {
                    let first = mesh.vertices.len() as u32;
                    [a, b, c, d]
                        .into_iter()
                        .for_each(|at| mesh.colored_vertex(at, *color));
                    mesh.add_triangle(first, first + 1, first + 2);
                    mesh.add_triangle(first, first + 2, first + 3);
                }
            }
            painter.add(mesh);
        }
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

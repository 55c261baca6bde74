//! Plots of the latest frames. They are gathered while the inspector is closed too, so that it
//! opens on the hitch that was just seen.

use std::collections::VecDeque;
use std::time::Duration;

use crate::ui::NetReport;
use crate::uploads::Uploads;
use tnx_render::ui::egui::{self, Color32, Pos2, Stroke};

/// Four seconds, at 60 a second.
const FRAMES: usize = 240;

#[derive(Default)]
pub(crate) struct Plots {
    /// The slowest tick since the last frame.
    slowest: Option<Duration>,
    uploads: Uploads,
    tick_time: Plot,
    upload: Plot,
    rollback_depth: Plot,
    ping: Plot,
    pass_ms: Option<tnx_render::PassTimes>,
}

#[derive(Default)]
struct Plot(VecDeque<f32>);

impl Plots {
    pub fn note_tick(&mut self, took: Duration) {
        self.slowest = self.slowest.max(Some(took));
    }

    /// While no tick runs, the plots stand still.
    pub fn note_frame(&mut self, uploads: Uploads, net: Option<NetReport>) {
        let before = std::mem::replace(&mut self.uploads, uploads);
        self.pass_ms = uploads.pass_ms.or(self.pass_ms);
        let Some(slowest) = self.slowest.take() else {
            return;
        };
        self.tick_time.push(slowest.as_secs_f32() * 1e3);
        let bytes = uploads.bytes.saturating_sub(before.bytes);
        if let Some(each) = bytes.checked_div(uploads.frames.saturating_sub(before.frames)) {
            self.upload.push(each as f32 / 1e3);
        }
        if let Some(net) = net {
            self.rollback_depth.push(net.rollback_depth as f32);
            self.ping.push(net.ping.as_secs_f32() * 1e3);
        }
    }

    pub(super) fn show(&self, ui: &mut egui::Ui) {
        for (plot, name, unit, decimals, [red, green, blue]) in [
            (&self.tick_time, "Slowest tick", "ms", 2, [96, 220, 150]),
            (&self.upload, "Upload", "kB", 1, [96, 170, 255]),
            (&self.rollback_depth, "Rollback", "ticks", 0, [255, 170, 80]),
            (&self.ping, "Ping", "ms", 0, [220, 130, 255]),
        ] {
            let most = plot.0.iter().copied().fold(0.0, f32::max);
            ui.horizontal(|ui| {
                ui.label(name);
                ui.weak(match plot.0.back() {
                    Some(now) => format!("{now:.decimals$} {unit}, at most {most:.decimals$}"),
                    None => "no data".to_owned(),
                });
            });
            plot.draw(ui, most, Color32::from_rgb(red, green, blue));
        }
        if let Some(times) = self.pass_ms {
            let passes = tnx_render::PASS_NAMES
                .iter()
                .zip(times)
                .filter(|(_, ms)| *ms > 0.0);
            ui.label(format!("GPU {:.2} ms", times.iter().sum::<f32>()));
            ui.weak(Vec::from_iter(passes.map(|(name, ms)| format!("{name} {ms:.2}"))).join(", "));
        }
    }
}

impl Plot {
    fn push(&mut self, value: f32) {
        if self.0.len() == FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(value);
    }

    /// The newest value is at the right, and `most` at the top.
    fn draw(&self, ui: &mut egui::Ui, most: f32, color: Color32) {
        let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 40.0));
        ui.painter()
            .rect_filled(rect, 2, Color32::from_rgb(6, 8, 12));
        let inner = rect.shrink(3.0);
        let place = |(age, value): (usize, &f32)| Pos2 {
            x: inner.right() - inner.width() * age as f32 / (FRAMES - 1) as f32,
            y: inner.bottom() - inner.height() * value / most.max(f32::MIN_POSITIVE),
        };
        let points = self.0.iter().rev().enumerate().map(place);
        ui.painter().line(points.collect(), Stroke::new(1.0, color));
    }
}

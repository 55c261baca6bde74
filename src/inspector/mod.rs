//! The inspector, on F1 in any game. All that it shows comes from the schema that the macros
//! declare, through `tnx_core::reflect`.
//!
//! Invariant: it changes the world or holds up its time only while the game is offline.

mod browser;
pub(crate) mod fields;
mod memory;
pub(crate) mod outlines;
mod plots;
mod timeline;

use tnx_core::netcode::{Netcode, Role};
use tnx_core::reflect::Mirror;
use tnx_core::{Result, World};
use tnx_render::{CameraView, Models};

use crate::ui::projector::Projector;
use browser::Browser;
use memory::Memory;
pub(crate) use plots::Plots;
use timeline::Timeline;
use tnx_render::ui::egui::{self, Color32, FontId, Panel, TextStyle, vec2};

#[derive(Default)]
pub(crate) struct Inspector {
    pub is_open: bool,
    /// Set under `--replay`, whose hashes an edit would break.
    pub is_read_only: bool,
    pub timeline: Timeline,
    pub plots: Plots,
    browser: Browser,
    memory: Memory,
    /// Set in a game that an editor plays, where the timeline shows even while the rest is closed.
    pub keeps_timeline: bool,
    /// Whether that game is to end.
    pub is_stopped: bool,
    hides_outlines: bool,
    shows_cost_map: bool,
}

impl Inspector {
    /// Opens it, or closes it and lets the game go on from the present.
    pub fn toggle(&mut self, world: &mut World) {
        self.is_open = !self.is_open;
        if !self.is_shown() {
            self.timeline.close(world);
        }
    }

    pub fn is_shown(&self) -> bool {
        self.is_open || self.keeps_timeline
    }

    /// Takes its panels from the sides of `root`.
    pub fn show(
        &mut self,
        root: &mut egui::Ui,
        world: &mut World,
        views: &[CameraView],
        models: &Models,
    ) -> Result<()> {
        let _span = tracing::trace_span!("inspector").entered();
        let is_offline = world.role() == Role::Standalone;
        let frame = panel_frame();
        let game_style = root.style().clone();
        let most = root.available_width() * 0.4;
        compact(root.style_mut());

        let time = Panel::bottom("timeline").frame(frame).resizable(false);
        let timed = time.show(root, |ui| {
            let row = ui.horizontal(|ui| {
                self.is_stopped = self.keeps_timeline
                    && (ui.button("Stop").on_hover_text("F5").clicked()
                        || ui.input(|input| input.key_pressed(egui::Key::F5)));
                self.timeline.show(ui, world, is_offline)
            });
            row.inner
        });
        if !self.is_open {
            root.set_style(game_style);
            return timed.inner;
        }

        let left = Panel::left("browser").frame(frame).default_size(320.0);
        let edit = left.max_size(most).show(root, |ui| {
            let may_edit = is_offline && !self.is_read_only;
            self.browser.show(ui, &mut Mirror(world), may_edit)
        });
        if let Some(edit) = edit.inner {
            debug_assert!(
                is_offline && !self.is_read_only,
                "an edit here would be a desync"
            );
            self.timeline.make_present(world)?;
            // Its target may be gone, which is no reason to end the game.
            if let Err(error) = edit.apply(&mut Mirror(world)) {
                tracing::warn!("the inspector's edit was not made: {error}");
            }
        }

        let right = Panel::right("gauges").frame(frame).default_size(272.0);
        right.max_size(most).show(root, |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| {
                    self.plots.show(ui);
                    ui.separator();
                    self.memory.show(ui, &Mirror(world));
                    ui.separator();
                    let mut shows = !self.hides_outlines;
                    ui.checkbox(&mut shows, "Outline colliders and hitboxes");
                    self.hides_outlines = !shows;
                    if world.cost_map().is_some() {
                        ui.checkbox(&mut self.shows_cost_map, "Show the cost map");
                    }
                });
        });

        let scene = root.available_rect_before_wrap();
        if let Some(pixel) = clicked_pixel(root.ctx(), scene)
            && let Some(view) = views.iter().find(|view| view.contains(pixel))
            && let Some(picked) = view.pick(world, models, pixel)
        {
            self.browser.select(picked.entity);
        }
        let projector = Projector::new(root.ctx(), views, scene);
        for view in views.iter().take(self.shows_cost_map.into()) {
            outlines::cost_map(&projector, view, world);
        }
        if !self.hides_outlines {
            outlines::draw(&projector, world);
        }
        if let Some(entity) = self.browser.selected_entity() {
            outlines::mark(&projector, world, entity);
        }
        root.set_style(game_style);
        timed.inner
    }
}

/// Where `scene` has been clicked in this frame, beside any widget. A drag is no click.
fn clicked_pixel(context: &egui::Context, scene: egui::Rect) -> Option<[f32; 2]> {
    let pointer = context.input(|input| input.pointer.clone());
    let at =
        (pointer.interact_pos()).filter(|at| pointer.primary_clicked() && scene.contains(*at))?;
    let layer = context.layer_id_at(at);
    (layer.is_none_or(|layer| layer.order == egui::Order::Background))
        .then(|| (at * context.pixels_per_point()).into())
}

pub(crate) fn panel_frame() -> egui::Frame {
    egui::Frame::NONE
        .fill(Color32::from_rgb(16, 18, 26))
        .inner_margin(8)
}

/// A tool's small type, in place of the game's.
pub(crate) fn compact(style: &mut egui::Style) {
    for text in [TextStyle::Body, TextStyle::Button] {
        style.text_styles.insert(text, FontId::proportional(13.0));
    }
    style.spacing.item_spacing = vec2(5.0, 3.0);
    style.spacing.button_padding = vec2(5.0, 1.0);
    style.spacing.indent = 12.0;
}

//! Draws a [`Ui`](super::Ui)'s containers and widgets with egui.

use std::sync::Arc;

use tnx_core::{Color, Entity, Selection, Vec3, World};

use super::pointer;
use super::projector::Projector;
use super::style::{self, color32};
use super::text::Text;
use super::widgets::{Anchor, Container, Widget};
use tnx_render::ui::egui::{
    self, Align, Align2, Color32, Id, Layout, Order, Pos2, Rect, Vec2, vec2,
};

const MARGIN: f32 = 16.0;
const HUD_WIDTH: f32 = 400.0;
const PANEL_WIDTH: f32 = 280.0;
const MENU_WIDTH: f32 = 380.0;

/// What all the back ends of one frame share.
pub(crate) struct FrameLayout {
    pub projector: Projector,
    /// The part of the screen that the inspector leaves, in points.
    pub free: Rect,
    /// Where the mouse is the UI's, besides on widgets.
    pub captured: Vec<Rect>,
    pub has_menu: bool,
    /// The containers so far, so that two in one place get different ids.
    pub opened: Vec<Id>,
}

impl FrameLayout {
    /// Nothing is laid out yet, in what the panels have left of `root`.
    pub fn new(root: &egui::Ui, views: &[tnx_render::CameraView]) -> Self {
        let free = root.available_rect_before_wrap();
        Self {
            projector: Projector::new(root.ctx(), views, free),
            free,
            captured: Vec::new(),
            has_menu: false,
            opened: Vec::new(),
        }
    }
}

pub(crate) struct Backend<'a> {
    /// One cell, or those of a row.
    cells: &'a mut [egui::Ui],
    next: usize,
    shared: &'a mut FrameLayout,
}

impl<'a> Backend<'a> {
    pub(crate) fn new(ui: &'a mut egui::Ui, shared: &'a mut FrameLayout) -> Self {
        Self {
            cells: std::slice::from_mut(ui),
            next: 0,
            shared,
        }
    }

    pub(super) fn next_cell(&mut self) -> &mut egui::Ui {
        self.next += 1;
        &mut self.cells[(self.next - 1) % self.cells.len()]
    }

    pub(super) fn open<R>(
        &mut self,
        what: Container,
        contents: impl FnOnce(Backend<'_>) -> R,
    ) -> R {
        let context = self.cells[0].ctx().clone();
        let (anchor, width, order) = match what {
            Container::Hud(anchor) => (anchor, HUD_WIDTH, Order::Middle),
            Container::Panel(anchor) => (anchor, PANEL_WIDTH, Order::Middle),
            Container::Menu => (Anchor::Center, MENU_WIDTH, Order::Foreground),
            Container::Columns(count) => {
                let at = self.next % self.cells.len();
                self.next += 1;
                return self.cells[at].columns(count, |cells| {
                    let next = 0;
                    let shared = &mut *self.shared;
                    contents(Backend {
                        cells,
                        next,
                        shared,
                    })
                });
            }
            Container::View(index) => {
                let whole = self.shared.free;
                self.shared.free = self.shared.projector.area(index).unwrap_or(whole);
                let outcome = contents(Backend::new(&mut self.cells[0], self.shared));
                self.shared.free = whole;
                return outcome;
            }
        };
        let align = alignment(anchor);
        let free = self.shared.free;
        let (frame, layout) = match what {
            Container::Hud(_) => (egui::Frame::NONE, Layout::top_down(align.x())),
            Container::Menu => (
                style::backdrop(24),
                Layout::top_down_justified(Align::Center),
            ),
            _ => (style::backdrop(12), Layout::top_down_justified(Align::Min)),
        };
        if matches!(what, Container::Menu) && !std::mem::replace(&mut self.shared.has_menu, true) {
            let dimmer = context.layer_painter(egui::LayerId::background());
            dimmer.rect_filled(free, 0, Color32::from_black_alpha(170));
            self.shared.captured.push(free);
        }

        let place = Id::unique((anchor, std::mem::discriminant(&what)));
        let earlier = self.shared.opened.iter().filter(|id| **id == place).count();
        self.shared.opened.push(place);
        let area = egui::Area::new(place.with(earlier))
            .order(order)
            .sense(egui::Sense::hover())
            .fade_in(false)
            .constrain_to(free)
            .anchor(align, -align.to_sign() * MARGIN);
        let room = free.width() - 2.0 * MARGIN - frame.total_margin().sum().x;
        let shown = area.show(&context, |ui| {
            let framed = frame.show(ui, |ui| {
                ui.set_width(width.min(room).max(1.0));
                ui.with_layout(layout, |ui| contents(Backend::new(ui, self.shared)))
            });
            framed.inner.inner
        });
        if !matches!(what, Container::Hud(_)) {
            self.shared.captured.push(shown.response.rect);
        }
        shown.inner
    }

    pub(super) fn cursor_ray(&self) -> Option<(Vec3, Vec3)> {
        pointer::ray(self.cells[0].ctx(), &self.shared.projector)
    }

    pub(super) fn select<E: Entity>(
        &self,
        is_pressed: bool,
        world: &World,
        filter: impl FnMut(&E) -> bool,
    ) -> Option<Selection<E>> {
        pointer::select(
            (self.cells[0].ctx(), &self.shared.projector),
            is_pressed,
            world,
            filter,
        )
    }

    /// Whether the widget was clicked, changed or ended.
    pub(super) fn add(&mut self, widget: Widget<'_>) -> bool {
        match widget {
            Widget::Button(text) => {
                let ui = self.next_cell();
                return ui.add(egui::Button::new(rich(text))).clicked();
            }
            Widget::Checkbox(text, ticked) => {
                return self.next_cell().checkbox(ticked, rich(text)).changed();
            }
            Widget::Slider(text, value) => {
                return self.next_cell().columns_const(|[name, rail]| {
                    name.with_layout(Layout::top_down(Align::Min), |ui| ui.label(rich(text)));
                    rail.spacing_mut().slider_width = rail.available_width();
                    let slider = egui::Slider::new(value, 0.0..=1.0).show_value(false);
                    rail.add(slider.trailing_fill(true)).changed()
                });
            }
            Widget::Field {
                hint,
                text,
                max_chars,
                is_secret,
            } => {
                let field = egui::TextEdit::singleline(text).id(field_id(&hint));
                let field = field
                    .hint_text(hint.words)
                    .char_limit(max_chars)
                    .password(is_secret);
                let ui = self.next_cell();
                let response = ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0)));
                return response.lost_focus() && ui.input(|i| i.key_pressed(egui::Key::Enter));
            }
            Widget::Focus(hint) => {
                self.cells[0].memory_mut(|memory| memory.request_focus(field_id(&hint)));
            }
            Widget::Label(text) => {
                let ui = self.next_cell();
                // A panel stretches its buttons, which would spread the letters of wrapped text too.
                ui.with_layout(ui.layout().with_cross_justify(false), |ui| {
                    let (at, galley, _) = egui::Label::new(rich(text)).layout_in_ui(ui);
                    shadowed(ui.painter(), at, galley);
                });
            }
            Widget::Bar(fraction, color) => {
                let ui = self.next_cell();
                let size = vec2(ui.available_width().min(MENU_WIDTH), 10.0);
                let (_, rect) = ui.allocate_space(size);
                bar(ui.painter(), rect, fraction, color32(color));
            }
            Widget::Separator => _ = self.next_cell().separator(),
            Widget::LabelAt(position, text) => {
                for (painter, at) in self.shared.projector.places(position) {
                    let font = egui::FontId::proportional(text.size.unwrap_or(style::SMALL));
                    let color = text.color.map_or(style::INK, color32);
                    let galley = painter.layout_no_wrap(text.words.clone(), font, color);
                    let rect = Align2::CENTER_BOTTOM.anchor_size(at, galley.size());
                    shadowed(painter, rect.min, galley);
                }
            }
            Widget::Picture {
                columns,
                pixels,
                clicked,
            } => *clicked = picture(self.next_cell(), columns, pixels),
            Widget::DotAt(position, color) => {
                for (painter, at) in self.shared.projector.places(position) {
                    painter.rect_filled(
                        Rect::from_center_size(at, Vec2::splat(3.0)),
                        0,
                        color32(color),
                    );
                }
            }
            Widget::BarAt(position, fraction, color) => {
                for (painter, at) in self.shared.projector.places(position) {
                    let rect = Rect::from_center_size(at + vec2(0.0, 5.0), vec2(48.0, 5.0));
                    bar(painter, rect, fraction, color32(color));
                }
            }
        }
        false
    }
}

/// Gives where it has been clicked. Its texture lasts, and is sent again only when it changes.
fn picture(ui: &mut egui::Ui, columns: usize, pixels: &[Color]) -> Option<[f32; 2]> {
    let longest = ui.input(|input| input.max_texture_side);
    let rows = pixels
        .len()
        .checked_div(columns)
        .filter(|rows| (1..=longest).contains(rows) && columns <= longest)?;
    let pixels = Vec::from_iter(pixels[..columns * rows].iter().map(|pixel| color32(*pixel)));
    let image = Arc::new(egui::ColorImage::new([columns, rows], pixels));
    let width = ui.available_width().min(MENU_WIDTH);
    let (rect, response) = ui.allocate_exact_size(
        vec2(width, width * rows as f32 / columns as f32),
        egui::Sense::click(),
    );
    let kept: Option<(Arc<egui::ColorImage>, egui::TextureHandle)> =
        ui.data(|data| data.get_temp(response.id));
    let texture = match kept {
        Some((shown, texture)) if shown == image => texture,
        _ => ui
            .ctx()
            .load_texture("picture", Arc::clone(&image), egui::TextureOptions::NEAREST),
    };
    let whole = Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
    ui.painter()
        .image(texture.id(), rect, whole, Color32::WHITE);
    ui.data_mut(|data| data.insert_temp(response.id, (image, texture)));
    let at = response
        .interact_pointer_pos()
        .filter(|_| response.clicked() || response.secondary_clicked())?;
    Some(((at - rect.min) / rect.size()).into())
}

/// By its hint, so that a field keeps the keyboard while lines appear above it.
fn field_id(hint: &Text) -> Id {
    Id::unique(("text field", &hint.words))
}

fn alignment(anchor: Anchor) -> Align2 {
    let aligns = [Align::Min, Align::Center, Align::Max];
    let place = anchor as usize;
    Align2([aligns[place % 3], aligns[place / 3]])
}

fn rich(text: Text) -> egui::RichText {
    let mut rich = egui::RichText::new(text.words);
    if let Some(size) = text.size {
        rich = rich.size(size);
    }
    match text.color {
        Some(color) => rich.color(color32(color)),
        None => rich,
    }
}

/// A shadow keeps text legible over any scene.
fn shadowed(painter: &egui::Painter, at: Pos2, galley: Arc<egui::Galley>) {
    let shade = Color32::from_black_alpha(220);
    painter.galley_with_override_text_color(at + Vec2::ONE, Arc::clone(&galley), shade);
    painter.galley(at, galley, style::INK);
}

fn bar(painter: &egui::Painter, rect: Rect, fraction: f32, color: Color32) {
    painter.rect_filled(rect.expand(1.0), 3, Color32::from_black_alpha(200));
    if fraction > 0.0 {
        let right = rect.left() + rect.width() * fraction.min(1.0);
        painter.rect_filled(rect.with_max_x(right), 2, color);
    }
}

//! How the UI looks unless a game restyles it: large and dark, to be read over a moving scene.

use tnx_core::Color;

use tnx_render::ui::egui::{self, Color32, FontId, Stroke, TextStyle, vec2};

pub(crate) const INK: Color32 = Color32::from_rgb(236, 240, 248);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(64, 132, 240);
pub(super) const SMALL: f32 = 15.0;

pub(super) fn color32(color: Color) -> Color32 {
    let [red, green, blue, alpha] = color.channels();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(super) fn backdrop(margin: i8) -> egui::Frame {
    egui::Frame::NONE
        .fill(Color32::from_rgba_unmultiplied(14, 17, 28, 240))
        .stroke(Stroke::new(1.0, Color32::from_rgb(52, 60, 86)))
        .corner_radius(10)
        .inner_margin(margin)
}

pub(super) fn apply(style: &mut egui::Style) {
    for text in [TextStyle::Body, TextStyle::Button] {
        style.text_styles.insert(text, FontId::proportional(18.0));
    }
    // A picture of the last tick must not catch anything half faded in.
    style.animation_time = 0.0;
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(10.0, 8.0);
    style.spacing.button_padding = vec2(16.0, 7.0);
    style.visuals.selection.bg_fill = ACCENT;
    style.visuals.selection.stroke.color = INK;
    let widgets = &mut style.visuals.widgets;
    widgets.noninteractive.fg_stroke.color = INK;
    widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 60, 86);
    for (state, fill) in [
        (&mut widgets.inactive, Color32::from_rgb(42, 52, 82)),
        (&mut widgets.hovered, Color32::from_rgb(58, 84, 146)),
        (&mut widgets.active, ACCENT),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (fill, fill);
        state.fg_stroke.color = INK;
        state.corner_radius = 6.into();
    }
}

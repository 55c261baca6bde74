//! A widget for each shape of value.
//!
//! Invariant: words change only when their widget is worked, and then to a valid value.

use std::ops::RangeInclusive;

use tnx_core::reflect::{self, Mirror, Shape};
use tnx_core::{Angle, EntityId, Fixed32, Quat, Unit32};

use tnx_render::ui::egui::{self, DragValue};

const NAME_WIDTH: f32 = 84.0;

/// The most elements of an array that are shown.
const MAX_ELEMENTS: usize = 256;

pub(crate) struct Widgets<'a, 'w> {
    mirror: &'a Mirror<'w>,
    may_edit: bool,
    /// The entity whose handle has been clicked.
    pub followed: Option<EntityId>,
}

impl<'a, 'w> Widgets<'a, 'w> {
    pub fn new(mirror: &'a Mirror<'w>, may_edit: bool) -> Self {
        Self {
            mirror,
            may_edit,
            followed: None,
        }
    }

    /// The parts of a value, one below the other.
    pub fn members(&mut self, ui: &mut egui::Ui, shape: &Shape, mut words: &mut [u32]) {
        let mut part = |name: &str, shape: &Shape| {
            let own = words.split_off_mut(..shape.words()).unwrap_or_default();
            self.field(ui, name, shape, own);
        };
        match *shape {
            Shape::Struct(parts) => parts
                .members
                .iter()
                .for_each(|member| part(member.name, member.shape)),
            Shape::Array(element, len) => {
                (0..len.min(MAX_ELEMENTS)).for_each(|at| part(&format!("[{at}]"), element));
            }
            _ => part("", shape),
        }
    }

    pub fn field(&mut self, ui: &mut egui::Ui, name: &str, shape: &Shape, words: &mut [u32]) {
        if matches!(shape, Shape::Struct(_) | Shape::Array(..)) {
            ui.collapsing(name, |ui| self.members(ui, shape, words));
            return;
        }
        named(ui, name, |ui| self.value(ui, shape, words));
    }

    pub fn link(&mut self, ui: &mut egui::Ui, target: EntityId) {
        let link = egui::Link::new(format!("{target:?}"));
        if ui
            .add_enabled(self.mirror.0.contains(target), link)
            .clicked()
        {
            self.followed = Some(target);
        }
    }

    pub fn value(&mut self, ui: &mut egui::Ui, shape: &Shape, words: &mut [u32]) {
        if let Some(target) = self.mirror.target(shape, words) {
            self.link(ui, target);
        } else if let Shape::Option(inner) = shape {
            let mut is_some = words[0] != 0;
            let switch = egui::Checkbox::without_text(&mut is_some);
            if ui.add_enabled(self.may_edit, switch).changed() {
                words.fill(0);
                if is_some {
                    words[0] = 1;
                    inner.write_default(&mut words[1..]);
                }
            }
            match is_some {
                true => _ = ui.scope(|ui| self.value(ui, inner, &mut words[1..])),
                false => _ = ui.weak("None"),
            }
        } else if matches!(shape, Shape::Struct(_) | Shape::Array(..)) {
            ui.vertical(|ui| self.members(ui, shape, words));
        } else {
            ui.add_enabled_ui(self.may_edit, |ui| leaf(ui, shape, words));
        }
    }
}

/// One line: a name, and then its value.
pub(crate) fn named(ui: &mut egui::Ui, name: &str, value: impl FnOnce(&mut egui::Ui)) {
    ui.push_id(name, |ui| {
        ui.horizontal(|ui| {
            let taken = ui.label(name).rect.width();
            ui.add_space((NAME_WIDTH - taken).max(0.0));
            value(ui);
        });
    });
}

fn leaf(ui: &mut egui::Ui, shape: &Shape, words: &mut [u32]) {
    const WORD: RangeInclusive<i128> = i32::MIN as i128..=i32::MAX as i128;
    const LONG: RangeInclusive<i128> = i64::MIN as i128..=i64::MAX as i128;
    match *shape {
        Shape::Bool => {
            let mut value = words[0] != 0;
            if ui.checkbox(&mut value, "").changed() {
                words[0] = value.into();
            }
        }
        Shape::Int { bits, signed } => {
            let least = if signed { -(1 << (bits - 1)) } else { 0 };
            number(ui, words, least..=least + (1 << bits) - 1, 1.0, "");
        }
        Shape::Fixed32 | Shape::Vec3 => {
            (words.chunks_mut(1)).for_each(|axis| number(ui, axis, WORD, 2_f64.powi(14), ""));
        }
        Shape::Fixed64 => number(ui, words, LONG, 2_f64.powi(28), ""),
        Shape::Unit32 => number(ui, words, WORD, 2_f64.powi(30), ""),
        Shape::Angle => number(ui, words, WORD, 2_f64.powi(32) / 360.0, "°"),
        Shape::TurnRate => number(ui, words, LONG, 2_f64.powi(32) / 360.0, "°/s"),
        Shape::Quat => rotation(ui, words),
        Shape::Float => {
            let mut value = f32::from_bits(words[0]);
            if ui.add(DragValue::new(&mut value).speed(0.01)).changed() && value.is_finite() {
                words[0] = value.to_bits();
            }
        }
        Shape::Color => {
            color_button(ui, &mut words[0]);
            ui.weak(reflect::show(shape, words));
        }
        Shape::Enum(variants) => {
            let menu =
                egui::ComboBox::from_id_salt("variant").selected_text(reflect::show(shape, words));
            menu.show_ui(ui, |ui| {
                for variant in variants.variants {
                    ui.selectable_value(&mut words[0], variant.word, variant.name);
                }
            });
        }
        _ => _ = ui.weak(reflect::show(shape, words)),
    }
}

pub(crate) fn color_button(ui: &mut egui::Ui, word: &mut u32) {
    let mut channels = word.to_le_bytes();
    if (ui.color_edit_button_srgba_unmultiplied(&mut channels)).changed() {
        *word = u32::from_le_bytes(channels);
    }
}

/// An integer of one or two words within `range`, of which `unit` steps show as 1.
fn number(
    ui: &mut egui::Ui,
    words: &mut [u32],
    range: RangeInclusive<i128>,
    unit: f64,
    suffix: &str,
) {
    let high = u64::from(words.get(1).copied().unwrap_or(0));
    let steps: i128 = match (words.len(), *range.start() < 0) {
        (1, true) => (words[0] as i32).into(),
        (_, true) => ((high << 32 | u64::from(words[0])) as i64).into(),
        (_, false) => (high << 32 | u64::from(words[0])).into(),
    };
    let (speed, decimals) = if unit == 1.0 { (0.25, 0) } else { (0.02, 3) };
    if let Some(value) = drag(ui, steps as f64 / unit, speed, decimals, suffix) {
        let steps = ((value * unit).round() as i128).clamp(*range.start(), *range.end());
        (words.iter_mut().zip([0, 32])).for_each(|(word, shift)| *word = (steps >> shift) as u32);
    }
}

/// The new value, if it has been dragged or typed.
fn drag(ui: &mut egui::Ui, old: f64, speed: f64, decimals: usize, suffix: &str) -> Option<f64> {
    let mut value = old;
    let speed = if suffix == "°" { 0.5 } else { speed };
    let widget = DragValue::new(&mut value)
        .speed(speed)
        .fixed_decimals(decimals)
        .suffix(suffix);
    let is_changed = ui.add(widget.update_while_editing(false)).changed();
    (is_changed && value.is_finite() && value != old).then_some(value)
}

fn rotation(ui: &mut egui::Ui, words: &mut [u32]) {
    let unit = |at: usize| Unit32::from_bits(words[at] as i32);
    let old = degrees_of(Quat::new(unit(0), unit(1), unit(2), unit(3)));
    let dragged = old.map(|degrees| drag(ui, degrees, 0.5, 1, "°"));
    if dragged.iter().any(Option::is_some) {
        let new = rotation_of([0, 1, 2].map(|axis| dragged[axis].unwrap_or(old[axis])));
        words.copy_from_slice(&[new.x, new.y, new.z, new.w].map(|part| part.to_bits() as u32));
    }
}

/// Pitch about X, yaw about Y and roll about Z. Roll applies first, and yaw last.
fn rotation_of(degrees: [f64; 3]) -> Quat {
    let [pitch, yaw, roll] =
        degrees.map(|turn| Angle::from_degrees(Fixed32::from_num(turn % 360.0)));
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Quat::from_rotation_z(roll)
}

fn degrees_of(rotation: Quat) -> [f64; 3] {
    let [x, y, z, w] = [rotation.x, rotation.y, rotation.z, rotation.w].map(Unit32::to_num::<f64>);
    let rise = (2.0 * (w * x - y * z)).clamp(-1.0, 1.0);
    let (yaw, roll) = if rise.abs() > 0.999_999 {
        // Straight up or down, yaw and roll are one turn.
        (2.0 * y.atan2(w), 0.0)
    } else {
        (
            (2.0 * (w * y + x * z)).atan2(1.0 - 2.0 * (x * x + y * y)),
            (2.0 * (w * z + x * y)).atan2(1.0 - 2.0 * (x * x + z * z)),
        )
    };
    [rise.asin(), yaw, roll].map(f64::to_degrees)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_angles_that_are_shown_make_the_same_rotation(
            pitch in prop_oneof![Just(90.0), Just(-90.0), -180.0..180.0],
            yaw in -180.0..180.0,
            roll in -180.0..180.0,
        ) {
            let rotation = rotation_of([pitch, yaw, roll]);
            let again = rotation_of(degrees_of(rotation));
            prop_assert!(rotation.dot(again).to_num::<f64>().abs() > 0.999_99);
        }
    }
}

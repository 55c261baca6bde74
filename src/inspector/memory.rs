//! The two arenas and the dirty set, as pictures. Each entity type has a hue.

use std::ops::Range;

use tnx_core::publish::BLOCK_SLOTS;
use tnx_core::reflect::{BlockView, Mirror};

use tnx_render::ui::egui::{self, Color32, ColorImage, Rect, TextureOptions, ecolor::Hsva, vec2};

/// The dirty set's picture is this wide. It is at most as high, up to a million slots.
const SIDE: usize = 128;
const FREE: Color32 = Color32::from_rgb(6, 8, 12);
const DIRTY: Color32 = Color32::from_rgb(255, 236, 170);

#[derive(Default)]
pub(super) struct Memory {
    texture: Option<egui::TextureHandle>,
}

fn hue(kind: usize, value: f32) -> Color32 {
    Hsva::new((0.58 + kind as f32 * 0.382).fract(), 0.8, value, 1.0).into()
}

fn count(mask: &[u64]) -> usize {
    mask.iter().map(|word| word.count_ones() as usize).sum()
}

impl Memory {
    pub fn show(&mut self, ui: &mut egui::Ui, mirror: &Mirror<'_>) {
        let layout = mirror.0.layout();
        let blocks = mirror.blocks();
        let types = mirror.entity_types();
        arena(
            ui,
            ["Render", "Dual"],
            [layout.render, layout.dual],
            &blocks,
        );
        arena(ui, ["Phys", "Logic"], [layout.phys, layout.logic], &blocks);

        let dirty: usize = blocks.iter().map(|block| count(&block.dirty)).sum();
        ui.horizontal(|ui| {
            ui.label("Dirty");
            ui.weak(format!("{dirty} slots, of {} entities", mirror.0.len()));
        });
        if blocks.is_empty() {
            return;
        }
        let image = picture(&blocks);
        let options = TextureOptions::NEAREST;
        let size =
            vec2(1.0, (image.height() as f32 / SIDE as f32).min(0.75)) * ui.available_width();
        let texture = match &mut self.texture {
            Some(texture) => {
                texture.set(image, options);
                texture
            }
            none => none.insert(ui.ctx().load_texture("dirty set", image, options)),
        };
        ui.image((texture.id(), size));
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(DIRTY, "dirty");
            for (kind, (info, _)) in types.iter().enumerate().filter(|(_, (_, live))| *live > 0) {
                ui.colored_label(hue(kind, 1.0), info.name);
            }
        });
    }
}

/// One arena, which its two groups fill from opposite ends. Each block is as high as it is full.
fn arena(
    ui: &mut egui::Ui,
    names: [&str; 2],
    [low, high]: [Range<usize>; 2],
    blocks: &[BlockView],
) {
    let [first, last, all] =
        [low.len(), high.len(), high.end - low.start].map(|slots| slots / BLOCK_SLOTS);
    ui.horizontal(|ui| {
        ui.label(format!("{} {first} → ← {last} {}", names[0], names[1]));
        ui.weak(format!("of {all} blocks"));
    });
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 18.0));
    ui.painter().rect_filled(rect, 0, FREE);
    // The free middle is drawn short, or a large capacity would leave the blocks no room.
    let shown = all.min(2 * (first + last) + 16).max(1);
    let width = rect.width() / shown as f32;
    for block in blocks
        .iter()
        .filter(|block| (low.start..high.end).contains(&block.first))
    {
        let place = match low.contains(&block.first) {
            true => (block.first - low.start) / BLOCK_SLOTS,
            false => shown.saturating_sub((high.end - block.first) / BLOCK_SLOTS),
        };
        let corner = rect.min + vec2(place as f32 * width, 0.0);
        let whole = Rect::from_min_size(corner, vec2(width, rect.height()));
        let fullness = count(&block.alive) as f32 / BLOCK_SLOTS as f32;
        let filled = whole.with_min_y(whole.bottom() - whole.height() * fullness);
        ui.painter().rect_filled(whole, 0, hue(block.kind, 0.1));
        ui.painter().rect_filled(filled, 0, hue(block.kind, 0.9));
    }
}

/// The slots of all blocks in use, in rows. In a large world a pixel stands for up to 64 slots, and
/// is as bright as the share of them that is dirty.
fn picture(blocks: &[BlockView]) -> ColorImage {
    let slots = (blocks.len() * BLOCK_SLOTS)
        .div_ceil(SIDE * SIDE)
        .next_power_of_two()
        .min(64);
    let mask = u64::MAX >> (64 - slots);
    let mut pixels = Vec::new();
    for block in blocks {
        let clean = hue(block.kind, 0.3);
        for (alive, dirty) in block.alive.iter().zip(&block.dirty) {
            pixels.extend((0..64).step_by(slots).map(|shift| {
                match (alive >> shift & mask, (dirty >> shift & mask).count_ones()) {
                    (0, 0) => FREE,
                    (_, 0) => clean,
                    (_, some) => clean.lerp_to_gamma(DIRTY, 0.4 + 0.6 * some as f32 / slots as f32),
                }
            }));
        }
    }
    let width = SIDE.max(pixels.len().isqrt().next_power_of_two() / 2);
    pixels.resize(pixels.len().next_multiple_of(width), FREE);
    ColorImage::new([width, pixels.len() / width], pixels)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_shows_one_dirty_slot_in_a_world_of_any_size() {
        for (count, dirty_pixel) in [(1, 130), (1000, 2)] {
            let block = BlockView {
                kind: 0,
                first: 0,
                alive: [u64::MAX; 16],
                dirty: [0; 16],
            };
            let mut blocks = vec![block; count];
            blocks[0].dirty[2] = 1 << 2;
            let image = picture(&blocks);
            let pixels = image.pixels().iter().enumerate();
            let lit: Vec<_> = pixels
                .filter(|(_, pixel)| ![FREE, hue(0, 0.3)].contains(pixel))
                .collect();
            assert_eq!((lit.len(), lit[0].0), (1, dirty_pixel));
            assert!(image.pixels().len() <= SIDE * SIDE);
        }
    }
}

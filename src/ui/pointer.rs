//! What the pointer means in the world: a line of sight, or a box that it has dragged.

use tnx_core::{Entity, Selection, Vec3, World};
use tnx_render::ui::egui::{self, Color32, Id, Pos2, Rect};

use super::projector::Projector;

pub(super) fn ray(context: &egui::Context, projector: &Projector) -> Option<(Vec3, Vec3)> {
    let at = context.pointer_latest_pos()?;
    Some(projector.view_at(at)?.ray(projector.pixel(at)))
}

/// `is_pressed` says whether the left button has just gone down over the scene.
pub(super) fn select<E: Entity>(
    (context, projector): (&egui::Context, &Projector),
    is_pressed: bool,
    world: &World,
    filter: impl FnMut(&E) -> bool,
) -> Option<Selection<E>> {
    let id = Id::unique(("selection", E::NAME));
    let (press, at, is_down) = context.input(|input| {
        // A quick drag has begun and ended since the last frame.
        let press = input.events.iter().find_map(|event| match *event {
            egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed: true,
                ..
            } => Some(pos),
            _ => None,
        });
        (
            press.or(input.pointer.press_origin()),
            input.pointer.latest_pos(),
            input.pointer.primary_down(),
        )
    });
    let earlier: Option<[Pos2; 2]> = context.data(|data| data.get_temp(id));
    let [from, last] = (press.or(at).filter(|_| is_pressed).map(|press| [press; 2])).or(earlier)?;
    let to = at.unwrap_or(last);
    if is_down {
        context.data_mut(|data| data.insert_temp(id, [from, to]));
        let edge = egui::Stroke::new(1.5, Color32::WHITE);
        let painter = context.layer_painter(egui::LayerId::background());
        painter.rect(
            Rect::from_two_pos(from, to),
            0,
            Color32::from_white_alpha(16),
            edge,
            egui::StrokeKind::Middle,
        );
        return None;
    }
    context.data_mut(|data| data.remove::<[Pos2; 2]>(id));
    let corners = [from, to].map(|corner| projector.pixel(corner));
    Some(projector.view_at(from)?.select(world, corners, filter))
}

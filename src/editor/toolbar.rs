//! The row of buttons at the top, the line at the bottom, and the question before a file is overwritten.

use tnx_core::World;
use tnx_render::ui::egui::{self, Color32, DragValue};

use super::brush::{Brush, MAX_SQUARES};
use super::commands::{Command, KEYS};
use super::desk::Desk;
use super::handles::Tool;

/// Gives the command whose button has been clicked.
pub(super) fn tools(ui: &mut egui::Ui, desk: &mut Desk, brush: &mut Brush) -> Option<Command> {
    let mut clicked = None;
    let mut button = |ui: &mut egui::Ui, desk: &mut Desk, text: &str, command, is_enabled| {
        let is_on =
            command == Command::Use(desk.tool) || (command == Command::Snap && desk.snap.is_on);
        let mut keys = KEYS
            .iter()
            .filter(|it| it.0 == command)
            .map(|it| ui.ctx().format_shortcut(&it.1));
        let hint = keys.next().unwrap_or_default();
        if ui
            .add_enabled(is_enabled, egui::Button::new(text).selected(is_on))
            .on_hover_text(hint)
            .clicked()
        {
            clicked = Some(command);
        }
    };
    let [can_undo, can_redo] = desk.editor.has_steps();
    let selected = desk.selection().len();
    let play = if desk.play.is_some() { "Stop" } else { "Play" };
    let groups: [&[_]; 3] = [
        &[
            (play, Command::Play, true),
            ("Save", Command::Save, true),
            ("Undo", Command::Undo, can_undo),
            ("Redo", Command::Redo, can_redo),
        ],
        &[
            ("Drop", Command::Drop, selected > 0),
            ("Duplicate", Command::Duplicate, selected > 0),
            ("Delete", Command::Delete, selected > 0),
            ("Attach", Command::Attach, selected > 1),
            ("Detach", Command::Detach, selected > 0),
        ],
        &[
            ("Move", Tool::Move),
            ("Turn", Tool::Turn),
            ("Scale", Tool::Scale),
            ("Paint", Tool::Paint),
        ]
        .map(|(text, tool)| (text, Command::Use(tool), true)),
    ];
    for group in groups {
        group
            .iter()
            .for_each(|&(text, command, is_enabled)| button(ui, desk, text, command, is_enabled));
        ui.separator();
    }
    fn metres(value: &mut f64, most: f64) -> DragValue<'_> {
        DragValue::new(value)
            .speed(0.02)
            .range(0.01..=most)
            .suffix(" m")
    }
    if desk.tool == Tool::Paint {
        ui.add(metres(&mut brush.radius, brush.spacing * MAX_SQUARES).prefix("Radius "));
        ui.add(metres(&mut brush.spacing, 100.0).prefix("Spacing "));
        ui.toggle_value(&mut brush.scatters, "Scatter");
    } else {
        button(ui, desk, "Snap", Command::Snap, true);
        ui.add(metres(&mut desk.snap.metres, 100.0));
        ui.add(
            DragValue::new(&mut desk.snap.degrees)
                .range(1.0..=180.0)
                .suffix("°"),
        );
    }
    clicked
}

pub(super) fn status(ui: &mut egui::Ui, desk: &Desk, world: &World) {
    ui.horizontal(|ui| {
        ui.weak(format!(
            "{} entities, {} selected",
            world.len(),
            desk.selection().len()
        ));
        let (message, is_error) = match desk.editor.mistake() {
            Some(mistake) => (&mistake.message, &true),
            None => (&desk.message.0, &desk.message.1),
        };
        let color = if *is_error {
            Color32::from_rgb(255, 120, 110)
        } else {
            ui.visuals().text_color()
        };
        let advice = (desk.tool == Tool::Paint && message.is_empty())
            .then_some("Select an entity, and drag to paint copies of it. Shift rubs them out.");
        ui.add(
            egui::Label::new(egui::RichText::new(advice.unwrap_or(message)).color(color))
                .truncate(),
        );
    });
}

pub(super) fn ask_to_overwrite(context: &egui::Context, desk: &mut Desk, world: &mut World) {
    if !desk.is_asking {
        return;
    }
    let modal = egui::Modal::new(egui::Id::unique("overwrite")).show(context, |ui| {
        ui.label(format!(
            "Another program has changed {}.",
            desk.editor.path().display()
        ));
        let choices = ["Overwrite it", "Load it (Undo brings mine back)", "Cancel"];
        ui.vertical_centered_justified(|ui| choices.map(|text| ui.button(text).clicked()))
            .inner
    });
    desk.is_asking = !modal.should_close() && !modal.inner.contains(&true);
    match modal.inner {
        [true, ..] => desk.save(true),
        [_, true, _] => {
            let reverted = desk.editor.revert(world);
            desk.check(reverted);
            desk.select([]);
        }
        _ => {}
    }
}

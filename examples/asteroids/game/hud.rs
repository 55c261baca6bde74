//! The UI. It reads the world, and can change it only as a player does: by input.

use super::display::Readout;
use super::rules::Scored;
use super::ship::Controls;
use tnx::prelude::*;

const GOLD: Color = Color::hex(0xffe27a);
/// For how many ticks the points of a rock float above where it was.
const FLOAT_TICKS: u64 = 400;

/// What the UI remembers from frame to frame. None of it is simulation state.
#[derive(Default)]
pub struct Hud {
    floating: Vec<tnx::Notice<Scored>>,
    shows_options: bool,
}

impl Hud {
    pub fn show(&mut self, ui: &mut Ui) {
        let Readout { score, lives, wave } = ui.world().shared();
        ui.hud(Anchor::TopLeft, |ui| {
            ui.heading(Text::new(format!("{score:06}")).color(GOLD));
        });
        ui.hud(Anchor::Top, |ui| {
            ui.heading(format!("Wave {}", wave.max(1)))
        });
        ui.hud(Anchor::TopRight, |ui| {
            let ships = "▲".repeat(lives.min(9) as usize);
            ui.heading(Text::new(ships).color(Color::hex(0x60d8ff)));
        });
        ui.hud(Anchor::Bottom, |ui| {
            ui.label(Text::new("Arrows fly   Space fires   Esc options   F1 inspector").size(14.0));
        });
        self.float_points(ui);

        self.shows_options ^= ui.pressed(Control::Escape);
        if self.shows_options {
            self.options(ui);
        } else if lives == 0 && wave > 0 {
            ui.menu("Game over", |ui| {
                ui.label(format!("{score} points, in wave {wave}"));
                if ui.button("Play again") {
                    ui.tap(0, |controls: &mut Controls| &mut controls.restart);
                }
                if ui.button("Quit") {
                    ui.quit();
                }
            });
        }
    }

    fn float_points(&mut self, ui: &mut Ui) {
        let now = ui.world().tick();
        for notice in ui.world().notices::<Scored>() {
            match notice.status {
                Status::Predicted => self.floating.push(notice),
                Status::Retracted => self.floating.retain(|shown| shown.id != notice.id),
                Status::Confirmed => {}
            }
        }
        self.floating
            .retain(|shown| (shown.tick..shown.tick + FLOAT_TICKS).contains(&now));
        for shown in &self.floating {
            let risen = Vec3::Z * (fx!(-2) * (now - shown.tick) as i32 / FLOAT_TICKS as i32);
            let points = Text::new(format!("+{}", shown.event.points)).color(GOLD);
            ui.label_at(shown.event.position + risen, points.size(20.0));
        }
    }

    fn options(&mut self, ui: &mut Ui) {
        ui.menu("Options", |ui| {
            let mut volumes = *ui.audio().volumes();
            ui.slider("Music", &mut volumes.music);
            ui.slider("Effects", &mut volumes.effects);
            *ui.audio().volumes() = volumes;
            if ui.button("Back") {
                self.shows_options = false;
            }
            if ui.button("Quit") {
                ui.quit();
            }
        });
    }
}

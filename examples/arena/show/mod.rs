//! What players see over the scene, and what they hear. It reads the world, and changes it only by
//! requests, which enter the simulation as input does.
//!
//! | File | Shows |
//! |---|---|
//! | `screens.rs` | Menus and a lobby |
//! | `hud.rs` | A HUD for each part of a split screen, and labels in the world |
//! | `chat.rs` | Messages that are no part of the simulation |
//! | `sounds.rs` | Sound for events, loops and music |

#[cfg(feature = "net")]
mod chat;
mod hud;
mod screens;
mod sounds;

use crate::game::TEAM_COLORS;
use tnx::prelude::*;

const GREY: Color = Color::hex(0xa8b0c4);

/// Gives the game its screens, its sound and its chat.
pub fn dress(app: App) -> App {
    // The title has no level, and so no Director: this looks up at the sky.
    let app = app.camera(Camera::orbit(
        Vec3::ZERO,
        fx!(110),
        Angle::from_degrees(fx!(34)),
        Angle::from_degrees(fx!(-9)),
    ));
    #[cfg(feature = "net")]
    let app = chat::add(app);
    let mut menu = tnx::GameMenu::default();
    app.ui(move |ui| screens::show(ui, &mut menu))
        .sound(sounds::sounds())
}

fn team_color(soul: &Soul) -> Color {
    (soul.team()).map_or(GREY, |team| TEAM_COLORS[team as usize % 2])
}

fn hint(ui: &mut Ui, keys: &str) {
    ui.hud(Anchor::Bottom, |ui| ui.label(Text::new(keys).size(14.0)));
}

fn seconds(ticks: u32) -> u32 {
    ticks.div_ceil(tnx::TICK_RATE)
}

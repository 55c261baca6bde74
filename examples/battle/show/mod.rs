//! The HUD, the minimap and the mouse.

mod command;
mod hud;
mod minimap;

use tnx::prelude::*;

pub fn add(app: App) -> App {
    let mut command = command::Command::default();
    let app = app.ui(hud::hud).ui(move |ui| command.show(ui));
    #[cfg(feature = "net")]
    let app = hud::add_truce_button(app);
    app
}

//! The models, the HUD, the minimap and the mouse.

#[cfg(feature = "net")]
mod admin;
mod command;
mod hud;
mod minimap;

use tnx::prelude::*;

pub fn add(app: App) -> App {
    let mut command = command::Command::default();
    let app = app
        .asset_bytes("soldier.glb", include_bytes!("../assets/soldier.glb"))
        .asset_bytes("rider.glb", include_bytes!("../assets/rider.glb"))
        .asset_bytes("hero.glb", include_bytes!("../assets/hero.glb"))
        .asset_bytes("water.wgsl", include_bytes!("../assets/water.wgsl"))
        .ui(hud::hud)
        .ui(move |ui| command.show(ui))
        .ui(tnx::GameMenu::standard("Battle"));
    #[cfg(feature = "net")]
    let app = admin::add_truce_button(app);
    app
}

//! A game framework that turns plain structs into deterministic SIMD sweeps at 512 Hz.

// The macros' code names this crate.
#[cfg(test)]
extern crate self as tnx;

pub mod prelude;

mod app;
mod audio;
#[cfg(any(feature = "physics", feature = "render"))]
mod clips;
#[cfg(feature = "editor")]
mod editor;
#[cfg(any(feature = "physics", feature = "render"))]
mod height_image;
#[cfg(feature = "render")]
mod inspector;
mod loaded_files;
mod menu;
#[cfg(feature = "physics")]
mod model_shape;
mod session;
mod ui;
mod uploads;
mod window;

#[cfg(feature = "net")]
pub use app::Net;
pub use app::{App, Frame, NetFlags, RunFlags};
#[cfg(feature = "audio")]
pub use audio::Mixer;
pub use audio::{Audio, Sound, Volumes};
#[cfg(any(feature = "physics", feature = "render"))]
pub use clips::load_clips;
#[cfg(any(feature = "physics", feature = "render"))]
pub use height_image::load_height_map;
pub use menu::GameMenu;
#[cfg(feature = "physics")]
pub use model_shape::ModelShape;
pub use session::{Guest, LocalGame, Session, SessionStatus};
pub use tnx_core::*;
#[cfg(any(feature = "physics", feature = "render"))]
pub use tnx_model::Clips;
#[cfg(feature = "net")]
pub use tnx_net as net;
#[cfg(feature = "physics")]
pub use tnx_physics as physics;
#[cfg(feature = "render")]
pub use tnx_render::ui::egui;
#[cfg(feature = "render")]
pub use tnx_render::{CameraView, Picked};
pub use ui::{Anchor, NetReport, Text, Ui};
pub use window::WindowSettings;

/// Compiles and runs the manual's examples.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident = $path:literal,)*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }

    pages! {
        readme = "../README.md",
        tutorial = "../docs/tutorial.md",
        entities = "../docs/entities.md",
        hooks = "../docs/hooks.md",
        crowds = "../docs/crowds.md",
        constructs = "../docs/constructs.md",
        authority = "../docs/authority.md",
        flow = "../docs/flow.md",
        orders = "../docs/orders.md",
        rollback = "../docs/rollback.md",
        gameplay = "../docs/gameplay.md",
        saves = "../docs/saves.md",
        numbers = "../docs/numbers.md",
        ui = "../docs/ui.md",
        audio = "../docs/audio.md",
        effects = "../docs/effects.md",
    }

    #[cfg(feature = "physics")]
    pages! {
        models = "../docs/models.md",
        animation = "../docs/animation.md",
        physics = "../docs/physics.md",
        navigation = "../docs/navigation.md",
    }

    #[cfg(feature = "net")]
    pages! {
        networking = "../docs/networking.md",
        menus = "../docs/menus.md",
        channels = "../docs/channels.md",
    }
}

//! All that a game has told its [`App`](crate::App), as plain data.

use std::path::PathBuf;

use smart_default::SmartDefault;
use tnx_core::{Flow, Result, World, WorldBuilder};

use super::frame::{Frame, Presentation};
#[cfg(feature = "net")]
use super::net::Net;
use super::reload::Dev;
use crate::audio::Audio;
use crate::ui::Ui;

pub(super) type FrameHook = Box<dyn FnMut(&mut Frame<'_>) + Send>;
pub(super) type Bot = Box<dyn FnMut(&mut World) -> Result<()> + Send>;
pub(super) type InputHook = Box<dyn FnMut(&mut World, &mut Presentation) -> Result<()> + Send>;
#[cfg(feature = "net")]
pub(super) type NetHook = Box<dyn FnMut(&mut Net<'_>) -> Result<()> + Send>;
pub(super) type Setup = Box<dyn FnOnce(&mut World) -> Result<()>>;
pub(super) type UiHook = Box<dyn FnMut(&mut Ui<'_>) + Send>;
type SoundHook = Box<dyn FnMut(&mut Audio<'_>) + Send>;

/// What a game has said of its UI and its sound.
#[derive(Default)]
pub(super) struct PresentationHooks {
    pub(super) ui: Vec<UiHook>,
    pub(super) sound: Vec<SoundHook>,
    pub(super) lacks_inspector: bool,
}

pub(super) enum Scene {
    File(PathBuf),
    Text { name: String, text: String },
}

impl Scene {
    pub(super) fn load(self, world: &mut World) -> Result<()> {
        match self {
            Self::File(path) => world.load_scene(path).map(drop),
            Self::Text { name, text } => world.load_scene_str(&name, &text).map(drop),
        }
    }
}

#[derive(SmartDefault)]
pub(super) struct AppConfig {
    pub(super) name: String,
    #[default(World::builder())]
    pub(super) world: WorldBuilder,
    #[cfg(any(feature = "physics", feature = "render"))]
    pub(super) assets: tnx_model::Folder,
    pub(super) dev: Option<Dev>,
    /// Where to keep a recording in case of a crash.
    pub(super) crash_recording: Option<PathBuf>,
    pub(super) threads: Option<usize>,
    pub(super) scene: Option<Scene>,
    pub(super) setups: Vec<Setup>,
    pub(super) presentation: Presentation,
    pub(super) frame_hooks: Vec<FrameHook>,
    pub(super) declare_input: Option<Setup>,
    pub(super) flow: Option<Flow>,
    pub(super) first_pad_player: u32,
    pub(super) bindings: Option<PathBuf>,
    pub(super) input_hooks: Vec<InputHook>,
    pub(super) bots: Vec<Bot>,
    pub(super) presentation_hooks: PresentationHooks,
    #[cfg(feature = "net")]
    pub(super) net_hooks: Vec<NetHook>,
}

impl AppConfig {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            presentation: Presentation::new(name),
            ..Self::default()
        }
    }
}

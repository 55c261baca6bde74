//! The builder in which a game describes itself. Nothing is opened or started before `run`.

use std::ffi::OsString;
use std::path::PathBuf;

use tnx_core::{Angle, Camera, Fixed32, Flow, Input, Order, Result, Vec3, World, WorldBuilder};

use super::config::{AppConfig, Scene};
use super::flags::RunFlags;
use super::frame::Frame;
use super::launch::launch;
#[cfg(feature = "net")]
use super::net::Net;
use super::own_camera::{Orbit, OwnCamera};
use super::shipped::Shipped;
use crate::audio::Audio;
use crate::ui::Ui;

/// A game: a [`World`] with a window, a clock, input and the usual [`RunFlags`].
///
/// ```no_run
/// use tnx::prelude::*;
///
/// fn main() -> tnx::Result<()> {
///     App::new("swarm")
///         .capacity(100_000)
///         .scene("swarm.toml")
///         .on_frame(|frame| {
///             let entities = frame.world().len();
///             let fps = frame.fps();
///             frame.set_title(format_args!("{entities} entities at {fps:.0} fps"));
///         })
///         .run()
/// }
/// ```
#[must_use = "an App does nothing until `run`"]
pub struct App {
    config: AppConfig,
    flags: Option<RunFlags>,
    is_lockstep: bool,
    ends_with_host: bool,
    relay: Option<String>,
}

impl App {
    /// Starts to describe a game. The name is its window's first title, and tells its matches from other games' on a network.
    pub fn new(name: impl Into<String>) -> Self {
        // From here on the game may read its files.
        Shipped::find();
        Self {
            config: AppConfig::new(&name.into()),
            flags: None,
            is_lockstep: false,
            ends_with_host: false,
            relay: None,
        }
    }

    /// How many entities the world holds.
    pub fn capacity(mut self, entities: usize) -> Self {
        self.config.world = self.config.world.capacity(entities);
        self
    }

    /// How many ticks back a rollback or a correction can reach: at most 4,096. By default no
    /// history is kept.
    pub fn rollback(mut self, ticks: u64) -> Self {
        self.config.world = self.config.world.rollback(ticks);
        self
    }

    /// Changes the world's other settings. For its thread count, use [`threads`](Self::threads).
    pub fn configure(mut self, change: impl FnOnce(WorldBuilder) -> WorldBuilder) -> Self {
        self.config.world = change(self.config.world);
        self
    }

    /// The seed of the random streams, unless `--seed` gives another.
    pub fn seed(mut self, seed: u64) -> Self {
        self.config.world = self.config.world.seed(seed);
        self
    }

    /// How many threads share a tick, unless `--threads` says otherwise. The default is one for
    /// each core, less one for the Encoder in a run that draws.
    pub fn threads(mut self, threads: usize) -> Self {
        self.config.threads = Some(threads);
        self
    }

    /// The scene file that a new game starts from, unless `--scene` names another.
    pub fn scene(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.scene = Some(Scene::File(path.into()));
        self
    }

    /// As [`scene`](Self::scene), for text from `include_str!`. Errors call it `name`.
    pub fn scene_text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        let name = name.into();
        let text = text.into();
        self.config.scene = Some(Scene::Text { name, text });
        self
    }

    /// The folder in which models are named: `assets` by default. A relative one is looked for in
    /// the current folder, and then beside the program.
    #[cfg_attr(
        not(any(feature = "physics", feature = "render")),
        allow(unused_mut, unused_variables)
    )]
    pub fn assets(mut self, folder: impl Into<PathBuf>) -> Self {
        #[cfg(any(feature = "physics", feature = "render"))]
        {
            self.config.assets = self.config.assets.moved_to(folder);
        }
        self
    }

    /// A file of the asset folder from `include_bytes!`, so that the program draws it wherever it is
    /// copied. A real file of that name comes first.
    #[cfg_attr(
        not(any(feature = "physics", feature = "render")),
        allow(unused_mut, unused_variables)
    )]
    pub fn asset_bytes(mut self, name: &str, bytes: &'static [u8]) -> Self {
        #[cfg(any(feature = "physics", feature = "render"))]
        {
            self.config.assets = self.config.assets.embedding(name, bytes);
        }
        self
    }

    /// Prepares a new game, after its scene has loaded. `--load` skips both.
    pub fn setup(mut self, setup: impl FnOnce(&mut World) -> Result<()> + 'static) -> Self {
        self.config.setups.push(Box::new(setup));
        self
    }

    /// The size of the window, or of the picture off screen: 1280 by 720 by default.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.config.presentation.size = [width.max(1), height.max(1)];
        self
    }

    /// The camera of the frames in which no construct [shows](crate::Context::show) one. It stands
    /// still, and leaves the mouse to the game.
    pub fn camera(mut self, camera: Camera) -> Self {
        self.config.presentation.camera = OwnCamera::Still(camera);
        self
    }

    /// As [`camera`](Self::camera), for a [`Camera::orbit`] that dragging with the left button turns
    /// and the wheel zooms. By default there is one, 110 m from the origin.
    pub fn orbit_camera(
        mut self,
        target: Vec3,
        distance: Fixed32,
        yaw: Angle,
        pitch: Angle,
    ) -> Self {
        self.config.presentation.camera = OwnCamera::Orbit(Orbit {
            target,
            distance,
            yaw,
            pitch,
        });
        self
    }

    /// Runs once a frame after the Scalar Update, or every 8 ticks while nothing is drawn.
    /// It runs on the Brain, so it should be quick.
    pub fn on_frame(mut self, hook: impl FnMut(&mut Frame<'_>) + Send + 'static) -> Self {
        self.config.frame_hooks.push(Box::new(hook));
        self
    }

    /// Declares the game's `#[input]` struct, and how many players have one.
    pub fn input<I: Input>(mut self, players: u32) -> Self {
        self.config.declare_input = Some(Box::new(move |world| world.declare_input::<I>(players)));
        self
    }

    /// The game's states, levels and overlays. Its scene and setups go into the first state.
    pub fn flow(mut self, flow: Flow) -> Self {
        self.config.flow = Some(flow);
        self
    }

    /// The player of the first gamepad. By default that shares player 0 with the keyboard.
    pub fn pads_from(mut self, player: u32) -> Self {
        self.config.first_pad_player = player;
        self
    }

    /// The file in which players edit their bindings. If it is missing, a run with a window
    /// writes the defaults there.
    pub fn bindings(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.bindings = Some(path.into());
        self
    }

    /// Adds to each player's input once a frame, from outside the simulation: camera aim, say, or
    /// a picked target. The value that it edits lasts from frame to frame. `--bot` replaces it.
    pub fn extend_input<I: Input>(
        mut self,
        mut hook: impl FnMut(&Frame<'_>, u32, &mut I) + Send + 'static,
    ) -> Self {
        self.config
            .input_hooks
            .push(Box::new(move |world, presentation| {
                edit_actions(world, |world, player, actions| {
                    let frame = Frame {
                        world,
                        presentation,
                    };
                    hook(&frame, player, actions);
                })
            }));
        self
    }

    /// Plays the game under `--bot`. Before each tick it edits each player's actions, which last
    /// until it changes them.
    pub fn bot<I: Input>(
        mut self,
        mut bot: impl FnMut(&World, u32, &mut I) + Send + 'static,
    ) -> Self {
        self.config
            .bots
            .push(Box::new(move |world| edit_actions(world, &mut bot)));
        self
    }

    /// Gives orders under `--bot`. Before each tick it is asked for one from each player.
    pub fn bot_orders<T: Order>(
        mut self,
        mut bot: impl FnMut(&World, u32) -> Option<T> + Send + 'static,
    ) -> Self {
        self.config.bots.push(Box::new(move |world| {
            for seat in 0..world.local_players().len() {
                let player = world.local_players()[seat];
                if let Some(Err(error)) =
                    bot(world, player).map(|order| world.issue(player, &order))
                {
                    tracing::warn!("a bot's order was not sent: {error}");
                }
            }
            Ok(())
        }));
        self
    }

    /// Builds the game's menus, HUD and labels, once a frame and for `--screenshot`. It runs on the
    /// Brain, so it should be quick.
    pub fn ui(mut self, hook: impl FnMut(&mut Ui<'_>) + Send + 'static) -> Self {
        self.config.presentation_hooks.ui.push(Box::new(hook));
        self
    }

    /// Says what is heard, once a frame, in a run with a sound device or `--wav`.
    pub fn sound(mut self, hook: impl FnMut(&mut Audio<'_>) + Send + 'static) -> Self {
        self.config.presentation_hooks.sound.push(Box::new(hook));
        self
    }

    /// Whether F1 and `--inspect` open the inspector, as they do by default.
    pub fn inspector(mut self, is_offered: bool) -> Self {
        self.config.presentation_hooks.lacks_inspector = !is_offered;
        self
    }

    /// Runs before each tick, online or not, but not in a replay. An error ends the run.
    #[cfg(feature = "net")]
    pub fn on_net(mut self, hook: impl FnMut(&mut Net<'_>) -> Result<()> + Send + 'static) -> Self {
        self.config.net_hooks.push(Box::new(hook));
        self
    }

    /// Makes clients run only confirmed ticks, as `--lockstep` does. Their input delay then follows their ping.
    pub fn lockstep(mut self) -> Self {
        self.is_lockstep = true;
        self
    }

    /// The `tnx-relay` that gives this game's hosts their codes, such as `relay.example.org`, unless `--relay` names another.
    pub fn relay(mut self, address: impl Into<String>) -> Self {
        self.relay = Some(address.into());
        self
    }

    /// Makes a match end when its host leaves, for a game whose authority keeps what no other machine has.
    pub fn ends_with_host(mut self) -> Self {
        self.ends_with_host = true;
        self
    }

    /// The window's icon: a PNG of up to 1,024 pixels a side, from `include_bytes!`.
    pub fn icon(mut self, png: &'static [u8]) -> Self {
        self.config.presentation.window.icon = Some(png);
        self
    }

    /// Uses these flags, and leaves the command line alone.
    pub fn flags(mut self, flags: RunFlags) -> Self {
        self.flags = Some(flags);
        self
    }

    /// Reads the flags from `args`, program name first, instead of from the command line.
    /// On `--help` or a mistake, this prints and exits.
    pub fn args(self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.flags(RunFlags::parse_or_exit(args.into_iter().map(Into::into)))
    }

    /// Plays the game until it ends. Call this on the main thread, which becomes the Sentinel.
    /// Another game may follow on the same thread.
    ///
    /// # Errors
    /// If the game cannot start, draw, record or save, if one of its threads panics, or if
    /// `--sync-test` or `--replay` finds a desync.
    pub fn run(self) -> Result<()> {
        let mut flags = self
            .flags
            .unwrap_or_else(|| RunFlags::parse_or_exit(std::env::args_os()));
        flags.net.lockstep |= self.is_lockstep;
        flags.net.ends_with_host = self.ends_with_host;
        flags.net.relay = flags.net.relay.or(self.relay);
        launch(self.config, flags)
    }
}

fn edit_actions<I: Input>(
    world: &mut World,
    mut edit: impl FnMut(&World, u32, &mut I),
) -> Result<()> {
    // With no input declared there are no players, and asking for the first says so.
    if world.players() == 0 {
        world.sent_actions::<I>(0)?;
    }
    for seat in 0..world.local_players().len() {
        let player = world.local_players()[seat];
        let mut actions = world.sent_actions(player)?;
        edit(world, player, &mut actions);
        world.send_actions(player, &actions)?;
    }
    Ok(())
}

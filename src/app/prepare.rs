//! From a game's description and its flags to a Brain that is ready to start.

use std::num::NonZero;
use std::time::Duration;

use tnx_core::host::{Pool, Reload};
use tnx_core::netcode::Netcode;
use tnx_core::{Result, SyncTest, World};

use super::brain::Brain;
use super::config::{AppConfig, Scene, Setup};
#[cfg(feature = "editor")]
use super::editing;
use super::flags::RunFlags;
#[cfg(feature = "net")]
use super::online::{Hooks, Online};
use super::pacer::Pacer;
use super::presenter::Presenter;
use super::reload::{Notes, Reloader};
use super::saver::Saver;
use super::seats;
use super::stepper::Stepper;
use super::tick_times::TickTimes;
#[cfg(feature = "editor")]
use crate::editor::SceneEditor;

/// How long a run lasts that only makes a picture, unless `--ticks` says otherwise.
const PICTURE_TICKS: u64 = 512;

/// Builds and fills the world, and gives it to a Brain that has not started.
pub(super) fn prepare(mut app: AppConfig, flags: &RunFlags, is_drawn: bool) -> Result<Brain> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let spare = (cores - usize::from(is_drawn)).clamp(1, Pool::MAX_THREADS);
    let mut builder = (app.world).threads(flags.threads.or(app.threads).unwrap_or(spare));
    if let Some(simd) = flags.simd {
        builder = builder.simd(simd);
    }
    if let Some(seed) = flags.seed {
        builder = builder.seed(seed);
    }
    #[cfg(feature = "render")]
    {
        app.presentation.models = tnx_render::Models::new(app.assets.clone());
    }
    #[cfg(feature = "physics")]
    crate::ModelShape::supply(app.assets.clone());
    let mut world = builder.build()?;
    if flags.sync_test {
        world.keep_history(SyncTest::WINDOW);
    }

    if let Some(declare) = app.declare_input {
        declare(&mut world)?;
    }
    seats::check(&world, &flags.net)?;
    if let Some(path) = app.bindings.as_ref().filter(|path| path.exists()) {
        world.load_bindings(path)?;
    }
    world.pads_from(app.first_pad_player);
    let is_paced = is_drawn || flags.realtime || flags.net.is_online();
    world.wait_for_levels(!is_paced);
    let follows_scenes = Reloader::follows_scenes(flags, is_paced, app.dev.as_ref());
    if follows_scenes {
        world.keep_scenes(app.dev.is_some());
    }
    let flow = app.flow.unwrap_or_default();
    let scene = flags.scene.clone().map(Scene::File).or(app.scene);
    #[cfg_attr(not(feature = "net"), allow(unused_mut))]
    let mut notes = match (&app.dev, &scene) {
        (Some(dev), Some(Scene::Text { name, text })) => {
            dev.take_over(&mut world, &flow, &[(name, text)])?
        }
        (Some(dev), _) => dev.take_over(&mut world, &flow, &[])?,
        (None, _) => Notes::default(),
    };
    let begun = match notes.has_world {
        true => Ok(()),
        false => {
            (world.declare_flow(flow)).and_then(|()| begin(&mut world, scene, app.setups, flags))
        }
    };
    #[cfg(feature = "editor")]
    let mut editor = None;
    #[cfg(feature = "editor")]
    let begun = match flags.edit.as_deref().filter(|_| editing::is_editor(flags)) {
        Some(path) => {
            let states = tnx_core::reflect::Mirror(&mut world).states();
            world = editing::stage(world)?;
            let models = app.presentation.models.clone();
            let editor = editor.insert(SceneEditor::open(path, &mut world, models, states)?);
            notes
                .editor
                .into_iter()
                .for_each(|view| editor.set_view(view));
            // A scene that is still to be built may lack what the game needs.
            begun.unwrap_or_else(|error| {
                tracing::warn!("the game cannot start in this scene yet: {error}")
            });
            Ok(())
        }
        None => begun,
    };
    begun?;
    #[cfg_attr(not(feature = "editor"), expect(unused_mut))]
    let mut presenter = Presenter::new(app.presentation_hooks, flags, is_drawn)?;
    #[cfg(feature = "editor")]
    if let Some(screen) = &mut presenter.screen {
        screen.editor = editor;
    }

    let (bots, input_hooks) = if flags.bot {
        (app.bots, Vec::new())
    } else {
        (Vec::new(), app.input_hooks)
    };
    let is_brief = flags.screenshot.is_some() && flags.replay.is_none();
    #[cfg(feature = "net")]
    let online = (flags.net.is_online())
        .then(|| Online::start(&app.name, flags, std::mem::take(&mut notes.seats)));
    let ticks = flags.ticks.or(is_brief.then_some(PICTURE_TICKS));
    let ticks = ticks.map(|ticks| ticks.saturating_sub(notes.ticks));
    let files = (
        if follows_scenes {
            world.scene_files()
        } else {
            Vec::new()
        },
        app.bindings.filter(|_| is_paced || app.dev.is_some()),
    );
    let session = &mut app.presentation.session;
    session.player_name = flags.net.player_name.clone().unwrap_or_default();
    session.password = flags.net.password.clone().unwrap_or_default();
    Ok(Brain {
        name: app.name,
        flags: flags.clone(),
        #[cfg(feature = "net")]
        browsing: Default::default(),
        reloader: Reloader::start(app.dev, notes, files, flags, &mut app.presentation)?,
        #[cfg(feature = "net")]
        online: online.transpose()?,
        #[cfg(feature = "net")]
        net_hooks: Hooks::new(match flags.replay {
            Some(_) => Vec::new(),
            None => app.net_hooks,
        }),
        // A replay too comes after the scene and the setups, which give it its local entities.
        stepper: Stepper::start(&mut world, flags, app.crash_recording)?,
        world,
        presentation: app.presentation,
        presenter,
        frame_hooks: app.frame_hooks,
        input_hooks,
        bots,
        pacer: is_paced.then(Pacer::new),
        tick_limit: ticks.filter(|_| !flags.net.is_online()),
        saver: Saver::new(flags),
        times: TickTimes::new(),
        elapsed: Duration::ZERO,
    })
}

/// Fills a world that does not carry on from another process.
fn begin(
    world: &mut World,
    scene: Option<Scene>,
    setups: Vec<Setup>,
    flags: &RunFlags,
) -> Result<()> {
    if let Some(path) = &flags.load {
        world.load(path)?;
    } else if let Some(_path) = &flags.edit {
        #[cfg(feature = "editor")]
        editing::begin(world, scene, setups, _path)?;
    } else {
        scene.map_or(Ok(()), |scene| scene.load(world))?;
        setups.into_iter().try_for_each(|setup| setup(world))?;
    }
    if flags.net.is_online() {
        // Before a socket opens, so that a game that cannot serve does not say that it does.
        world.skip_to_session()
    } else {
        seats::fill(world, &flags.net)
    }
}

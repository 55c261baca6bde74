//! `--edit`: starts the game in the scene, either to play it for an editor or to be that editor.

use std::path::Path;

use tnx_core::reflect::{Mirror, StandIn};
use tnx_core::{Error, Result, World};

use super::config::{AppConfig, Scene, Setup};
use super::flags::RunFlags;
use crate::editor::play;

/// The level that a scene is played as, if the game has no use of its own for it.
const LEVEL: &str = "edited scene";

pub(super) fn is_editor(flags: &RunFlags) -> bool {
    flags.edit.is_some() && !play::is_played()
}

/// The editor keeps the flags for its picture and its trace, and the game that it plays gets all others.
pub(super) fn adjust(app: &mut AppConfig, flags: &mut RunFlags) -> Result<()> {
    let Some(path) = flags.edit.clone() else {
        return Ok(());
    };
    play::stand_in(&path).map_err(Error::other)?.install();
    if app.scene.is_none() {
        app.flow = app.flow.take().map(|flow| flow.level(LEVEL, path));
    }
    if is_editor(flags) {
        (flags.save, flags.record, flags.wav) = Default::default();
        flags.sync_test = false;
        // Its world has no input, so it would offer players an empty file.
        app.bindings = None;
        // No tick runs, so a limit only says that a picture is to wait for the end.
        flags.ticks = flags
            .ticks
            .or(Some(0).filter(|_| flags.screenshot.is_some()));
        app.presentation_hooks.sound.clear();
    } else {
        (flags.screenshot, flags.ticks, flags.trace) = Default::default();
    }
    Ok(())
}

/// Starts the game as usual, and then goes to wherever it uses the scene at `path`.
pub(super) fn begin(
    world: &mut World,
    scene: Option<Scene>,
    setups: Vec<Setup>,
    path: &Path,
) -> Result<()> {
    match &scene {
        Some(Scene::File(path)) => Mirror(world).try_scene(path, None),
        Some(Scene::Text { name, text }) => Mirror(world).try_scene(Path::new(name), Some(text)),
        None => {}
    }
    let level = Mirror(world).level_of_stand_in();
    let scene = scene.map(|own| {
        if StandIn::is_read() {
            own
        } else {
            Scene::File(path.to_owned())
        }
    });
    scene.map_or(Ok(()), |scene| scene.load(world))?;
    setups.into_iter().try_for_each(|setup| setup(world))?;
    match level {
        Some(level) => Mirror(world).enter_level(&level),
        None if StandIn::is_read() => Ok(()),
        None => world.load_scene(path).map(drop),
    }
}

/// The editor's world. From the `game` that has just begun it takes the ground, which only code can make.
pub(super) fn stage(mut game: World) -> Result<World> {
    let mut world = Mirror(&mut game).blank()?;
    game.terrain()
        .map_or(Ok(()), |terrain| world.set_terrain(terrain))?;
    game.cost_map()
        .map_or(Ok(()), |map| world.set_cost_map(map.clone()))?;
    Ok(world)
}

//! A run that draws: the Encoder beside the Brain, in a window or, with no display, off screen.

mod encoder;
#[cfg(feature = "gamepad")]
mod gamepads;
mod link;
mod run;
mod sentinel;

use std::path::{Path, PathBuf};

use tnx_core::host::Host;
use tnx_core::publish::{self, Publisher};
use tnx_core::{Error, Result};
use tnx_render::Encoder;
use tnx_render::window::{Desktop, WindowError};

use super::brain::Brain;
use super::config::AppConfig;
use super::flags::RunFlags;
use super::interrupt::Interrupt;
use super::prepare::prepare;
use super::thread::SENTINEL_PERIOD;
use super::{files, report};
use run::{DrawnRun, Ended};

pub(super) fn run(app: AppConfig, flags: &RunFlags) -> Result<()> {
    let mut flags = flags.clone();
    let mut desktop = Desktop::connect();
    match &desktop {
        Ok(_) => {}
        Err(error @ WindowError::Taken) => return Err(Error::other(error.clone())),
        Err(error) => {
            tracing::info!("drawing off screen ({error})");
            let game = &app.presentation.title;
            let size = app.presentation.size;
            (flags.screenshot).get_or_insert_with(|| free_picture(&picture_name(game), size));
            files::check(&app, &flags)?;
        }
    }
    let bindings = app.bindings.clone();
    let mut brain = prepare(app, &flags, true)?;
    let interrupt = Interrupt::catch(false);
    let ended = match &mut desktop {
        Ok(desktop) => {
            if let Some(path) = bindings {
                offer_bindings(&brain, &path);
            }
            if !flags.mute {
                brain.presenter.open_sound_device();
            }
            sentinel::watch(desktop, brain, interrupt)?
        }
        Err(_) => play_off_screen(brain, interrupt)?,
    };
    finish(ended, &flags)
}

fn play_off_screen(brain: Brain, interrupt: Interrupt) -> Result<Ended> {
    let (publisher, encoder) = off_screen(&brain)?;
    let mut run = DrawnRun::start(brain, publisher, encoder, interrupt)?;
    while run.poll() {
        std::thread::sleep(SENTINEL_PERIOD);
    }
    run.end()
}

fn off_screen(brain: &Brain) -> Result<(Publisher, Encoder)> {
    let (publisher, subscriber) = publish::channel();
    let [width, height] = brain.presentation.size;
    let encoder = Encoder::offscreen(width, height, subscriber, brain.world.pool().clone());
    Ok((publisher, encoder.map_err(Error::other)?))
}

fn finish(ended: Ended, flags: &RunFlags) -> Result<()> {
    let mut brain = ended.brain;
    if brain.reloader.is_handing_over {
        return Ok(());
    }
    if let Some(path) = &flags.screenshot {
        photograph(&mut brain, ended.encoder, path)?;
    }
    report::conclude(&mut brain, flags.json, Some(ended.uploads))
}

/// Writes a picture of the world as it is now, through the run's own Encoder if that still works.
pub(super) fn photograph(
    brain: &mut Brain,
    encoder: Option<(Publisher, Encoder)>,
    path: &Path,
) -> Result<()> {
    let (mut publisher, mut encoder) = encoder.map_or_else(|| off_screen(brain), Ok)?;
    // So that a camera or a cosmetic that follows the world is where the last tick puts it.
    brain.frame()?;
    // egui measures a new panel in one frame, and shows it in the next.
    brain.frame()?;
    encoder.set_overlay(brain.presentation.overlay.clone());
    encoder.request_frame();
    brain.world.publish(&mut publisher);
    encoder.set_camera(brain.presentation.camera.get());
    encoder.set_models(brain.presentation.models.clone());
    encoder.screenshot(path).map_err(Error::other)?;
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    report::say(format_args!("Wrote {}", path.display()))
}

/// Gives players a file to edit. A folder that they may not write to is no reason not to play.
fn offer_bindings(brain: &Brain, path: &Path) {
    if !path.exists()
        && let Err(error) = std::fs::write(path, brain.world.bindings_text())
    {
        tracing::warn!("cannot write the bindings to {}: {error}", path.display());
    }
}

/// A file in the current folder, whatever the game's name holds.
fn picture_name(game: &str) -> PathBuf {
    let words = game.split(|c: char| !c.is_alphanumeric() && c != '_');
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>();
    let stem: String = stem.join("-").chars().take(60).collect();
    format!("{}.png", if stem.is_empty() { "game" } else { &stem }).into()
}

/// Nobody has chosen `name`, so any file there but an earlier run's picture is someone else's.
fn free_picture(name: &Path, size: [u32; 2]) -> PathBuf {
    let mut numbered = (1u64..).map(|number| name.with_extension(format!("{number}.png")));
    let is_free = |path: &PathBuf| !path.exists() || files::is_screenshot(path, size);
    let first = Some(name.to_owned()).filter(is_free);
    first.or_else(|| numbered.find(is_free)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_picture_in_the_current_folder() {
        for (game, picture) in [
            ("swarm", "swarm.png"),
            ("../Rock/Paper: 2", "Rock-Paper-2.png"),
            ("?", "game.png"),
        ] {
            assert_eq!(picture_name(game), Path::new(picture));
        }
    }
}

//! Lets a running game follow its edits: scenes and bindings in place, and under `cargo tnx dev` all
//! else by handing over to a new process.

mod dev;
mod hand_over;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) use dev::Dev;
pub(super) use hand_over::{Notes, Seats};
use tnx_core::host::Reload;
use tnx_core::{Result, World};

use self::watch::{News, Watch};
use super::flags::RunFlags;
use super::frame::Presentation;

pub(super) struct Reloader {
    pub dev: Option<Dev>,
    /// Whether the run is ending so that another process can carry on.
    pub is_handing_over: bool,
    watch: Option<Watch>,
    is_online: bool,
    pub notes: Notes,
}

impl Reloader {
    /// Whether a run follows its scenes. One that is not paced gives the same result each time.
    pub fn follows_scenes(flags: &RunFlags, is_paced: bool, dev: Option<&Dev>) -> bool {
        flags.has_own_world() && (dev.is_some() || (is_paced && !flags.net.is_online()))
    }

    /// `notes` are the last process's.
    pub fn start(
        dev: Option<Dev>,
        notes: Notes,
        (scenes, bindings): (Vec<PathBuf>, Option<PathBuf>),
        flags: &RunFlags,
        shown: &mut Presentation,
    ) -> Result<Self> {
        let scenes = BTreeSet::from_iter(scenes).into_iter();
        let mut files = Vec::from_iter(scenes.map(|path| (path.clone(), News::Scene(path))));
        files.extend(bindings.map(|path| (path.clone(), News::Bindings(path))));
        if dev.is_some() {
            let assets = crate::loaded_files::loaded_files().into_iter();
            files.extend(assets.map(|path| (path, News::Asset)));
        }
        let is_watching = dev.is_some() || !files.is_empty();
        let watch = is_watching.then(|| Watch::start(files, dev.clone()));

        // An edit of the camera comes before what the player had made of the old one.
        let camera = format!("{:?}", shown.camera);
        if let Some(orbit) = notes.orbit.filter(|_| notes.camera == camera) {
            shown.camera.set_orbit(orbit);
        }
        Ok(Self {
            dev,
            is_handing_over: false,
            watch: watch.transpose()?,
            is_online: flags.net.is_online(),
            notes: Notes {
                has_world: flags.has_own_world(),
                camera,
                ..notes
            },
        })
    }

    /// Tells `dev` that the game plays, and where clients can join it.
    pub fn announce(&self, address: &str) -> Result<()> {
        let written = (self.dev.as_ref()).map(|dev| dev.write("ready", address.as_bytes()));
        Ok(written.unwrap_or(Ok(()))?)
    }

    pub fn has_news(&self) -> bool {
        (self.watch.as_ref()).is_some_and(|watch| !watch.news.is_empty())
    }

    /// Acts on one piece of news, and says whether that reloaded a scene. A broken file is logged, and
    /// changes nothing.
    pub fn act(&mut self, world: &mut World, shown: &mut Presentation) -> bool {
        let outcome = match (self.watch.as_ref()).and_then(|watch| watch.news.try_recv().ok()) {
            Some(News::Scene(path)) => self.reload_scene(world, &path),
            Some(News::Bindings(path)) => reload_bindings(world, &path).map(|()| false),
            Some(News::Asset) => self.ask_for_reload().map(|()| false),
            Some(news @ (News::Reload | News::Quit)) => {
                self.is_handing_over = matches!(news, News::Reload);
                shown.quit = true;
                Ok(false)
            }
            None => Ok(false),
        };
        (outcome.inspect_err(|error| tracing::error!("{error}"))).unwrap_or(false)
    }

    fn reload_scene(&self, world: &mut World, path: &Path) -> Result<bool> {
        match world.has_scene_changed(path)? {
            // Peers must all change on one tick, which a new start of them all gives.
            Some(true) if self.is_online => self.ask_for_reload()?,
            Some(true) => {
                world.reload_scene(path)?;
                tracing::info!("reloaded {}", path.display());
                return Ok(true);
            }
            Some(false) => {}
            None => tracing::info!(
                "{} has changed, but this world was not made from it",
                path.display()
            ),
        }
        Ok(false)
    }

    fn ask_for_reload(&self) -> Result<()> {
        Ok((self.dev.as_ref()).map_or(Ok(()), |dev| dev.write("stale", b""))?)
    }

    /// Leaves the game to its next process, after `ticks` in this one.
    pub fn hand_over(
        &mut self,
        world: &mut World,
        shown: &Presentation,
        ticks: u64,
        seats: Seats,
    ) -> Result<()> {
        let notes = &mut self.notes;
        notes.ticks = if notes.has_world {
            notes.ticks + ticks
        } else {
            0
        };
        (notes.orbit, notes.seats) = (shown.camera.orbit(), seats);
        (self.dev.as_ref()).map_or(Ok(()), |dev| dev.hand_over(notes, world))
    }
}

fn reload_bindings(world: &mut World, path: &Path) -> Result<()> {
    let before = world.bindings_text();
    world.load_bindings(path)?;
    if world.bindings_text() != before {
        tracing::info!("reloaded {}", path.display());
    }
    Ok(())
}

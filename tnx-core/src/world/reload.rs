//! What lets a running game follow its edits: scenes that reload, and the hand-over to a new build.

use std::path::{Path, PathBuf};

use super::levels::{Loads, like};
use super::scene::{Origin, Prepared};
use crate::{Context, Error, Flow, Result, World};

impl World {
    /// The places of the kept scenes that come from a file, or that place it and can be read again.
    fn scenes_from(&self, path: &Path) -> Vec<usize> {
        let manager = &self.manager;
        let is_from = |at: &usize| manager.files_of(&manager.scenes[*at]).any(|it| it == path);
        (0..manager.scenes.len()).filter(is_from).collect()
    }

    /// Reads a scene as for an empty world, since most of its entities are in this one already.
    fn read_again(&self, name: &str, text: &str) -> Result<Prepared> {
        Prepared::read(
            name,
            text,
            &Context::new(&like(self, self.sim.seed))?,
            || (),
        )
    }

    fn read_file_again(&self, path: &Path) -> Result<Prepared> {
        let scene = self.read_again(&path.display().to_string(), &Prepared::text_of(path)?)?;
        scene.check_not_empty().map(|()| scene)
    }

    /// The new text of a kept scene that [`Self::scenes_from`] has given.
    fn read_kept_again(&self, at: usize) -> Result<Prepared> {
        let file = self.manager.file_of(&self.manager.scenes[at].origin);
        self.read_file_again(file.unwrap_or(Path::new("")))
    }

    fn reload_from_origin(&mut self, at: usize, texts: &[(&str, &str)]) -> Result<()> {
        let scene = match &self.manager.scenes[at].origin {
            Origin::File(path) => self.read_file_again(Path::new(path))?,
            Origin::Level(name) => {
                Loads::default().take(self, &self.manager.declared, name, self.sim.seed)?
            }
            Origin::Text(name) => match texts.iter().find(|(known, _)| known == name) {
                Some((_, text)) => self.read_again(name, text)?,
                None => return Ok(()),
            },
        };
        scene.replace(&mut self.manager.scenes[at], &mut self.context)
    }
}

/// The calls with which a program reloads its [`World`]. Make them between steps.
#[easy_ext::ext(Reload)]
impl World {
    /// From now on keeps what is needed to reload the scenes and levels that come from files, and
    /// with `texts_too` all others, which only a new build can change.
    pub fn keep_scenes(&mut self, texts_too: bool) {
        (self.manager.keeps_files, self.manager.keeps_texts) = (true, texts_too);
    }

    /// The files of this world's scenes, and of all levels.
    pub fn scene_files(&self) -> Vec<PathBuf> {
        let manager = &self.manager;
        let loaded = (manager.scenes.iter()).flat_map(|scene| manager.files_of(scene));
        let files = loaded.chain(manager.declared.level_files());
        files.map(Path::to_owned).collect()
    }

    /// Whether the file has changed since this world was made from it, or `None` if it was not.
    ///
    /// # Errors
    /// If it cannot be read, is empty or has a mistake.
    pub fn has_scene_changed(&self, path: &Path) -> Result<Option<bool>> {
        let Some(&at) = self.scenes_from(path).first() else {
            return self.read_file_again(path).map(|_| None);
        };
        Ok(Some(
            self.read_kept_again(at)?.hash != self.manager.scenes[at].hash,
        ))
    }

    /// Changes in the world what has been changed in the file, and starts history afresh.
    ///
    /// # Errors
    /// As [`has_scene_changed`](Self::has_scene_changed), or if it does not fit. The world is then untouched.
    pub fn reload_scene(&mut self, path: &Path) -> Result<()> {
        self.scenes_from(path).into_iter().try_for_each(|at| {
            (self.read_kept_again(at)?).replace(&mut self.manager.scenes[at], &mut self.context)
        })
    }

    /// All that another build of the game needs to carry on, with the same version of tnx.
    pub fn hand_over(&mut self) -> Vec<u8> {
        if !self.local.flow.overlays.is_empty() {
            tracing::warn!("the overlays that are open are not carried over");
        }
        self.write_hand_over()
    }

    /// Becomes the world that was handed over, and reloads its scenes. `flow` takes the place of
    /// [`World::declare_flow`]. `texts` has the name and the new text of any scene that came from a
    /// string. It returns a sentence for each thing that is lost.
    ///
    /// # Errors
    /// If a state or a level is gone, or the world does not fit.
    pub fn take_over(
        &mut self,
        hand_over: &[u8],
        flow: Flow,
        texts: &[(&str, &str)],
    ) -> Result<Vec<String>> {
        self.install_flow(flow, |world| {
            let mut failures = Vec::new();
            let losses = world.read_hand_over(hand_over, |world| {
                for at in 0..world.manager.scenes.len() {
                    let failure = world.reload_from_origin(at, texts).err();
                    failures
                        .extend(failure.map(|it| format!("{it}, so the scene stays as it was")));
                }
            });
            let losses = losses.map_err(|cause| Error::Invalid(cause.about("hand-over")))?;
            Ok([losses, failures].concat())
        })
    }
}

//! Plays the scene as it is edited, in a second process of the game. So every setup runs afresh, nothing that the game
//! does can reach the scene, and its crash costs no work.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};

use tempfile::TempDir;
use tnx_core::reflect::StandIn;

/// Names the folder that holds the two texts of a [`StandIn`].
const VARIABLE: &str = "TNX_PLAY";

/// The game, which ends when this is dropped.
pub(super) struct Play {
    game: Child,
    _texts: TempDir,
}

impl Play {
    pub fn start(original: &str, text: &str) -> io::Result<Self> {
        let texts = tempfile::tempdir()?;
        fs::write(texts.path().join("original"), original)?;
        fs::write(texts.path().join("text"), text)?;
        // `current_exe` names no file once a build has replaced the program.
        let program = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            env::current_exe()?
        };
        let mut game = Command::new(program);
        game.args(env::args_os().skip(1)).stdin(Stdio::null());
        let game = game
            .env(VARIABLE, texts.path())
            .env_remove("TNX_DEV")
            .spawn()?;
        Ok(Self {
            game,
            _texts: texts,
        })
    }

    /// Once the game has ended, whether all went well.
    pub fn outcome(&mut self) -> Option<bool> {
        Some(self.game.try_wait().ok()??.success())
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        let _ = self.game.kill();
        let _ = self.game.wait();
    }
}

/// Whether an editor has started this process.
pub(crate) fn is_played() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// What this process reads for the scene at `path`: that editor's text, or else the file's.
pub(crate) fn stand_in(path: &Path) -> io::Result<StandIn> {
    let [original, text] = match env::var_os(VARIABLE) {
        Some(folder) => {
            ["original", "text"].map(|name| fs::read_to_string(Path::new(&folder).join(name)))
        }
        None => [(); 2].map(|()| tnx_editor::Editor::text_of(path).map_err(io::Error::other)),
    };
    Ok(StandIn {
        path: path.to_owned(),
        original: original?,
        text: text?,
    })
}

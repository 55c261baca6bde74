//! Plays the scene as it is edited, in a second process of the game. So every setup runs afresh, nothing that the game
//! does can reach the scene, and its crash costs no work.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::{env, thread};

use tnx_core::reflect::StandIn;

/// Says that the first line of the standard input has the two texts of a [`StandIn`], and that its end is the editor's.
const VARIABLE: &str = "TNX_PLAY";

/// The game, which ends when this is dropped.
pub(super) struct Play {
    game: Child,
    /// Its result keeps the pipe open.
    _writer: thread::JoinHandle<Option<ChildStdin>>,
}

impl Play {
    pub fn start(original: &str, text: &str) -> io::Result<Self> {
        let line = serde_json::to_string(&[original, text])?;
        // `current_exe` names no file once a build has replaced the program.
        let program = match cfg!(target_os = "linux") {
            true => "/proc/self/exe".into(),
            false => env::current_exe()?,
        };
        let mut game = Command::new(program);
        game.args(env::args_os().skip(1)).stdin(Stdio::piped());
        let mut game = game.env(VARIABLE, "1").env_remove("TNX_DEV").spawn()?;
        let pipe = game.stdin.take();
        let write = move || pipe.filter(|mut pipe| writeln!(pipe, "{line}").is_ok());
        let _writer = thread::Builder::new().spawn(write)?;
        Ok(Self { game, _writer })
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
    let [original, text] = if is_played() {
        let line = io::stdin()
            .lines()
            .next()
            .ok_or(io::ErrorKind::UnexpectedEof)??;
        thread::Builder::new().spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::exit(0)
        })?;
        serde_json::from_str(&line)?
    } else {
        let text = tnx_editor::Editor::text_of(path).map_err(io::Error::other)?;
        [text.clone(), text]
    };
    let path = path.to_owned();
    Ok(StandIn {
        path,
        original,
        text,
    })
}

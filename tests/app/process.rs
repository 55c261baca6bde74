//! Runs the game as a process of its own: this test binary again, with its flags in the
//! environment. Every wait has a deadline, and every process ends with its test.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

const DEADLINE: Duration = Duration::from_secs(90);

/// The child's entry point too: there it plays the game and exits, as a `main` would.
#[test]
fn a_game_answers_help_and_refuses_an_unknown_flag() {
    if let (Ok(twist), Ok(flags)) = (std::env::var("GAME_TWIST"), std::env::var("GAME_FLAGS")) {
        let args = ["rocks"].into_iter().chain(flags.split_whitespace());
        let run = || crate::app(twist.clone()).args(args.clone()).run();
        let outcome = run().and_then(|()| if twist == "twice" { run() } else { Ok(()) });
        std::process::exit(outcome.map_or_else(|e| (eprintln!("Error: {e:?}"), 1).1, |()| 0));
    }
    let folder = tempfile::tempdir().unwrap();
    let help = play(folder.path(), "--help").ok();
    assert!(help.stdout.iter().any(|line| line.contains("--ticks <N>")));
    let refusal = play(folder.path(), "--tick 3");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(refusal.stderr.contains("--ticks"), "{}", refusal.stderr);
}

pub struct Game {
    child: Child,
    lines: Receiver<String>,
    stdout: Vec<String>,
    stderr: Option<JoinHandle<String>>,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<String>,
    pub stderr: String,
}

/// Plays to the end with no display.
pub fn play(folder: &Path, flags: &str) -> Outcome {
    Game::start(folder, "", flags, None).end()
}

impl Game {
    pub fn start(folder: &Path, twist: &str, flags: &str, display: Option<&str>) -> Self {
        Self::start_with(folder, twist, flags, &[("DISPLAY", display.unwrap_or(""))])
    }

    /// With more variables in its environment.
    pub fn start_with(folder: &Path, twist: &str, flags: &str, variables: &[(&str, &str)]) -> Self {
        let entry = "process::a_game_answers_help_and_refuses_an_unknown_flag";
        // Tests that run under `nohup` would hand on its deafness to a hang-up.
        let mut child = Command::new("env")
            .arg("--default-signal=HUP")
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", entry, "--nocapture", "--quiet"])
            .current_dir(folder)
            .envs([("GAME_TWIST", twist), ("GAME_FLAGS", flags)])
            .env("DISPLAY", "")
            .envs(variables.iter().copied())
            .env("RUST_BACKTRACE", "0")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || stdout.lines().try_for_each(|l| sender.send(l.unwrap())));
        let mut pipe = child.stderr.take().unwrap();
        let stderr = thread::spawn(move || {
            let mut text = String::new();
            pipe.read_to_string(&mut text).unwrap();
            text
        });
        Self {
            child,
            lines,
            stdout: Vec::new(),
            stderr: Some(stderr),
        }
    }

    /// Reads on to the next line that holds `text`, and gives the rest of that line.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let start = Instant::now();
        while let Ok(line) = (self.lines).recv_timeout(DEADLINE.saturating_sub(start.elapsed())) {
            self.stdout.push(line);
            if let Some((_, rest)) = self.stdout.last().unwrap().split_once(text) {
                return rest.to_owned();
            }
        }
        let _ = self.child.kill();
        panic!("the game never said {text:?}: {:#?}", self.end());
    }

    /// Passes over all that the game has said so far.
    pub fn skip_ahead(&mut self) {
        self.stdout.extend(self.lines.try_iter());
    }

    pub fn signal(&self, name: &str) {
        signal(&self.child, name);
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn end(&mut self) -> Outcome {
        wait_until("the game ends", || self.has_ended());
        self.stdout.extend(self.lines.iter());
        Outcome {
            status: self.child.wait().unwrap(),
            stdout: std::mem::take(&mut self.stdout),
            stderr: self.stderr.take().unwrap().join().unwrap(),
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Outcome {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(self.status.success(), "{self:#?}");
        self
    }

    /// The summary of a run that succeeded.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status.success(), "{self:#?}");
        serde_json::from_str(self.stdout.last().unwrap()).unwrap()
    }

    /// Checks that the run failed, and that its last word holds `text`.
    #[track_caller]
    pub fn fails_with(&self, text: &str) {
        let error = self.stderr.rsplit_once("Error: ").unwrap_or_default().1;
        assert!(
            self.status.code() == Some(1) && error.contains(text),
            "{self:#?}"
        );
    }
}

pub fn signal(child: &Child, name: &str) {
    let pid = child.id().to_string();
    let status = Command::new("kill").args(["-s", name, &pid]).status();
    assert!(status.expect("`kill` comes with procps").success());
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < DEADLINE, "timed out waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The size of a picture, and whether the game's red rock is in its middle.
#[cfg(feature = "render")]
pub fn inspect(path: &Path) -> ((u32, u32), bool) {
    let picture = image::open(path).unwrap().into_rgb8();
    let is_red = |x, y| {
        let [red, green, _] = picture.get_pixel(x, y).0;
        red / 2 > green
    };
    let (width, height) = picture.dimensions();
    (
        (width, height),
        is_red(width / 2, height / 2) && !is_red(0, 0),
    )
}

//! A game in a temporary folder, and `cargo tnx dev` running in it.
//!
//! Cargo really builds the game, but links it against the engine that was built for this test. With
//! a dependency of its own on tnx, it would build all of that again.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a test that fails waits this long.
const DEADLINE: Duration = Duration::from_secs(300);

pub fn cargo_tnx(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-tnx"));
    command
        .arg("tnx")
        .args(words.split(' '))
        .current_dir(folder);
    for variable in ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_TARGET_DIR"] {
        command.env_remove(variable);
    }
    // So that no setting of the user's, and no other Cargo's lock, has a say.
    command
        .env("CARGO_HOME", folder.join(".home"))
        .env("CARGO_TERM_COLOR", "never");
    command
}

/// The flags that give rustc this test's own `tnx`, which Cargo's fingerprints tell from others.
fn engine_flags() -> Vec<String> {
    let test = std::env::current_exe().unwrap();
    let deps = test.parent().unwrap();
    let folders = |name: &str| {
        fs::read_dir(deps.with_file_name(name))
            .unwrap()
            .map(|it| it.unwrap().path())
    };
    let read = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
    let hash = |path: &Path| {
        path.to_str()
            .unwrap()
            .rsplit('-')
            .next()
            .unwrap()
            .to_owned()
    };

    let own = format!(
        ".fingerprint/cargo-tnx-{}/test-integration-test-command.json",
        hash(&test)
    );
    let own: Value = serde_json::from_str(&read(deps.with_file_name(own))).unwrap();
    let used = own["deps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it[1] == "tnx");
    let used = format!("{:016x}", used.unwrap()[3].as_u64().unwrap().swap_bytes());
    let engine = folders(".fingerprint").find(|it| read(it.join("lib-tnx")) == used);
    let deps = deps.display();
    let engine = hash(&engine.expect("tnx has been built again since"));

    let mut flags = vec![
        format!("--extern=tnx={deps}/libtnx-{engine}.rlib"),
        format!("-Ldependency={deps}"),
    ];
    for folder in folders("build") {
        // The target folder may have been moved since a build script ran.
        let then = read(folder.join("root-output"));
        let now = folder.join("out");
        let output = read(folder.join("output")).replace(&then, now.to_str().unwrap());
        let paths = output
            .lines()
            .filter_map(|it| it.strip_prefix("cargo:rustc-link-search="));
        flags.extend(paths.map(|path| format!("-L{path}")));
    }
    flags
}

pub struct Game(TempDir);

impl Game {
    /// What `new` makes.
    pub fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        let made = cargo_tnx(game.0.path(), "new game").output().unwrap();
        assert!(made.status.success(), "{made:?}");
        game.edit(
            "Cargo.toml",
            &[("\ntnx = ", "\n# tnx = "), ("\"tnx/default\"", "")],
        );
        let profile = "[profile.dev]\nopt-level = 0\ndebug = false\nstrip = true";
        let flags = json!(engine_flags());
        let config = format!("[build]\nrustflags = {flags}\ntarget-dir = 'target'\n{profile}");
        game.write(".cargo/config.toml", &config);
        game
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join(name)
    }

    /// Saves as most editors do, by renaming a new file over the old.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path("unsaved"), text).unwrap();
        fs::rename(self.path("unsaved"), self.path(name)).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, changes: &[(&str, &str)]) {
        let mut text = fs::read_to_string(self.path(name)).unwrap();
        for (old, new) in changes {
            assert!(text.contains(old), "{name} lacks {old:?}");
            text = text.replace(old, new);
        }
        self.write(name, &text);
    }

    pub fn dev(&self, flags: &str) -> Dev {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = cargo_tnx(&self.path(""), &format!("dev {flags}"));
        command
            .env("TMPDIR", self.0.path())
            .env("RUST_BACKTRACE", "0");
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        let child = command.spawn().unwrap();
        Dev {
            child,
            lines,
            log: Vec::new(),
        }
    }
}

pub struct Dev {
    child: Child,
    lines: Receiver<String>,
    /// All that it, Cargo and the games have said so far.
    pub log: Vec<String>,
}

impl Dev {
    /// Reads on to the next line that holds `text`, and gives the rest of that line.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + DEADLINE;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(line) = self.lines.recv_timeout(left)
            && !line.contains("failed: waiting for a change")
        {
            self.log.push(line.clone());
            if let Some((_, rest)) = line.split_once(text) {
                return rest.to_owned();
            }
        }
        self.log.dedup();
        panic!("nothing said {text:?}:\n{}", self.log.join("\n"));
    }

    pub fn has_said(&self, text: &str) -> bool {
        self.log.iter().any(|line| line.contains(text))
    }

    pub fn signal(&self, name: &str) {
        let id = self.child.id().to_string();
        let sent = Command::new("kill").args(["-s", name, &id]).status();
        assert!(sent.unwrap().success());
    }

    /// Waits until it has ended, and so has each process that shares its output.
    pub fn end(&mut self) -> ExitStatus {
        let deadline = Instant::now() + DEADLINE;
        loop {
            assert!(Instant::now() < deadline, "{}", self.log.join("\n"));
            match self.lines.recv_timeout(DEADLINE) {
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap(),
                line => self.log.extend(line),
            }
        }
    }
}

impl Drop for Dev {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! Runs Cargo in the background, and finds the program that it has made.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// What to build, as for `cargo run`.
#[derive(clap::Args)]
#[command(next_help_heading = "As for cargo run")]
pub struct Target {
    /// The package to run
    #[arg(long, short, value_name = "NAME")]
    package: Option<String>,
    /// The binary to run
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    bin: Option<String>,
    /// The example to run
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Features to turn on
    #[arg(long, value_name = "LIST")]
    pub features: Vec<String>,
    /// Turn the default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Build with the release profile
    #[arg(long, conflicts_with = "profile")]
    pub release: bool,
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.stdin(Stdio::null());
    cargo
}

/// The root of the workspace that the current folder is in.
pub fn workspace() -> Result<PathBuf> {
    let found = cargo().args(["locate-project", "--workspace"]).output();
    let found = found.context("cannot run Cargo")?;
    let cause = String::from_utf8_lossy(&found.stderr);
    ensure!(
        found.status.success(),
        "{}\nRun this in a game's folder, or make one with `cargo tnx new NAME`",
        cause.trim().trim_start_matches("error: ")
    );
    let manifest = path(&serde_json::from_slice::<Value>(&found.stdout)?["root"]);
    Ok(manifest.with_file_name(""))
}

pub fn path(value: &Value) -> PathBuf {
    value.as_str().unwrap_or_default().into()
}

/// A game that has been built.
pub struct Program {
    pub path: PathBuf,
    /// The folder of its package.
    pub package: PathBuf,
    /// The manifest of each package that was built for it.
    pub manifests: BTreeSet<PathBuf>,
    pub has_editor: bool,
}

impl Program {
    /// The files that Cargo says it was made from: those of path dependencies and of `include_str!` too.
    pub fn sources(&self) -> Vec<PathBuf> {
        let rule = std::fs::read_to_string(self.path.with_extension("d")).unwrap_or_default();
        let rule = rule.replace("\\ ", "\0");
        let files = rule.split_whitespace().skip(1);
        let files = files.map(|file| PathBuf::from(file.replace('\0', " ")));
        // What a build script writes changes with each build.
        let output = self.path.parent().unwrap_or(Path::new(""));
        files.filter(|file| !file.starts_with(output)).collect()
    }
}

/// How a build has ended. Cargo has shown any error.
pub enum Built {
    Program(Program),
    CompileError,
    /// Cargo compiled nothing: a flag or a manifest is wrong.
    Refused,
}

/// A build under way. Dropping it stops Cargo.
pub struct Build {
    cargo: Child,
    messages: File,
}

impl Target {
    pub fn command(&self) -> Command {
        let mut cargo = cargo();
        cargo.args(["build", "--message-format=json-render-diagnostics"]);
        let named = [
            ("--package", self.package.as_slice()),
            ("--bin", self.bin.as_slice()),
            ("--example", self.example.as_slice()),
            ("--features", &self.features),
            ("--profile", self.profile.as_slice()),
        ];
        for (flag, values) in named {
            cargo.args(values.iter().map(|value| format!("{flag}={value}")));
        }
        cargo.args(self.release.then_some("--release"));
        cargo.args((self.no_default_features).then_some("--no-default-features"));
        cargo
    }
}

impl Build {
    pub fn start(target: &Target) -> Result<Self> {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut cargo = target.command();
        // So that the compilers can be stopped with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut cargo, 0);
        Self::spawn(cargo)
    }

    pub fn spawn(mut cargo: Command) -> Result<Self> {
        let messages = tempfile::tempfile().context("cannot make a temporary file")?;
        let cargo = cargo.stdout(messages.try_clone()?).spawn();
        let cargo = cargo.context("cannot run Cargo")?;
        Ok(Self { cargo, messages })
    }

    pub fn poll(&mut self) -> Result<Option<Built>> {
        let Some(status) = self.cargo.try_wait()? else {
            return Ok(None);
        };
        self.messages.rewind()?;
        let lines = BufReader::new(&self.messages).split(b'\n');
        // A procedural macro may print lines of its own.
        let messages = lines.map_while(Result::ok);
        let messages = messages.filter_map(|line| serde_json::from_slice(&line).ok());
        let messages: Vec<Value> = messages.collect();
        if !status.success() {
            let has_compiled = messages.iter().any(|it| it["reason"] == "build-finished");
            return Ok(Some(match has_compiled {
                true => Built::CompileError,
                false => Built::Refused,
            }));
        }
        let programs: Vec<_> =
            (messages.iter().filter(|it| it["executable"].is_string())).collect();
        match programs[..] {
            [only] => Ok(Some(Built::Program(Program {
                path: path(&only["executable"]),
                package: path(&only["manifest_path"]).with_file_name(""),
                manifests: messages
                    .iter()
                    .map(|it| path(&it["manifest_path"]))
                    .collect(),
                has_editor: (messages.iter()).any(|it| it["target"]["name"] == "tnx_editor"),
            }))),
            [] => bail!("this package has no program: choose one with --package or --example"),
            _ => {
                let names = programs
                    .iter()
                    .filter_map(|it| it["target"]["name"].as_str());
                let names = names.collect::<Vec<_>>().join(", ");
                bail!("there are several programs ({names}): choose one with --bin")
            }
        }
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(None) = self.cargo.try_wait() {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.cargo), Signal::TERM);
        }
        let _ = self.cargo.kill();
        let _ = self.cargo.wait();
    }
}

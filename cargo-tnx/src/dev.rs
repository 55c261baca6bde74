//! `cargo tnx dev`: builds after each change while the game plays on, and then swaps the program.

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
use clap::Args;
use signal_hook::consts::TERM_SIGNALS;

use crate::build::{Build, Built, Target, workspace};
use crate::games::{Games, News};
use crate::watch::{Watch, stamp};

/// How often processes are looked at, and how often files.
const PERIOD: Duration = Duration::from_millis(10);
const WATCH_PERIOD: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Options {
    /// Start a host and N - 1 clients on loopback
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = clap::value_parser!(u8).range(1..=32))]
    players: u8,
    /// Make the clients' network worse, as in rtt=100,jitter=10,loss=5
    #[arg(long, value_name = "SETTINGS")]
    link: Option<String>,
    /// The game's own flags. After `--`, even those above are the game's
    #[arg(value_name = "FLAGS")]
    flags: Vec<OsString>,
    #[command(flatten)]
    target: Target,
}

/// Moves the game's flags behind a `--`, so that the two kinds can be typed in any order.
pub fn own_flags_first(words: Vec<OsString>) -> Vec<OsString> {
    let mut command = Options::augment_args(clap::Command::new("dev"));
    command.build();
    let mut own = Vec::new();
    let mut others = vec![OsString::from("--")];
    let mut words = words.into_iter();
    while let Some(word) = words.next().filter(|word| word != "--") {
        let text = word.to_string_lossy().into_owned();
        let name = text.split('=').next().unwrap_or_default();
        let flag = command.get_arguments().find(|flag| {
            flag.get_long().is_some_and(|it| name == format!("--{it}"))
                || flag.get_short().is_some_and(|it| name == format!("-{it}"))
        });
        match flag {
            Some(flag) => {
                own.push(word);
                if flag.get_action().takes_values() && name == text {
                    own.extend(words.next());
                }
            }
            None => others.push(word),
        }
    }
    own.into_iter().chain(others).chain(words).collect()
}

/// As `dev`, with the editor built in, and the first of the game's flags as its scene.
pub fn edit(mut options: Options) -> Result<ExitCode> {
    if (options.flags.first()).is_none_or(|scene| scene.as_encoded_bytes().starts_with(b"-")) {
        bail!("name the scene first, as in `cargo tnx edit assets/level.toml`");
    }
    options.flags.insert(0, "--edit".into());
    options.target.features.push("tnx/editor".to_owned());
    run(&options)
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let mut flags = options.flags.clone();
    if let Some(link) = options.link.as_ref().filter(|_| options.players == 1) {
        flags.push(format!("--link={link}").into());
    }
    let is_stopped = Arc::new(AtomicBool::new(false));
    let signals = TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for signal in signals {
        signal_hook::flag::register(*signal, Arc::clone(&is_stopped))?;
    }
    let mut watch = Watch::new(workspace()?);
    let mut games = Games::new(options.players.into(), flags, options.link.clone())?;
    let mut build = None;
    let mut needs_build = true;
    let mut is_first_build = true;
    // That of the program which the games were started from.
    let mut started = None;
    let mut watched = Instant::now();

    while !is_stopped.load(Relaxed) {
        if watched.elapsed() >= WATCH_PERIOD {
            let changes = watch.poll();
            // A running game watches its data itself.
            needs_build |= changes.code || (changes.data && !games.is_running());
            watched = Instant::now();
        }
        if build.is_none() && std::mem::take(&mut needs_build) {
            build = Some((SystemTime::now(), Build::start(&options.target)?));
        }
        if let Some((start, running)) = &mut build
            && let Some(built) = running.poll()?
        {
            match built {
                Built::Program(program) => {
                    watch.add_sources(program.sources(), *start);
                    let made = stamp(&program.path);
                    if std::mem::replace(&mut started, made) != made || games.has_failures() {
                        games.reload(Some(program))?;
                    }
                }
                _ if is_stopped.load(Relaxed) => {}
                Built::Refused if is_first_build => bail!("Cargo cannot build the game"),
                _ if games.is_running() => {
                    eprintln!("tnx: the build failed, so the old game plays on")
                }
                _ => eprintln!("tnx: the build failed: waiting for a change"),
            }
            (build, is_first_build) = (None, false);
        }
        match games.poll()? {
            // The program may be half written while Cargo runs.
            Some(News::Stale) if build.is_none() => games.reload(None)?,
            Some(News::Ended { status, has_played }) if status.success() || !has_played => {
                return Ok(ExitCode::from(status.code().unwrap_or(1) as u8));
            }
            Some(News::Ended { status, .. }) => {
                watch.accept_data();
                eprintln!(
                    "tnx: the game has failed ({status}). After a change it goes on from its last reload; run this again to start afresh"
                );
            }
            _ => {}
        }
        std::thread::sleep(PERIOD);
    }
    Ok(ExitCode::SUCCESS)
}

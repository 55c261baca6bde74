//! The command line that every game shares.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Command, FromArgMatches};
use tnx_core::host::Pool;
use tnx_core::lanes::Simd;

use super::error::AppError;
use super::net_flags::NetFlags;

/// The flags of every game, which [`App::run`](crate::App::run) reads from the command line.
///
/// To add your own, flatten these into your parser and hand them to
/// [`App::flags`](crate::App::flags). To turn them off, hand it `RunFlags::default()`.
///
/// ```
/// use clap::Parser;
///
/// #[derive(Parser)]
/// struct Cli {
///     /// How many waves to play
///     #[arg(long, default_value_t = 3)]
///     waves: u32,
///     #[command(flatten)]
///     flags: tnx::RunFlags,
/// }
///
/// let cli = Cli::parse_from(["siege", "--waves", "5", "--headless", "--ticks", "10"]);
/// assert_eq!(cli.waves, 5);
/// tnx::App::new("siege").flags(cli.flags).run()?;
/// # Ok::<(), tnx::Error>(())
/// ```
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
#[group(id = "tnx")]
#[non_exhaustive]
pub struct RunFlags {
    /// Run with no window, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Keep a headless run to 512 ticks a second
    #[arg(long)]
    pub realtime: bool,
    /// End after this many ticks
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole)]
    pub ticks: Option<u64>,
    /// Threads that share a tick, from 1 to 256
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = thread_count)]
    pub threads: Option<usize>,
    /// Instructions for sweeps: auto, scalar, avx2, avx512 or neon
    #[arg(long, value_name = "SET", value_parser = instruction_set)]
    pub simd: Option<Simd>,
    /// Seed of the random streams
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole)]
    pub seed: Option<u64>,
    /// Start from this scene instead of the game's own; a state's level still loads
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// Write a picture of the last tick; offline and without --ticks, end after 512
    #[arg(long, value_name = "FILE.png", value_parser = png_path())]
    pub screenshot: Option<PathBuf>,
    /// Save the world when the game ends
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Continue from a save
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    pub load: Option<PathBuf>,
    /// Write a recording of the game, for --replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording to its end, and check its hashes
    #[arg(long, value_name = "FILE", conflicts_with = "load")]
    pub replay: Option<PathBuf>,
    /// Start the replay at this tick
    #[arg(long, value_name = "TICK", requires = "replay", allow_negative_numbers = true, value_parser = whole)]
    pub seek: Option<u64>,
    /// Roll back and replay every tick, and fail at the first difference
    #[arg(long)]
    pub sync_test: bool,
    /// Let the game's bot play
    #[arg(long)]
    pub bot: bool,
    /// Start with the inspector open, as F1 opens it
    #[arg(long)]
    pub inspect: bool,
    /// Open this scene in the editor, or start it if there is no such file
    #[arg(long, value_name = "SCENE", conflicts_with_all = ["scene", "load", "replay"])]
    pub edit: Option<PathBuf>,
    /// Write the time of each phase to a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Play without sound
    #[arg(long)]
    pub mute: bool,
    /// Write the sound to a file instead of playing it
    #[arg(long, value_name = "FILE")]
    pub wav: Option<PathBuf>,
    /// End with a line of JSON that sums up the run
    #[arg(long)]
    pub json: bool,
    /// How to go online.
    #[command(flatten)]
    pub net: NetFlags,
}

impl RunFlags {
    /// Whether there is no window, as on a dedicated server.
    pub(super) fn is_headless(&self) -> bool {
        self.headless || self.net.serve.is_some()
    }

    /// Whether the world is the game's to reload, and not a recording's or an editor's.
    pub(super) fn has_own_world(&self) -> bool {
        self.replay.is_none() && self.edit.is_none()
    }

    /// Every file that they name.
    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [
            &mut self.scene,
            &mut self.screenshot,
            &mut self.save,
            &mut self.load,
            &mut self.record,
            &mut self.replay,
            &mut self.trace,
            &mut self.wav,
            &mut self.net.token_key,
            &mut self.net.identity,
            &mut self.net.authority,
        ]
        .into_iter()
        .flatten()
    }

    /// Parses a command line, program name first. On `--help` or a mistake, prints and exits.
    pub(super) fn parse_or_exit(args: impl IntoIterator<Item = OsString>) -> Self {
        Self::try_parse(args).unwrap_or_else(|error| error.exit())
    }

    fn try_parse(args: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let command = Self::augment_args(Command::new("game")).args_override_self(true);
        Self::from_arg_matches(&command.try_get_matches_from(args)?)
    }

    /// Refuses a flag that the others leave nothing to do.
    pub(super) fn check(&self) -> Result<(), AppError> {
        let net = &self.net;
        let only_watches = net.seats == Some(0);
        let names_players = net.seats.is_some() || net.player_name.is_some();
        let draws = cfg!(feature = "render") && (!self.is_headless() || self.screenshot.is_some());
        let refusals = [
            (
                self.bot && net.serve.is_some(),
                "--bot with --serve",
                "a dedicated server has no player for the bot; use --host",
            ),
            (
                self.bot && only_watches,
                "--bot with --seats 0",
                "a spectator has no player for the bot",
            ),
            (
                self.bot && self.replay.is_some(),
                "--bot with --replay",
                "the recording has all the input",
            ),
            (
                names_players && self.replay.is_some(),
                "--seats or --player-name with --replay",
                "the recording has its own players",
            ),
            (
                only_watches && !net.is_online(),
                "--seats 0",
                "offline there is nobody to watch; add --join",
            ),
            (
                only_watches && net.input_delay.is_some(),
                "--input-delay with --seats 0",
                "a spectator has no input",
            ),
            (
                self.seed.is_some() && self.load.is_some() && net.link.is_none(),
                "--seed with --load",
                "a save has its own seed",
            ),
            (
                self.edit.is_some() && !cfg!(feature = "editor"),
                "--edit",
                "this build has no editor; use `cargo tnx edit SCENE`, or build with `--features tnx/editor`",
            ),
            (
                self.edit.is_some() && (net.is_online() || !draws),
                "--edit",
                "the editor needs a window or --screenshot, and is offline",
            ),
            (
                self.inspect && !draws,
                "--inspect",
                "this run draws nothing; give it a window or --screenshot",
            ),
        ];
        match refusals.into_iter().find(|(applies, ..)| *applies) {
            Some((_, flags, reason)) => Err(AppError::Useless { flags, reason }),
            None => Ok(()),
        }
    }
}

fn whole(text: &str) -> Result<u64, String> {
    (text.parse()).map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

fn thread_count(text: &str) -> Result<usize, String> {
    (text.parse().ok())
        .filter(|count| (1..=Pool::MAX_THREADS).contains(count))
        .ok_or_else(|| format!("expected a whole number from 1 to {}", Pool::MAX_THREADS))
}

fn instruction_set(text: &str) -> Result<Simd, String> {
    let simd: Simd = match text {
        "auto" => Simd::best(),
        _ => text.parse().map_err(|error| format!("{error}"))?,
    };
    if simd.is_supported() {
        Ok(simd)
    } else {
        let best = Simd::best();
        Err(format!("this CPU lacks {simd}; use auto, which is {best}"))
    }
}

fn png_path() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    use clap::builder::{PathBufValueParser, TypedValueParser};

    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("png") => Ok(path),
        _ => Err("a screenshot is a PNG, so end its name with .png"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<RunFlags, String> {
        let words = ["game"].into_iter().chain(line.split(' '));
        RunFlags::try_parse(words.map(OsString::from)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_bad_value_names_its_flag_and_what_is_expected() {
        for (line, advice) in [
            ("--ticks -1", "whole number"),
            ("--ticks 1e3", "whole number"),
            ("--seed 18446744073709551616", "to 18446744073709551615"),
            ("--threads 0", "from 1 to 256"),
            ("--threads 257", "from 1 to 256"),
            ("--simd sse9", "avx2"),
            ("--screenshot a.jpg", ".png"),
            ("--load a --scene b", "cannot be used with"),
            ("--replay a --load b", "cannot be used with"),
            ("--seek 5", "--replay"),
            ("--headles", "--headless"),
        ] {
            let error = parse(line).unwrap_err();
            let flag = line.split(' ').next().unwrap();
            assert!(error.contains(flag) && error.contains(advice), "{error}");
        }
    }

    #[test]
    fn instructions_that_the_cpu_lacks_are_refused() {
        let foreign = match std::env::consts::ARCH {
            "aarch64" => "avx2",
            _ => "neon",
        };
        let error = parse(&format!("--simd {foreign}")).unwrap_err();
        assert!(error.contains(&format!("lacks {foreign}")), "{error}");
        assert_eq!(parse("--simd auto").unwrap().simd, Some(Simd::best()));
    }

    #[test]
    fn the_last_of_a_repeated_flag_wins() {
        assert_eq!(parse("--ticks 1 --ticks 2").unwrap().ticks, Some(2));
    }
}

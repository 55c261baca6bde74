//! Checks a run's outputs before its first tick, rather than after an hour of play.
//!
//! Invariant: an output replaces only a file of its own kind, and never one that the run has
//! another use for, however the two paths are spelled.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tnx_core::{Flow, Recorder, World};

use super::config::{AppConfig, Scene};
use super::error::AppError;
use super::flags::RunFlags;
use crate::loaded_files::loaded_files;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Fails unless an output may be written at a path.
type Check<'a> = &'a dyn Fn(&Path) -> io::Result<()>;

pub(super) fn check(app: &AppConfig, flags: &RunFlags) -> Result<(), AppError> {
    let outputs: [(_, _, Check<'_>); 5] = [
        ("--record", &flags.record, &Recorder::check_path),
        ("--trace", &flags.trace, &|path| {
            check_kind(path, br#"[{"ph""#, "a trace")
        }),
        ("--wav", &flags.wav, &check_mix),
        ("--screenshot", &flags.screenshot, &|path| {
            check_picture(app, path)
        }),
        ("--save", &flags.save, &World::check_save_path),
    ];
    let outputs = outputs.map(|(flag, path, check)| Some((flag, path.as_deref()?, check)));
    let outputs: Vec<_> = outputs.into_iter().flatten().collect();

    let mut placeholders = Vec::new();
    for &(flag, path, _) in &outputs {
        let made = Placeholder::if_missing(path);
        placeholders.push(made.map_err(AppError::unwritable(flag, path))?);
    }
    for (at, &(writer, target, _)) in outputs.iter().enumerate() {
        let later = (outputs[at + 1..].iter()).map(|&(flag, path, _)| (flag, path.to_owned()));
        // A game goes on from its save.
        let mut others = (inputs(app, flags).into_iter().chain(later))
            .filter(|(flag, _)| (writer, *flag) != ("--save", "--load"));
        if let Some((flag, path)) = others.find(|(_, path)| is_same_file(target, path)) {
            return Err(AppError::Overwrites { writer, flag, path });
        }
    }
    drop(placeholders);
    (outputs.into_iter())
        .try_for_each(|(flag, path, check)| check(path).map_err(AppError::unwritable(flag, path)))
}

/// The files that the run may read, each with what names it.
fn inputs(app: &AppConfig, flags: &RunFlags) -> Vec<(&'static str, PathBuf)> {
    let scene = match &app.scene {
        Some(Scene::File(path)) => Some(path.clone()),
        _ => None,
    };
    let named = [
        ("--scene", &flags.scene),
        ("--edit", &flags.edit),
        ("--load", &flags.load),
        ("--replay", &flags.replay),
        ("--identity", &flags.net.identity),
        ("--token-key", &flags.net.token_key),
        ("--authority", &flags.net.authority),
        ("`App::scene`", &scene),
        ("`App::bindings`", &app.bindings),
    ];
    let named = (named.into_iter()).filter_map(|(flag, path)| Some((flag, path.clone()?)));
    let levels = app.flow.iter().flat_map(Flow::level_files);
    let levels = levels.map(|path| ("`Flow::level`", path.to_owned()));
    let assets = loaded_files().into_iter().map(|path| ("an asset", path));
    named.chain(levels).chain(assets).collect()
}

/// An empty file where an output will be, so that the system can say which other paths lead there.
struct Placeholder(PathBuf);

impl Placeholder {
    fn if_missing(path: &Path) -> io::Result<Option<Self>> {
        if path.try_exists()? {
            return Ok(None);
        }
        OpenOptions::new().append(true).create(true).open(path)?;
        // Through a link, the file is removed and the link stays.
        fs::canonicalize(path).map(|file| Some(Self(file)))
    }
}

impl Drop for Placeholder {
    fn drop(&mut self) {
        // Another process may have written there meanwhile.
        if fs::metadata(&self.0).is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.0);
        }
    }
}

/// A device, such as `/dev/null`, can be shared.
fn is_same_file(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    let identify = |path| {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|file| (file.dev(), file.ino())).ok()
    };
    #[cfg(not(unix))]
    let identify = |path| fs::canonicalize(path).ok();
    first.is_file() && identify(first) == identify(second)
}

fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path)?.take(count as u64)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails if there is a file that cannot be written, or that holds something other than a `kind`.
fn check_kind(path: &Path, start: &[u8], kind: &str) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if !path.is_file() {
        return Ok(());
    }
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    OpenOptions::new().write(true).open(path)?;
    if !start.starts_with(&first_bytes(path, start.len())?) {
        return Err(io::Error::other(format!("the file there is not {kind}")));
    }
    Ok(())
}

/// A game may load any WAV file as a sound, at any time, so only one like an earlier mix is replaced.
fn check_mix(path: &Path) -> io::Result<()> {
    /// What follows the size: 16 bytes of format, which is PCM in two channels at 48,000 Hz.
    const FORMAT: &[u8] = b"WAVEfmt \x10\0\0\0\x01\0\x02\0\x80\xbb\0\0";
    check_kind(path, b"RIFF", "a WAV file")?;
    let start = if path.is_file() {
        first_bytes(path, 8 + FORMAT.len())?
    } else {
        Vec::new()
    };
    if start.len() > 8 && !start.ends_with(FORMAT) {
        return Err(io::Error::other(
            "the file there is not a mix of an earlier run",
        ));
    }
    Ok(())
}

/// A model may name any picture in the asset folder, and is read only once it is drawn.
#[cfg_attr(not(feature = "render"), allow(unused_variables))]
fn check_picture(app: &AppConfig, path: &Path) -> io::Result<()> {
    #[cfg(feature = "render")]
    if let Ok(assets) = fs::canonicalize(app.assets.path())
        && fs::canonicalize(path).is_ok_and(|file| file.starts_with(assets))
        && !is_screenshot(path, app.presentation.size)
    {
        return Err(io::Error::other(
            "the file there is one of the game's assets",
        ));
    }
    check_kind(path, PNG, "a PNG")
}

/// Whether `path` is a PNG of this size, as an earlier run would have left it.
#[cfg(feature = "render")]
pub(super) fn is_screenshot(path: &Path, size: [u32; 2]) -> bool {
    let start = [
        PNG,
        b"\0\0\0\rIHDR",
        size.map(u32::to_be_bytes).as_flattened(),
    ]
    .concat();
    path.is_file() && first_bytes(path, start.len()).is_ok_and(|bytes| bytes == start)
}

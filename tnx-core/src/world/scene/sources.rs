//! Where a scene file's text comes from: an editor, the disk, or the program itself, in that order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::text;
use crate::base::text::tidy;

static STAND_IN: OnceLock<StandIn> = OnceLock::new();
static IS_STAND_IN_READ: AtomicBool = AtomicBool::new(false);

/// An editor's text of a scene, which this process reads in place of the saved one.
#[derive(Debug)]
pub struct StandIn {
    /// The scene's file.
    pub path: PathBuf,
    /// What that held when the program was built, by which it is found in a text from `include_str!`.
    pub original: String,
    /// What to read instead.
    pub text: String,
}

impl StandIn {
    /// Makes it stand in until the process ends. Only the first does.
    pub fn install(self) {
        let _ = STAND_IN.set(self);
    }

    /// Whether any scene has been read with it.
    pub fn is_read() -> bool {
        IS_STAND_IN_READ.load(Relaxed)
    }

    fn read(&self) -> &str {
        IS_STAND_IN_READ.store(true, Relaxed);
        &self.text
    }

    fn is_at(&self, path: &Path) -> bool {
        let whole = |path: &Path| path.canonicalize().unwrap_or_else(|_| normal(path));
        whole(path) == whole(&self.path)
    }
}

pub(super) fn embedded() -> MutexGuard<'static, BTreeMap<PathBuf, &'static str>> {
    static EMBEDDED: Mutex<BTreeMap<PathBuf, &str>> = Mutex::new(BTreeMap::new());
    EMBEDDED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `path` without `.`, and without each `..` that follows a folder.
pub(super) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

pub(super) fn read(path: &Path) -> Result<String, String> {
    if let Some(stand_in) = STAND_IN.get().filter(|it| it.is_at(path)) {
        return Ok(stand_in.read().to_owned());
    }
    let embedded = embedded().get(&normal(path)).copied();
    match embedded.filter(|_| !path.exists()) {
        Some(text) => Ok(text.to_owned()),
        None => text::read(path),
    }
}

/// A text that is part of the program, with an editor's changes to it.
pub(super) fn edited(text: &str) -> Cow<'_, str> {
    let text = tidy(text);
    let holds = |it: &&StandIn| !it.original.trim().is_empty() && text.contains(&it.original);
    match STAND_IN.get().filter(holds) {
        Some(stand_in) => text.replacen(&stand_in.original, stand_in.read(), 1).into(),
        None => text,
    }
}

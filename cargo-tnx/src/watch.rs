//! Tells when files have changed, by asking the system. That works on any drive, and with any
//! editor's way of saving.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

/// The time of a file's last change, and its length.
pub type Stamp = (SystemTime, u64);

/// What a game reads as it starts, and so may be why it could not.
const DATA: [&str; 8] = ["toml", "glb", "gltf", "bin", "wav", "ogg", "mp3", "flac"];

pub fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Clone, Default, PartialEq)]
struct Stamps {
    code: BTreeMap<PathBuf, Stamp>,
    data: BTreeMap<PathBuf, Stamp>,
}

/// What has changed.
#[derive(Default)]
pub struct Changes {
    pub code: bool,
    pub data: bool,
}

/// Watches a workspace, and any sources outside it.
pub struct Watch {
    root: PathBuf,
    sources: Vec<PathBuf>,
    /// As last reported, and as last seen.
    known: Stamps,
    seen: Stamps,
}

impl Watch {
    pub fn new(root: PathBuf) -> Self {
        let mut watch = Self {
            root,
            sources: Vec::new(),
            known: Stamps::default(),
            seen: Stamps::default(),
        };
        watch.known = watch.look();
        watch
    }

    /// Adds the files of a build that began at `start`. One that is newer counts as changed.
    pub fn add_sources(&mut self, sources: Vec<PathBuf>, start: SystemTime) {
        for path in sources {
            if !self.sources.contains(&path) {
                if let Some(stamp) = stamp(&path).filter(|(changed, _)| *changed < start) {
                    self.known.code.entry(path.clone()).or_insert(stamp);
                }
                self.sources.push(path);
            }
        }
    }

    /// Takes the data files as they are, such as those that a game has left behind.
    pub fn accept_data(&mut self) {
        self.known.data = self.look().data;
    }

    /// Reports a change once two calls in a row have seen the same, so that the editor is done.
    pub fn poll(&mut self) -> Changes {
        let now = self.look();
        let settled = |now: &BTreeMap<_, _>, seen: &_, known: &mut BTreeMap<_, _>| {
            let has_changed = now == seen && now != known;
            has_changed.then(|| known.clone_from(now)).is_some()
        };
        let changes = Changes {
            code: settled(&now.code, &self.seen.code, &mut self.known.code),
            data: settled(&now.data, &self.seen.data, &mut self.known.data),
        };
        self.seen = now;
        changes
    }

    fn look(&self) -> Stamps {
        let mut stamps = Stamps::default();
        let files = WalkDir::new(&self.root).into_iter().filter_entry(is_own);
        for path in files.flatten().map(DirEntry::into_path) {
            let kind = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_setting = path.ends_with("Cargo.toml") || path.ends_with(".cargo/config.toml");
            let list = match kind.to_str().unwrap_or_default() {
                kind if kind == "rs" || is_setting => &mut stamps.code,
                kind if DATA.contains(&kind) => &mut stamps.data,
                _ => continue,
            };
            list.extend(stamp(&path).map(|stamp| (path, stamp)));
        }
        let sources = self.sources.iter();
        (stamps.code).extend(sources.filter_map(|path| Some((path.clone(), stamp(path)?))));
        stamps
    }
}

/// Leaves out editors' hidden files, repositories and Cargo's output.
fn is_own(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_output = || name == "target" || entry.path().join("CACHEDIR.TAG").exists();
    let is_hidden = name.starts_with('.') && name != ".cargo";
    entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_output())
}

//! The scene's file, and the draft beside it that holds unsaved work.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::SystemTime;

use tnx_core::host::{decode, tidy, write_whole};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{EditError, Result, refuse};
use crate::item::append;

/// Past what a scene may have, so that its reader is the one to refuse.
const MAX_BYTES: u64 = 80 << 20;

/// Starts a draft's last line, which has the hash of the file that it was made from.
const BASE: &str = "\n# Unsaved work on the file with hash ";

/// The time of a file's last change and its length, while it is there.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn failure(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> EditError {
    let path = path.to_owned();
    move |cause| EditError::File { verb, path, cause }
}

/// One that is missing is empty.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failure("read", path)(error)),
        _ => Ok(bytes),
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    (made.and_then(|()| write_whole(path, bytes))).map_err(failure("write", path))
}

pub(crate) fn text_of(bytes: &[u8]) -> String {
    tidy(&decode(bytes)).into_owned()
}

/// `text` in the encoding of the `old` file, in which each line that was there has the bytes that it had.
pub(crate) fn encode(text: &str, old: &[u8]) -> Vec<u8> {
    let unit: Option<fn(u16) -> [u8; 2]> = match old {
        [0xff, 0xfe, ..] => Some(u16::to_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::to_be_bytes),
        _ => None,
    };
    let old = unit.map_or_else(|| old.to_vec(), |_| decode(old).into_bytes());
    let mark = "\u{feff}".as_bytes();
    let (mark, old) = old.split_at(if old.starts_with(mark) { mark.len() } else { 0 });
    let last = if old.contains(&b'\n') || !old.contains(&b'\r') {
        b'\n'
    } else {
        b'\r'
    };
    let lines = || old.split_inclusive(move |byte| *byte == last);
    let ending: &[u8] = match lines().next() {
        Some([.., b'\r', b'\n']) => b"\r\n",
        _ => &[last],
    };
    // Equal lines are given out in the order that they had.
    let mut known = HashMap::<String, Vec<&[u8]>>::new();
    for line in lines().rev() {
        known
            .entry(tidy(&String::from_utf8_lossy(line)).into())
            .or_default()
            .push(line);
    }
    // Those that are not UTF-8, which an edit of their line must not spoil.
    let mut comments = HashMap::new();
    for line in lines().filter(|line| str::from_utf8(line).is_err()) {
        let starts = (0..line.len()).filter(|at| line[*at] == b'#');
        comments.extend(starts.map(|at| {
            (
                tidy(&String::from_utf8_lossy(&line[at..])).into_owned(),
                &line[at..],
            )
        }));
    }
    let mut bytes = mark.to_vec();
    for line in text.split_inclusive('\n') {
        let mut starts = line.match_indices('#').map(|(at, _)| at);
        let comment = starts.find_map(|at| Some((&line[..at], *comments.get(&line[at..])?)));
        let (new, old) = match known.get_mut(line).and_then(Vec::pop) {
            Some(old) => ("", old),
            None => comment
                .or(line.strip_suffix('\n').zip(Some(ending)))
                .unwrap_or((line, &[])),
        };
        bytes.extend(new.as_bytes().iter().chain(old));
    }
    match unit {
        Some(unit) => String::from_utf8_lossy(&bytes)
            .encode_utf16()
            .flat_map(unit)
            .collect(),
        None => bytes,
    }
}

/// Each item's text and the hash of the file that they were made from, or `None` once all is saved.
pub(crate) type Unsaved = Option<(Vec<Arc<str>>, u64)>;

/// What an editor knows of its file.
pub(crate) struct Disk {
    /// The editor's state that it holds.
    pub state: u64,
    pub hash: u64,
    /// The state that recovered work has led to, and the hash of the file that it was made from.
    pub recovered: Option<(u64, u64)>,
    /// Its own and then those of the files that it places, at the last look.
    pub stamps: Vec<Stamp>,
    pub draft: Draft,
}

/// Writes on a thread of its own. Dropping it waits for that.
pub(crate) struct Draft {
    writer: Option<(Sender<Unsaved>, JoinHandle<()>)>,
    /// Keeps a second editor from the draft. The system frees it after a crash.
    lock: (PathBuf, Option<File>),
}

impl Draft {
    /// It starts with a dot, so that it is not shipped.
    pub fn path(scene: &Path) -> PathBuf {
        let name = scene.file_name().unwrap_or_default().to_string_lossy();
        scene.with_file_name(format!(".{name}.unsaved"))
    }

    /// The text that an earlier run has left, and the hash of the file then.
    pub fn recover(scene: &Path) -> Result<Option<(String, u64)>> {
        let text = text_of(&read(&Self::path(scene))?);
        let (own, base) = text.rsplit_once(BASE).unwrap_or((&text, ""));
        Ok((!text.is_empty()).then(|| (own.to_owned(), base.trim().parse().unwrap_or(0))))
    }

    pub fn start(scene: &Path) -> Result<Self> {
        let path = Self::path(scene);
        let lock = path.with_extension("lock.unsaved");
        // A folder that takes no file takes no draft either.
        let held = File::options().append(true).create(true).open(&lock).ok();
        if let Some(Err(TryLockError::WouldBlock)) = held.as_ref().map(File::try_lock) {
            return refuse(format!("{} is open in another editor", scene.display()));
        }
        let (sender, news) = channel::<Unsaved>();
        let work = move || {
            while let Ok(first) = news.recv() {
                let Some((items, base)) = news.try_iter().last().unwrap_or(first) else {
                    let _ = std::fs::remove_file(&path);
                    continue;
                };
                let mut text = String::new();
                items.iter().for_each(|item| _ = append(&mut text, item));
                if let Err(error) = write(&path, format!("{text}{BASE}{base}\n").as_bytes()) {
                    tracing::error!("unsaved work would not survive a crash: {error}");
                }
            }
        };
        let thread = std::thread::Builder::new()
            .name("Draft".to_owned())
            .spawn(work);
        let thread = thread.map_err(failure("start a thread for", scene))?;
        Ok(Self {
            writer: Some((sender, thread)),
            lock: (lock, held),
        })
    }

    pub fn keep(&self, unsaved: Unsaved) {
        if let Some((sender, _)) = &self.writer {
            let _ = sender.send(unsaved);
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
        let _ = std::fs::remove_file(&self.lock.0);
    }
}

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

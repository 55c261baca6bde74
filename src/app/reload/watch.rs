//! The thread that looks at a game's files, so that the Brain never waits for a disk to find that
//! nothing has changed. Asking the system works on any drive, and with any editor's way of saving.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::dev::Dev;
use crate::app::error::AppError;

const PERIOD: Duration = Duration::from_millis(25);

/// For how many periods a file must stay as it is before its editor is taken to be done.
const SETTLING: u32 = 4;

#[derive(Clone)]
pub(super) enum News {
    Scene(PathBuf),
    Bindings(PathBuf),
    /// A file that is read only as the game starts.
    Asset,
    Reload,
    Quit,
}

/// The time of a file's last change and its length, while it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

struct Watched {
    path: PathBuf,
    news: News,
    seen: Stamp,
    /// The periods until its last change is told.
    due: u32,
}

impl Watched {
    fn has_changed(&mut self) -> bool {
        let now = stamp(&self.path);
        if std::mem::replace(&mut self.seen, now) != now {
            self.due = SETTLING;
            return false;
        }
        let is_due = self.due == 1;
        self.due = self.due.saturating_sub(1);
        // One that is gone is about to be replaced, or else has nothing to say.
        is_due && now.is_some()
    }
}

/// Its thread ends when it is dropped.
pub(super) struct Watch {
    pub news: Receiver<News>,
    _alive: Sender<()>,
}

impl Watch {
    pub fn start(files: Vec<(PathBuf, News)>, dev: Option<Dev>) -> Result<Self, AppError> {
        let files = files.into_iter().map(|(path, news)| Watched {
            seen: stamp(&path),
            path,
            news,
            due: 0,
        });
        let mut files: Vec<_> = files.collect();
        let (tell, news) = unbounded();
        let (_alive, dropped) = bounded(0);
        let watch = move || {
            while dropped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                match &dev {
                    Some(dev) if dev.has_ended() => return tell.send(News::Quit),
                    Some(dev) if dev.asks_to_reload() => return tell.send(News::Reload),
                    _ => {}
                }
                for file in &mut files {
                    if file.has_changed() {
                        tell.send(file.news.clone())?;
                    }
                }
            }
            Ok(())
        };
        let thread = "Watcher";
        let started = std::thread::Builder::new()
            .name(thread.to_owned())
            .spawn(watch);
        started.map_err(|cause| AppError::Start { thread, cause })?;
        Ok(Self { news, _alive })
    }
}

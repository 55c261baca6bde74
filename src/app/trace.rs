//! Logging, and `--trace`: every `tracing` span as a slice in a Chrome trace, which Perfetto opens.
//!
//! Without a trace only INFO is enabled, so a span of the engine costs one load and a branch.
//! With one, `tracing-chrome` writes the file on a thread of its own. It queues without bound and
//! panics if a write fails, so [`Gate`] stands before it and [`Output`] behind it.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError, mpsc};

use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, EnteredSpan, Id};
use tracing::{Metadata, field::Field};
use tracing_chrome::{ChromeLayer, ChromeLayerBuilder, EventOrSpan, FlushGuard};
use tracing_subscriber::layer::{Context, Filter, Layer, SubscriberExt};
use tracing_subscriber::{Registry, reload};

use super::error::AppError;

/// The most events that wait for the writer. A span is two of them.
const BACKLOG: u64 = 1 << 18;

/// The most events in a file, which is then about 1 GB: as much as Perfetto opens.
const MAX_EVENTS: u64 = 8_000_000;

/// `files` knows an earlier trace by these first bytes.
const HEADER: &[u8] = br#"[{"ph":"M","pid":1,"name":"process_name","args":{"name":"tnx"}},"#;

static IS_TRACING: AtomicBool = AtomicBool::new(false);
static QUEUED: AtomicU64 = AtomicU64::new(0);
static WRITTEN: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);

/// Lets spans into a trace while the writer keeps up.
struct Gate;

/// A span's field `name`, which stands for its own in the trace.
struct Name(String);

impl Filter<Registry> for Gate {
    fn enabled(&self, metadata: &Metadata<'_>, _: &Context<'_, Registry>) -> bool {
        let is_wanted = metadata.is_span() && IS_TRACING.load(Relaxed);
        let has_room = QUEUED.load(Relaxed) < MAX_EVENTS.min(WRITTEN.load(Relaxed) + BACKLOG);
        if is_wanted && !has_room {
            DROPPED.fetch_add(1, Relaxed);
        }
        is_wanted && has_room
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(if IS_TRACING.load(Relaxed) {
            LevelFilter::TRACE
        } else {
            LevelFilter::OFF
        })
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        attributes.record(&mut |field: &Field, value: &dyn Debug| {
            if let Some(span) = context.span(id).filter(|_| field.name() == "name") {
                let name = format!("{value:?}").trim_matches('"').to_owned();
                span.extensions_mut().replace(Name(name));
            }
        });
    }
}

/// Names an event, which is then on its way to the writer.
fn name(event: &EventOrSpan<'_, '_, Registry>) -> String {
    QUEUED.fetch_add(1, Relaxed);
    match event {
        EventOrSpan::Span(span) => (span.extensions().get::<Name>())
            .map_or(span.name(), |own| &own.0)
            .to_owned(),
        EventOrSpan::Event(event) => event.metadata().name().to_owned(),
    }
}

/// A trace's file. It keeps its first failure for [`Trace::finish`].
struct Output {
    file: Option<File>,
    is_new: bool,
    failure: mpsc::Sender<io::Error>,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let lines = bytes.iter().filter(|byte| **byte == b'\n');
        WRITTEN.fetch_add(lines.count() as u64, Relaxed);
        // The header has opened the list already.
        let rest = &bytes[usize::from(std::mem::take(&mut self.is_new))..];
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(rest)) {
            self.file = None;
            _ = self.failure.send(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A shipped game's log, and the bytes that it may still take.
static LOG_FILE: Mutex<Option<(File, usize)>> = Mutex::new(None);
const MAX_LOG_BYTES: usize = 16 << 20;

/// Copies the log to `file` from now on.
pub(super) fn log_to(file: File) {
    *LOG_FILE.lock().unwrap_or_else(PoisonError::into_inner) = Some((file, MAX_LOG_BYTES));
}

/// Writes to that file alone, and past its limit too: the cause of a crash must not be left out.
pub(super) fn append_to_log(bytes: &[u8]) {
    if let Some((file, room)) = &mut *LOG_FILE.lock().unwrap_or_else(PoisonError::into_inner) {
        *room = room.saturating_sub(bytes.len());
        let _ = file.write_all(bytes);
    }
}

struct Log;

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if LOG_FILE
            .lock()
            .is_ok_and(|log| matches!(*log, Some((_, 1..))))
        {
            append_to_log(bytes);
        }
        io::stderr().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Logs to standard error from now on, and gives the place for the tracing layer. That is `None`
/// if the game has a subscriber of its own.
static SLOT: LazyLock<Option<reload::Handle<Option<ChromeLayer<Registry>>, Registry>>> =
    LazyLock::new(|| {
        let log = tracing_subscriber::fmt::layer()
            .with_writer(|| Log)
            .with_ansi(false)
            .with_target(false)
            .without_time()
            .log_internal_errors(false)
            .with_filter(LevelFilter::INFO);
        let (tracer, slot) = reload::Layer::new(None);
        let all = tracing_subscriber::registry()
            .with(tracer.with_filter(Gate))
            .with(log);
        tracing::subscriber::set_global_default(all)
            .ok()
            .map(|()| slot)
    });

/// One layer serves every trace of the process, as each thread stays tied to the first that it meets.
static WRITER: Mutex<Option<FlushGuard>> = Mutex::new(None);

/// Ends any trace's file, and starts that of the next, if there is one.
fn switch_to(output: Option<Output>) -> Result<(), AppError> {
    let mut writer = WRITER.lock().unwrap_or_else(PoisonError::into_inner);
    let slot = SLOT.as_ref().ok_or(AppError::Subscribed)?;
    let writer = writer.get_or_insert_with(|| {
        let builder = ChromeLayerBuilder::new()
            .writer(io::sink())
            .name_fn(Box::new(name));
        let (layer, writer) = builder.include_args(true).include_locations(false).build();
        // It fails only once the subscriber has dropped, which a global one never does.
        _ = slot.reload(Some(layer));
        writer
    });
    let is_tracing = output.is_some();
    writer.start_new(Some(
        output.map_or(Box::new(io::sink()), |output| Box::new(output)),
    ));
    IS_TRACING.store(is_tracing, Relaxed);
    tracing::callsite::rebuild_interest_cache();
    Ok(())
}

/// A trace that is being taken.
pub(super) struct Trace {
    path: PathBuf,
    /// The whole run. With it, an event always follows the header's comma.
    span: EnteredSpan,
    failure: mpsc::Receiver<io::Error>,
}

/// Starts the log, and any trace.
pub(super) fn subscribe(path: Option<&Path>) -> Result<Option<Trace>, AppError> {
    let slot = SLOT.as_ref().ok_or(AppError::Subscribed);
    let Some(path) = path else {
        return Ok(None);
    };
    slot?;
    let file = File::create(path).and_then(|mut file| file.write_all(HEADER).map(|()| file));
    let (sender, failure) = mpsc::channel();
    for count in [&QUEUED, &WRITTEN, &DROPPED] {
        count.store(0, Relaxed);
    }
    switch_to(Some(Output {
        file: Some(file.map_err(AppError::unwritable("--trace", path))?),
        is_new: true,
        failure: sender,
    }))?;
    Ok(Some(Trace {
        path: path.to_owned(),
        span: tracing::trace_span!("run").entered(),
        failure,
    }))
}

impl Trace {
    pub(super) fn finish(self) -> Result<(), AppError> {
        drop(self.span);
        switch_to(None)?;
        // With no failure, this returns when the writer has ended the file and dropped it.
        if let Ok(cause) = self.failure.recv() {
            return Err(AppError::unwritable("--trace", &self.path)(cause));
        }
        if let dropped @ 1.. = DROPPED.load(Relaxed) {
            tracing::warn!(
                "the trace lacks {dropped} spans, which came faster than they could be written \
                 or after the first {}: trace fewer ticks, or add --realtime",
                MAX_EVENTS / 2
            );
        }
        Ok(())
    }
}

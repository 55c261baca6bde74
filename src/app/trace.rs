//! Logging, and `--trace`: every `tracing` span as a slice in a Chrome trace, which Perfetto opens.
//!
//! Without a trace only INFO is enabled, so a span of the engine costs one load and a branch.
//! With one, a thread of its own writes the file, and a traced thread never waits for it. The
//! `tracing-chrome` crate would do, but it queues without bound and panics if a write fails.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};
use serde_derive::Serialize;
use serde_json::json;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing::{Subscriber, subscriber};
use tracing_subscriber::layer::{Context, Layer, Layered, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Registry, reload};

use super::error::AppError;

/// The most slices that wait for the writer. More are dropped, and counted.
const BACKLOG: usize = 1 << 17;

/// The most slices in a file, which is then about 1 GB: as much as Perfetto opens.
const MAX_SLICES: u64 = 12_000_000;

enum Record {
    Thread(u64, String),
    Slice(u64, Arc<Label>, Instant, Duration),
    End,
}

/// A span's name, or its field `name` if it has one, and its other fields.
#[derive(Serialize)]
struct Label {
    name: String,
    args: BTreeMap<&'static str, String>,
}

impl Visit for Label {
    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "name" => self.name = value.to_owned(),
            key => _ = self.args.insert(key, value.to_owned()),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

/// A complete event of the Chrome trace format, in microseconds.
#[derive(Serialize)]
struct Slice<'a> {
    ph: char,
    pid: u32,
    tid: u64,
    ts: f64,
    dur: f64,
    #[serde(flatten)]
    label: &'a Label,
}

#[derive(Clone)]
struct Tracer {
    /// Which of the process's traces this is.
    trace: u64,
    records: Sender<Record>,
    dropped: Arc<AtomicU64>,
}

thread_local! {
    /// The latest trace that has this thread's name.
    static NAMED_IN: Cell<u64> = const { Cell::new(0) };
    /// This thread's number in the trace, and when each span that it is in began.
    static THREAD: RefCell<(u64, Vec<(Id, Instant)>)> = const { RefCell::new((0, Vec::new())) };
}

impl Tracer {
    fn send(&self, record: Record) {
        if self.records.try_send(record).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Tracer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut label = Label {
            name: attributes.metadata().name().to_owned(),
            args: BTreeMap::new(),
        };
        attributes.record(&mut label);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(Arc::new(label));
        }
    }

    fn on_enter(&self, id: &Id, _: Context<'_, S>) {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        let _ = THREAD.try_with(|thread| {
            let (number, entered) = &mut *thread.borrow_mut();
            if NAMED_IN.replace(self.trace) != self.trace {
                *number = THREADS.fetch_add(1, Relaxed);
                let name = std::thread::current().name().unwrap_or("thread").to_owned();
                self.send(Record::Thread(*number, name));
            }
            entered.push((id.clone(), Instant::now()));
        });
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let _ = THREAD.try_with(|thread| {
            let (number, entered) = &mut *thread.borrow_mut();
            let (_, start) = entered.remove(entered.iter().rposition(|(span, _)| span == id)?);
            let took = start.elapsed();
            let label = Arc::clone(context.span(id)?.extensions().get::<Arc<Label>>()?);
            self.send(Record::Slice(*number, label, start, took));
            Some(())
        });
    }
}

/// A trace that is being taken.
pub(super) struct Trace {
    path: PathBuf,
    tracer: Tracer,
    writer: JoinHandle<io::Result<()>>,
}

type Log = Layered<Box<dyn Layer<Registry> + Send + Sync>, Registry>;

/// Logs to standard error from now on, and gives the place for each run's tracer. That is `None`
/// if the game has a subscriber of its own.
fn tracer_slot() -> Option<&'static reload::Handle<Option<Tracer>, Log>> {
    static SLOT: LazyLock<Option<reload::Handle<Option<Tracer>, Log>>> = LazyLock::new(|| {
        let log = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_target(false)
            .without_time()
            .log_internal_errors(false)
            .with_filter(LevelFilter::INFO);
        let (tracer, slot) = reload::Layer::new(None);
        let all = tracing_subscriber::registry()
            .with(log.boxed())
            .with(tracer);
        subscriber::set_global_default(all).ok().map(|()| slot)
    });
    SLOT.as_ref()
}

/// Starts the log, and any trace.
pub(super) fn subscribe(path: Option<&Path>) -> Result<Option<Trace>, AppError> {
    static TRACES: AtomicU64 = AtomicU64::new(1);
    let slot = tracer_slot();
    let Some(path) = path else {
        return Ok(None);
    };
    let slot = slot.ok_or(AppError::Subscribed)?;
    let (records, received) = bounded(BACKLOG);
    let tracer = Tracer {
        trace: TRACES.fetch_add(1, Relaxed),
        records,
        dropped: Arc::default(),
    };
    let file = File::create(path).map_err(AppError::unwritable("--trace", path))?;
    let dropped = Arc::clone(&tracer.dropped);
    let start = Instant::now();
    let thread = "the trace's writer";
    let writer = (std::thread::Builder::new().name("Trace".to_owned()))
        .spawn(move || write(BufWriter::new(file), &received, start, &dropped))
        .map_err(|cause| AppError::Start { thread, cause })?;
    (slot.reload(Some(tracer.clone()))).map_err(|_| AppError::Subscribed)?;
    Ok(Some(Trace {
        path: path.to_owned(),
        tracer,
        writer,
    }))
}

impl Trace {
    pub(super) fn finish(self) -> Result<(), AppError> {
        let _ = tracer_slot().map(|slot| slot.reload(None));
        // It fails only if the writer has ended, with the error that joining it gives.
        let _ = self.tracer.records.send(Record::End);
        let written = (self.writer.join()).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()));
        written.map_err(AppError::unwritable("--trace", &self.path))?;
        match self.tracer.dropped.load(Relaxed) {
            0 => {}
            dropped => tracing::warn!(
                "the trace lacks {dropped} spans, which came faster than they could be written \
                 or after the first {MAX_SLICES}: trace fewer ticks, or add --realtime"
            ),
        }
        Ok(())
    }
}

/// A file that is cut off still opens, since the format lets the closing bracket be missing.
fn write(
    mut file: impl Write,
    records: &Receiver<Record>,
    origin: Instant,
    dropped: &AtomicU64,
) -> io::Result<()> {
    let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
    // `files` knows an earlier trace by these first bytes.
    file.write_all(br#"[{"ph":"M","pid":1,"name":"process_name","args":{"name":"tnx"}}"#)?;
    let mut slices = 0;
    loop {
        match records.try_recv() {
            Ok(Record::Thread(tid, name)) => {
                let args = json!({ "name": name });
                let event =
                    json!({ "ph": "M", "pid": 1, "tid": tid, "name": "thread_name", "args": args });
                write!(file, ",\n{event}")?;
            }
            Ok(Record::Slice(..)) if slices == MAX_SLICES => _ = dropped.fetch_add(1, Relaxed),
            Ok(Record::Slice(tid, label, start, took)) => {
                slices += 1;
                let slice = Slice {
                    ph: 'X',
                    pid: 1,
                    tid,
                    ts: micros(start - origin),
                    dur: micros(took),
                    label: &label,
                };
                file.write_all(b",\n")?;
                serde_json::to_writer(&mut file, &slice)?;
            }
            // Waiting in `recv` would make each traced thread pay for waking this one.
            Err(TryRecvError::Empty) => std::thread::sleep(Duration::from_millis(5)),
            Ok(Record::End) | Err(TryRecvError::Disconnected) => break,
        }
    }
    writeln!(file, "]")?;
    file.flush()
}

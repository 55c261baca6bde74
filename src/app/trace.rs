//! Logging, and `--trace`: every `tracing` span as a slice in a Chrome trace, which Perfetto opens.
//!
//! Without a trace only INFO is enabled, so a span of the engine costs one load and a branch.
//! With one, a thread of its own writes the file, and a traced thread never waits for it.

use std::cell::RefCell;
use std::fmt::{Debug, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing::{Subscriber, subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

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

/// A span's name, or its field `name` if it has one, and its other fields as JSON members.
struct Label {
    name: String,
    fields: String,
}

impl Visit for Label {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            self.name = value.to_owned();
        } else {
            let comma = if self.fields.is_empty() { "" } else { "," };
            let _ = write!(
                self.fields,
                "{comma}{}:{}",
                quoted(field.name()),
                quoted(value)
            );
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | ..' ' => _ = write!(json, "\\u{:04x}", character as u32),
            _ => json.push(character),
        }
    }
    json + "\""
}

#[derive(Clone)]
struct Tracer {
    records: Sender<Record>,
    dropped: Arc<AtomicU64>,
}

thread_local! {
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
            fields: String::new(),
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
            if *number == 0 {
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

/// Logs to standard error, unless the game has a subscriber of its own, and starts any trace.
pub(super) fn subscribe(path: Option<&Path>) -> Result<Option<Trace>, AppError> {
    let log = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .without_time()
        .log_internal_errors(false)
        .with_filter(LevelFilter::INFO);
    let log = tracing_subscriber::registry().with(log);
    let Some(path) = path else {
        let _ = subscriber::set_global_default(log);
        return Ok(None);
    };
    let (records, received) = bounded(BACKLOG);
    let tracer = Tracer {
        records,
        dropped: Arc::default(),
    };
    subscriber::set_global_default(log.with(tracer.clone())).map_err(|_| AppError::Subscribed)?;
    let file = File::create(path).map_err(|cause| unwritable(path, cause))?;
    let (dropped, start) = (Arc::clone(&tracer.dropped), Instant::now());
    let thread = "the trace's writer";
    let writer = (std::thread::Builder::new().name("Trace".to_owned()))
        .spawn(move || write(BufWriter::new(file), &received, start, &dropped))
        .map_err(|cause| AppError::Start { thread, cause })?;
    Ok(Some(Trace {
        path: path.to_owned(),
        tracer,
        writer,
    }))
}

fn unwritable(path: &Path, cause: io::Error) -> AppError {
    let (flag, path) = ("--trace", path.to_owned());
    AppError::Unwritable { flag, path, cause }
}

impl Trace {
    pub(super) fn finish(self) -> Result<(), AppError> {
        // It fails only if the writer has ended, with the error that joining it gives.
        let _ = self.tracer.records.send(Record::End);
        let written = (self.writer.join()).unwrap_or_else(|_| Err(io::ErrorKind::Other.into()));
        written.map_err(|cause| unwritable(&self.path, cause))?;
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
    let micros = |time: Duration| time.as_secs_f64() * 1e6;
    write!(
        file,
        r#"[{{"ph":"M","pid":1,"name":"process_name","args":{{"name":"tnx"}}}}"#
    )?;
    let mut slices = 0;
    loop {
        match records.try_recv() {
            Ok(Record::Thread(thread, name)) => write!(
                file,
                ",\n{{\"ph\":\"M\",\"pid\":1,\"tid\":{thread},\"name\":\"thread_name\",\
                 \"args\":{{\"name\":{}}}}}",
                quoted(&name),
            )?,
            Ok(Record::Slice(..)) if slices == MAX_SLICES => _ = dropped.fetch_add(1, Relaxed),
            Ok(Record::Slice(thread, label, start, took)) => {
                slices += 1;
                write!(
                    file,
                    ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{thread},\"ts\":{:.3},\"dur\":{:.3},\
                     \"name\":{},\"args\":{{{}}}}}",
                    micros(start - origin),
                    micros(took),
                    quoted(&label.name),
                    label.fields,
                )?;
            }
            // Waiting in `recv` would make each traced thread pay for waking this one.
            Err(TryRecvError::Empty) => std::thread::sleep(Duration::from_millis(5)),
            Ok(Record::End) | Err(TryRecvError::Disconnected) => break,
        }
    }
    writeln!(file, "]")?;
    file.flush()
}

//! The Agones reporter, against a mock of the sidecar's published REST API on a port of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::{Duration, Instant};

use tnx_net::fleet::Agones;

const INTERVAL: Duration = Duration::from_millis(10);
const OK: &str = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}";
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";

struct Sidecar(TcpListener);

impl Sidecar {
    fn with_reporter() -> (Self, Agones) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let agones = Agones::start(listener.local_addr().unwrap().port(), INTERVAL).unwrap();
        (Self(listener), agones)
    }

    /// Answers a request, if one comes in time, and gives its path.
    fn serve_within(&self, patience: Duration, answer: &str) -> Option<String> {
        let start = Instant::now();
        let mut stream = loop {
            match self.0.accept() {
                Ok((stream, _)) => break stream,
                Err(_) if start.elapsed() > patience => return None,
                Err(_) => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        stream.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> = reader
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        for header in ["Content-Type: application/json", "Content-Length: 2"] {
            assert!(head.iter().any(|line| line == header), "{head:?}");
        }
        let mut body = [0; 2];
        reader.read_exact(&mut body).unwrap();
        assert_eq!(&body, b"{}");
        stream.write_all(answer.as_bytes()).unwrap();
        Some(
            head[0]
                .strip_prefix("POST ")?
                .strip_suffix(" HTTP/1.1")?
                .to_owned(),
        )
    }

    fn serve(&self, answer: &str) -> String {
        self.serve_within(Duration::from_secs(10), answer)
            .expect("no request came")
    }

    fn hears_nothing(&self) -> bool {
        self.serve_within(10 * INTERVAL, OK).is_none()
    }
}

#[test]
fn a_server_reports_ready_once_health_while_it_ticks_and_then_shutdown() {
    let (sidecar, agones) = Sidecar::with_reporter();
    assert!(sidecar.hears_nothing());
    agones.ready();
    assert_eq!(sidecar.serve(OK), "/ready");
    agones.ready();
    for _ in 0..3 {
        agones.beat();
        assert_eq!(sidecar.serve(OK), "/health");
    }
    assert!(sidecar.hears_nothing());
    let shutdown = std::thread::spawn(|| agones.shutdown());
    assert_eq!(sidecar.serve(BUSY), "/shutdown");
    assert_eq!(sidecar.serve(OK), "/shutdown");
    shutdown.join().unwrap().unwrap();
}

#[test]
fn ready_is_repeated_until_the_sidecar_takes_it() {
    let (sidecar, agones) = Sidecar::with_reporter();
    agones.ready();
    for answer in ["", "nonsense that is not HTTP", BUSY, OK] {
        assert_eq!(sidecar.serve(answer), "/ready");
    }
    assert!(sidecar.hears_nothing());
}

#[test]
fn a_sidecar_that_never_answers_fails_only_the_shutdown() {
    let (_sidecar, agones) = Sidecar::with_reporter();
    agones.beat();
    let error = agones.shutdown().unwrap_err().to_string();
    assert!(
        error.starts_with("cannot report to Agones: shutdown"),
        "{error}"
    );
}

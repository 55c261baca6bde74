//! The Agones reporter, against a mock sidecar.

use std::time::Duration;

use tnx_net::fleet::Agones;

use crate::sidecar::{OK, Sidecar};

const INTERVAL: Duration = Duration::from_millis(10);
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";

impl Sidecar {
    fn with_reporter() -> (Self, Agones) {
        let (sidecar, port) = Self::open();
        (sidecar, Agones::start(port, INTERVAL).unwrap())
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

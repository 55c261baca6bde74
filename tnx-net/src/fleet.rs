//! Reports a server's state to the SDK sidecar of [Agones](https://agones.dev), by its REST API.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::error::{Result, TransportError};
use crate::trust::printable;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
/// For connecting, and for each read and write.
const TIMEOUT: Duration = Duration::from_secs(1);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(2);

/// A thread that talks to the sidecar, so that the tick never waits for it.
///
/// Dropping it reports nothing, so Agones finds the server unhealthy.
pub struct Agones {
    commands: Sender<Command>,
    alive: Arc<AtomicBool>,
    thread: JoinHandle<io::Result<()>>,
}

enum Command {
    Ready,
    Shutdown,
}

impl Agones {
    /// Reports to the port in `AGONES_SDK_HTTP_PORT`, which Agones sets. Without that variable
    /// there is no sidecar, and this gives `None`.
    pub fn from_env() -> Result<Option<Self>> {
        let Some(value) = std::env::var_os(PORT_VARIABLE) else {
            return Ok(None);
        };
        Self::start(parse_port(&value.to_string_lossy())?, HEALTH_INTERVAL).map(Some)
    }

    /// Reports to a port on loopback. Health is reported, and a failed report is tried again,
    /// once in each `interval`.
    pub fn start(port: u16, interval: Duration) -> Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let alive = Arc::new(AtomicBool::new(false));
        let reporter = Reporter {
            sidecar: SocketAddr::from((Ipv4Addr::LOCALHOST, port)),
            interval: interval.max(Duration::from_millis(1)),
            alive: alive.clone(),
            failing: false,
        };
        let thread = std::thread::Builder::new()
            .name("agones".to_owned())
            .spawn(move || reporter.run(&inbox))
            .map_err(|error| TransportError::Fleet(format!("its thread did not start: {error}")))?;
        Ok(Self {
            commands,
            alive,
            thread,
        })
    }

    /// Says that players can join. It is repeated until the sidecar, which may start later than
    /// the server, has taken it. Later calls do nothing, since they would free an allocated server.
    pub fn ready(&self) {
        let _ = self.commands.send(Command::Ready);
    }

    /// Call this on every tick. Health is reported only while it is called, so a server that
    /// hangs is replaced.
    pub fn beat(&self) {
        self.alive.store(true, Ordering::Relaxed);
    }

    /// Says that the match is over. It blocks, trying for about two seconds if need be.
    pub fn shutdown(self) -> Result<()> {
        let _ = self.commands.send(Command::Shutdown);
        let panicked = |_| Err(io::Error::other("its thread panicked"));
        let outcome = self.thread.join().unwrap_or_else(panicked);
        outcome.map_err(|error| TransportError::Fleet(format!("shutdown: {error}")))
    }
}

fn parse_port(text: &str) -> Result<u16> {
    text.parse().ok().filter(|port| *port != 0).ok_or_else(|| {
        TransportError::Fleet(format!(
            "{PORT_VARIABLE} is `{}`, not a port",
            printable(text)
        ))
    })
}

struct Reporter {
    sidecar: SocketAddr,
    interval: Duration,
    alive: Arc<AtomicBool>,
    failing: bool,
}

impl Reporter {
    fn run(mut self, inbox: &Receiver<Command>) -> io::Result<()> {
        let mut ready = false;
        let mut told_ready = false;
        let mut last_round = Instant::now();
        loop {
            match inbox.recv_timeout(self.interval.saturating_sub(last_round.elapsed())) {
                Ok(Command::Shutdown) => return self.shut_down(),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(Command::Ready) if ready => continue,
                Ok(Command::Ready) => ready = true,
                Err(RecvTimeoutError::Timeout) => {}
            }
            last_round = Instant::now();
            if ready && !told_ready {
                told_ready = self.report("ready");
            }
            if self.alive.swap(false, Ordering::Relaxed) {
                self.report("health");
            }
        }
    }

    /// Logs only the first of a run of failures.
    fn report(&mut self, what: &str) -> bool {
        let outcome = post(self.sidecar, what);
        if let (Err(error), false) = (&outcome, self.failing) {
            tracing::warn!(
                "the Agones sidecar at {} did not take `{what}`: {error}",
                self.sidecar
            );
        }
        self.failing = outcome.is_err();
        outcome.is_ok()
    }

    fn shut_down(&self) -> io::Result<()> {
        let start = Instant::now();
        loop {
            let outcome = post(self.sidecar, "shutdown");
            if outcome.is_ok() || start.elapsed() >= SHUTDOWN_PATIENCE {
                return outcome;
            }
            std::thread::sleep(self.interval.min(SHUTDOWN_PATIENCE / 8));
        }
    }
}

/// Every request has an empty object as its body, and only the answer's status matters.
fn post(sidecar: SocketAddr, path: &str) -> io::Result<()> {
    let mut stream = TcpStream::connect_timeout(&sidecar, TIMEOUT)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let request = format!(
        "POST /{path} HTTP/1.1\r\nHost: {sidecar}\r\nContent-Type: application/json\r\n\
         Content-Length: 2\r\nConnection: close\r\n\r\n{{}}"
    );
    stream.write_all(request.as_bytes())?;
    let mut answer = [0; 512];
    let mut len = 0;
    while len < "HTTP/1.1 200".len() {
        match stream.read(&mut answer[len..])? {
            0 => break,
            count => len += count,
        }
    }
    let answer = String::from_utf8_lossy(&answer[..len]);
    let status = answer.lines().next().unwrap_or_default();
    if status.starts_with("HTTP/1.") && status.split(' ').nth(1) == Some("200") {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "the answer was `{}`",
        printable(status)
    )))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bad_port_names_its_variable() {
        assert_eq!(super::parse_port("4321").unwrap(), 4321);
        for bad in ["", "0", "65536", "host:80"] {
            assert!(
                super::parse_port(bad)
                    .unwrap_err()
                    .to_string()
                    .contains("AGONES_SDK_HTTP_PORT")
            );
        }
    }
}

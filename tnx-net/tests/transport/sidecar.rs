//! A mock of the published REST API of Agones' sidecar.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::{Duration, Instant};

pub const OK: &str = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}";

pub struct Sidecar(TcpListener);

impl Sidecar {
    /// One on a loopback port of the system's choosing.
    pub fn open() -> (Self, u16) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        (Self(listener), port)
    }

    /// Answers a request, if one comes in time, and gives its path.
    pub fn serve_within(&self, patience: Duration, answer: &str) -> Option<String> {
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

    pub fn serve(&self, answer: &str) -> String {
        self.serve_within(Duration::from_secs(10), answer)
            .expect("no request came")
    }
}

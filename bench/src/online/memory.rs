//! A client's memory, which takes a process of its own. This process is the server, with the other
//! three bots. The two take turns on a virtual clock, and pass their datagrams through pipes.

use std::io::{BufReader, BufWriter, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::process::{Command, Stdio};
use std::time::Duration;

use tnx::TICK_PERIOD;
use tnx::net::link::Link;
use tnx::net::session::{Client, ClientSettings, Server, ServerSettings};
use tnx::net::transport::Endpoint;
use tnx::net::trust::{Identity, ServerCheck};

use super::{SECOND, Sample, link};

/// Makes this program the client. It holds the server's fingerprint.
const ROLE: &str = "TNX_BENCH_CLIENT";
const SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
const CLIENT: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2);

/// Writes a datagram. An empty one ends a turn.
fn put(pipe: &mut impl Write, datagram: &[u8]) {
    let length = datagram.len() as u16;
    pipe.write_all(&length.to_le_bytes()).unwrap();
    pipe.write_all(datagram).unwrap();
    if length == 0 {
        pipe.flush().unwrap();
    }
}

/// Reads a turn's datagrams, or gives `None` once the other side has gone.
fn take(pipe: &mut impl Read, mut receive: impl FnMut(&[u8])) -> Option<()> {
    let mut buffer = [0; 2048];
    loop {
        pipe.read_exact(&mut buffer[..2]).ok()?;
        match usize::from(u16::from_le_bytes([buffer[0], buffer[1]])) {
            0 => return Some(()),
            length => {
                pipe.read_exact(&mut buffer[..length]).ok()?;
                receive(&buffer[..length]);
            }
        }
    }
}

pub fn be_the_client_if_asked(sample: &mut Sample) {
    let Ok(fingerprint) = std::env::var(ROLE) else {
        return;
    };
    let check = ServerCheck::pinned(fingerprint.parse().unwrap());
    let mut world = (sample.world)(2);
    let mut now = Duration::ZERO;
    let endpoint = Endpoint::client(SERVER, &check, now, None).unwrap();
    let mut client = Client::new(endpoint, ClientSettings::default());
    let mut input = std::io::stdin().lock();
    let mut output = BufWriter::new(std::io::stdout());
    for turn in 0.. {
        now += TICK_PERIOD;
        if take(&mut input, |datagram| {
            client.endpoint().receive(now, SERVER, datagram)
        })
        .is_none()
        {
            break;
        }
        if client.is_playing() {
            sample.attend(&mut world, turn);
        }
        client.update(now, &mut world).unwrap();
        assert!(client.ending().is_none() && client.stats().desyncs == 0);
        (client.endpoint()).transmit(now, &mut |_, datagram| put(&mut output, datagram));
        put(&mut output, &[]);
    }
    std::process::exit(0);
}

/// The most megabytes that the client has had resident, by the end of each minute.
pub fn by_minute(sample: &mut Sample, minutes: u64) -> Vec<f64> {
    let identity = Identity::generate().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .arg(sample.name)
        .env(ROLE, identity.fingerprint().to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = BufWriter::new(child.stdin.take().unwrap());
    let mut input = BufReader::new(child.stdout.take().unwrap());

    let settings = ServerSettings {
        players: vec![0, 1, 2],
        ..ServerSettings::default()
    };
    let mut world = (sample.world)(1);
    let mut now = Duration::ZERO;
    let mut server = Server::new(
        Endpoint::server(&identity, None).unwrap(),
        settings,
        &mut world,
    );
    let [mut up, mut down] = [1, 2].map(|seed| Link::new(link(), seed));
    let mut peaks = Vec::new();
    for turn in 1..=minutes * 60 * SECOND {
        now += TICK_PERIOD;
        while let Some((.., datagram)) = down.receive(now) {
            put(&mut output, &datagram);
        }
        put(&mut output, &[]);

        while let Some((from, _, datagram)) = up.receive(now) {
            server.endpoint().receive(now, from, &datagram);
        }
        sample.attend(&mut world, turn);
        server.before_tick(now, &mut world);
        world.step();
        server.after_tick(now, &mut world);
        (server.endpoint()).transmit(now, &mut |to, datagram| {
            down.send(now, SERVER, to, datagram)
        });

        take(&mut input, |datagram| {
            up.send(now, CLIENT, SERVER, datagram)
        })
        .expect("the client has ended");
        if turn.is_multiple_of(60 * SECOND) {
            assert_eq!(world.souls().len(), 4);
            peaks.push(peak_megabytes(child.id()));
            eprintln!("megabytes by minute: {peaks:?}");
        }
    }
    drop(output);
    assert!(child.wait().unwrap().success());
    peaks
}

fn peak_megabytes(process: u32) -> f64 {
    let status =
        std::fs::read_to_string(format!("/proc/{process}/status")).expect("this needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes: f64 = line.unwrap().trim_end_matches("kB").trim().parse().unwrap();
    (kibibytes * 1024.0 / 1e6).round()
}

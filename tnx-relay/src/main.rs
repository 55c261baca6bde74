//! The relay as a program: one UDP socket, on one thread.

use std::error::Error;
use std::io::Write;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, value_parser};
use tnx_net::relay::{DEFAULT_PORT, Relay, RelayLimits, RelayStats};
use tnx_net::udp::Socket;

const REPORT_PERIOD: Duration = Duration::from_secs(60);

/// Introduces players by their codes, and forwards for those who cannot connect directly
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// The UDP address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = ([0; 4], DEFAULT_PORT).into())]
    listen: SocketAddr,
    /// The most matches at a time
    #[arg(long, value_name = "N", default_value_t = RelayLimits::default().matches)]
    matches: usize,
    /// The most of those from one address
    #[arg(long, value_name = "N", default_value_t = RelayLimits::default().matches_per_address)]
    matches_per_address: usize,
    /// The most bytes a second to forward for one match
    #[arg(long, value_name = "BYTES", default_value_t = RelayLimits::default().bytes_per_second, value_parser = value_parser!(u32).range(10_000..))]
    rate: u32,
}

fn run(cli: &Cli) -> Result<(), Box<dyn Error>> {
    let mut socket = Socket::bind(cli.listen)?;
    let mut relay = Relay::new(RelayLimits {
        matches: cli.matches,
        matches_per_address: cli.matches_per_address,
        bytes_per_second: cli.rate,
    });
    // A log that nobody reads any more is no reason to stop.
    let say = |line: String| _ = writeln!(std::io::stdout(), "{line}");
    say(format!("relaying on {}", socket.local_addr()));
    let start = Instant::now();
    let mut next_report = REPORT_PERIOD;
    loop {
        socket.wait(Duration::from_secs(1))?;
        let now = start.elapsed();
        socket.receive_into(now, &mut relay);
        socket.send_from(now, &mut relay);
        if now >= next_report {
            next_report = now + REPORT_PERIOD;
            let RelayStats {
                matches,
                forwarded,
                dropped,
                ..
            } = relay.stats();
            say(format!(
                "{matches} matches; {forwarded} bytes forwarded and {dropped} dropped so far"
            ));
        }
    }
}

fn main() -> ExitCode {
    run(&Cli::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

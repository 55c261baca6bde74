//! Runs one benchmark and prints its figures. Each is a feature, so that only its peers are built.

#[cfg(feature = "battle")]
mod battle;
#[cfg(feature = "crowd")]
mod crowd;
#[cfg(feature = "editor")]
mod editor;
#[cfg(feature = "gameplay")]
mod gameplay;
#[cfg(feature = "horde")]
mod horde;
#[allow(dead_code, reason = "each benchmark uses a part")]
mod measure;
#[cfg(feature = "net")]
mod net;
#[cfg(any(feature = "battle", feature = "horde"))]
mod online;
#[cfg(any(feature = "rollback", feature = "sweep"))]
#[allow(dead_code, reason = "each benchmark uses a part")]
mod peer_code;
#[cfg(feature = "physics")]
mod physics;
#[cfg(feature = "rollback")]
mod rollback;
#[allow(dead_code, reason = "each benchmark uses a part")]
mod scenes;
#[cfg(feature = "sweep")]
mod sweep;
#[cfg(feature = "upload")]
mod upload;

use std::process::ExitCode;

use measure::Report;

type Benchmark = (&'static str, fn() -> Report);

const BENCHMARKS: &[Benchmark] = &[
    #[cfg(feature = "battle")]
    ("battle", battle::run),
    #[cfg(feature = "crowd")]
    ("crowd", crowd::run),
    #[cfg(feature = "draw")]
    ("draw", battle::draw::run),
    #[cfg(feature = "editor")]
    ("editor", editor::run),
    #[cfg(feature = "gameplay")]
    ("gameplay", gameplay::run),
    #[cfg(feature = "horde")]
    ("horde", horde::run),
    #[cfg(feature = "net")]
    ("net", net::run),
    #[cfg(feature = "physics")]
    ("physics", physics::run),
    #[cfg(feature = "rollback")]
    ("rollback", rollback::run),
    #[cfg(feature = "battle")]
    ("soak", battle::soak),
    #[cfg(feature = "sweep")]
    ("sweep", sweep::run),
    #[cfg(feature = "upload")]
    ("upload", upload::run),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (name, json) = match arguments.as_slice() {
        [name] => (name.as_str(), false),
        [name, flag] if flag == "--json" => (name.as_str(), true),
        _ => ("", false),
    };
    let Some((_, run)) = BENCHMARKS.iter().find(|(known, _)| *known == name) else {
        eprintln!("Usage: scripts/bench NAME [--json]");
        return ExitCode::from(2);
    };
    let report = serde_json::Value::Object(run());
    if json {
        println!("{report}");
    } else {
        println!("{report:#}");
    }
    ExitCode::SUCCESS
}

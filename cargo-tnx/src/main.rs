//! `cargo tnx`: makes a game, and reloads it while it runs. It does not depend on the engine.

mod build;
mod dev;
mod games;
mod new;
mod packages;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Makes a tnx game, and reloads it while it runs
#[derive(Parser)]
#[command(bin_name = "cargo tnx", version)]
enum Cli {
    /// Make a game that runs at once, alone and online
    New(new::Options),
    /// Run the game, and carry on in the new code after each change
    Dev(dev::Options),
}

fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Cargo passes the name of its subcommand.
    if words.get(1).is_some_and(|word| word == "tnx") {
        words.remove(1);
    }
    if words.get(1).is_some_and(|word| word == "dev") {
        let rest = words.split_off(2);
        words.extend(dev::own_flags_first(rest));
    }
    let outcome = match Cli::parse_from(words) {
        Cli::New(options) => new::run(&options).map(|()| ExitCode::SUCCESS),
        Cli::Dev(options) => dev::run(&options),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

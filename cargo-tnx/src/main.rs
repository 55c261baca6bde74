//! `cargo tnx`: makes a game, reloads it while it runs, edits its scenes, and ships it. It does not depend on the engine.

mod build;
mod dev;
mod games;
mod licences;
mod new;
mod packages;
mod ship;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Makes a tnx game, reloads it while it runs, edits its scenes, and ships it
#[derive(Parser)]
#[command(bin_name = "cargo tnx", version)]
enum Cli {
    /// Make a game that runs at once, alone and online
    New(new::Options),
    /// Run the game, and carry on in the new code after each change
    Dev(dev::Options),
    /// Open a scene in the editor, which follows changes to the code as `dev` does
    #[command(override_usage = "cargo tnx edit SCENE [OPTIONS] [FLAGS]...")]
    Edit(dev::Options),
    /// Pack the game, its assets and its licences into one archive for players
    Ship(ship::Options),
}

fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Cargo passes the name of its subcommand.
    if words.get(1).is_some_and(|word| word == "tnx") {
        words.remove(1);
    }
    if words
        .get(1)
        .is_some_and(|word| word == "dev" || word == "edit")
    {
        let rest = words.split_off(2);
        words.extend(dev::own_flags_first(rest));
    }
    let outcome = match Cli::parse_from(words) {
        Cli::New(options) => new::run(&options).map(|()| ExitCode::SUCCESS),
        Cli::Dev(options) => dev::run(&options),
        Cli::Edit(options) => dev::edit(options),
        Cli::Ship(options) => ship::run(options).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

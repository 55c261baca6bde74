//! `cargo tnx new`: writes the template into a folder that did not exist.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use crate::packages;

const MANIFEST: &str = concat!(
    include_str!("../template/Cargo.toml.in"),
    include_str!("../template/profiles.toml")
);

const FILES: [(&str, &str); 5] = [
    ("src/main.rs", include_str!("../template/main.rs")),
    ("assets/level.toml", include_str!("../template/level.toml")),
    (
        ".cargo/config.toml",
        include_str!("../template/config.toml"),
    ),
    ("jolt.cmake", include_str!("../template/jolt.cmake")),
    (".gitignore", "/target\n/bindings.toml\n/saves\n*.unsaved\n"),
];

/// The engine's name, and those of Cargo's own folders beside the program.
const TAKEN: [&str; 5] = ["tnx", "build", "deps", "examples", "incremental"];

#[derive(clap::Args)]
pub struct Options {
    /// The new folder, whose name is the game's
    name: PathBuf,
    /// Use the tnx in this folder, instead of the one that this command was installed from
    #[arg(long, value_name = "FOLDER")]
    path: Option<PathBuf>,
    /// Use the tnx in this repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = &options.name;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && (name.chars()).all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)),
        "{name:?} cannot name a game: use ASCII letters, digits, `-` and `_`, with a letter first"
    );
    ensure!(
        !TAKEN.contains(&&*name.to_lowercase()),
        "{name:?} cannot name a game, as Cargo or the engine uses it: choose another name"
    );
    let (source, checkout) = engine(options)?;
    let manifest = (MANIFEST.replacen("SOURCE", &source, 1)).replacen("NAME", &name, 1);

    match fs::create_dir(folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already: choose another name", folder.display())
        }
        made => made.with_context(|| format!("cannot make {}", folder.display()))?,
    }
    if let Err(error) = fill(folder, &manifest, &checkout) {
        let _ = fs::remove_dir_all(folder);
        bail!("cannot write to {}: {error}", folder.display());
    }
    eprintln!("Made the game `{name}`, with tnx = {{ {source} }}");
    if let Some(advice) = packages::advice() {
        eprintln!("\n{advice}");
    }
    eprintln!(
        "\nTo play it, after a first build of several minutes:\n    cd {}\n    cargo tnx dev",
        folder.display()
    );
    Ok(())
}

fn fill(folder: &Path, manifest: &str, checkout: &Path) -> io::Result<()> {
    // The versions that the engine was tested with. Cargo drops those that the game does not use.
    let lock = fs::read_to_string(checkout.join("Cargo.lock")).ok();
    let lock = lock.as_deref().map(|text| ("Cargo.lock", text));
    for (name, text) in FILES
        .into_iter()
        .chain([("Cargo.toml", manifest)])
        .chain(lock)
    {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// The keys of the dependency on tnx, and where a copy of its source may be.
fn engine(options: &Options) -> Result<(String, PathBuf)> {
    let mut own = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    own.pop();
    // A JSON string is a TOML string too.
    let source = match (&options.path, &options.git, installed_from()) {
        (_, Some(url), _) => format!("git = {}", json!(url)),
        (None, None, Some(source)) => source,
        (path, ..) => {
            let path = path.as_ref().unwrap_or(&own);
            ensure!(
                path.join("tnx-core/Cargo.toml").is_file(),
                "there is no tnx in {}: name its folder with --path, or its repository with --git",
                path.display()
            );
            own = std::path::absolute(path)?;
            let text = own.to_str().context("Cargo needs a path to tnx in UTF-8")?;
            format!("path = {}", json!(text))
        }
    };
    Ok((source, own))
}

/// The repository or the registry that `cargo install` has recorded for this program.
fn installed_from() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let record = fs::read_to_string(program.parent()?.with_file_name(".crates.toml")).ok()?;
    let (_, entry) = record.split_once("\"cargo-tnx ")?;
    let (version, source) = entry.split_once(")\"")?.0.split_once(" (")?;
    match source.split_once('+')? {
        ("path", _) => None,
        ("git", source) => {
            let (url, commit) = source.rsplit_once('#')?;
            let url = url.split('?').next()?;
            Some(format!("git = {}, rev = {}", json!(url), json!(commit)))
        }
        _ => Some(format!("version = {}", json!(version))),
    }
}

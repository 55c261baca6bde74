//! Gathers the licences of all that a game is built from into one text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use crate::build::{cargo, path};

/// Deep enough for the C++ and the fonts that some crates bring.
const DEPTH: usize = 3;

fn is_licence(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let is_of_font = name.ends_with(".txt") && file.with_file_name("").ends_with("fonts");
    let starts = ["licen", "copying", "copyright", "notice", "unlicense"];
    (is_of_font || starts.iter().any(|start| name.starts_with(start))) && !name.ends_with(".rs")
}

fn texts(package: &Path) -> impl Iterator<Item = String> {
    let files = WalkDir::new(package)
        .max_depth(DEPTH)
        .sort_by_file_name()
        .into_iter();
    let files = files.filter_entry(|it| {
        it.depth() == 0
            || !["target", "tests", ".git"]
                .iter()
                .any(|name| it.file_name() == *name)
    });
    let files = files.flatten().filter(|file| is_licence(file.path()));
    files.filter_map(|file| {
        Some(
            String::from_utf8_lossy(&std::fs::read(file.path()).ok()?)
                .trim()
                .to_owned(),
        )
    })
}

/// Those of the packages with these manifests, other than the game's `own`. A text that several share stands once.
pub fn gather(manifests: &BTreeSet<PathBuf>, own: &Path, triple: &str) -> Result<String> {
    let listed = cargo()
        .args([
            "metadata",
            "--format-version=1",
            "--all-features",
            "--filter-platform",
            triple,
        ])
        .output();
    let listed = listed.context("cannot run Cargo")?;
    ensure!(
        listed.status.success(),
        "cannot list the game's dependencies: {}",
        String::from_utf8_lossy(&listed.stderr)
    );
    let metadata: Value = serde_json::from_slice(&listed.stdout)?;

    let mut out = "This program is built with Rust's standard library (MIT OR Apache-2.0), and with these packages.\n\n".to_owned();
    let mut users = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let manifest = path(&package["manifest_path"]);
        let folder = manifest.with_file_name("");
        let [name, version, licence, home] = ["name", "version", "license", "repository"]
            .map(|key| package[key].as_str().unwrap_or(""));
        // A game in the engine's own workspace shares its package.
        if manifests.contains(&manifest) && (folder != own || name == "tnx") {
            writeln!(
                out,
                "{}",
                format!("{name} {version}  {licence}  {home}").trim_end()
            )?;
            texts(&folder).for_each(|text| users.entry(text).or_default().push(name));
        }
    }
    for (text, mut names) in users {
        names.dedup();
        write!(out, "\n\n======== {}\n\n{text}\n", names.join(", "))?;
    }
    Ok(out)
}

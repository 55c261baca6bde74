//! `cargo tnx ship`: one archive that a player unpacks and starts by a double click.

use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::build::{Build, Built, Program, Target, workspace};
use crate::licences;

#[derive(clap::Args)]
pub struct Options {
    /// The system to build for, such as x86_64-pc-windows-gnu; by default this one
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Make a dedicated server, without the game's default features
    #[arg(long)]
    server: bool,
    /// Another file or folder to pack besides `assets`, from the game's folder
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    build: Target,
}

fn host() -> Result<String> {
    let rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--print", "host-tuple"])
        .output();
    Ok(
        String::from_utf8(rustc.context("cannot run rustc")?.stdout)?
            .trim()
            .to_owned(),
    )
}

fn build(options: &Options, triple: &str) -> Result<Program> {
    let mut cargo = options.build.command();
    if triple.ends_with("-msvc") {
        // Players may lack Visual C++'s DLLs. With `--target`, the flag leaves build scripts alone.
        cargo.arg(format!(
            "--config=target.{triple}.rustflags=['-Ctarget-feature=+crt-static']"
        ));
    }
    if options.target.is_some() || triple.ends_with("-msvc") {
        cargo.arg(format!("--target={triple}"));
    }
    let mut build = Build::spawn(cargo)?;
    loop {
        match build.poll()? {
            None => std::thread::sleep(Duration::from_millis(50)),
            Some(Built::Program(program)) => return Ok(program),
            Some(_) if options.target.is_none() => bail!("the game does not build"),
            Some(_) => bail!(
                "the game does not build for {triple}. It needs `rustup target add {triple}`, and from Linux to Windows the packages clang and g++-mingw-w64-x86-64-posix"
            ),
        }
    }
}

/// Marks a Windows program as one with windows of its own, so that it gets no console.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const SUBSYSTEM_OFFSET: usize = 92;
    const GRAPHICAL: u8 = 2;
    let header = u32::from_le_bytes(*program.get(0x3c..)?.first_chunk()?) as usize;
    let header = program
        .get_mut(header..)
        .filter(|it| it.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM_OFFSET)? = GRAPHICAL;
    Some(())
}

/// Each file to pack, by its name in the archive.
fn assets(package: &Path, included: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
    let usual = Some(PathBuf::from("assets")).filter(|it| package.join(it).exists());
    let mut files = Vec::new();
    for top in usual.iter().chain(included) {
        let is_inside = top
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(
            is_inside && top.file_name().is_some(),
            "--include {}: name something inside the game's folder",
            top.display()
        );
        let is_shown = |it: &walkdir::DirEntry| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        };
        for file in WalkDir::new(package.join(top))
            .follow_links(true)
            .into_iter()
            .filter_entry(is_shown)
        {
            let file = file
                .with_context(|| format!("cannot pack {}", top.display()))?
                .into_path();
            if file.is_file() {
                let parts: Option<Vec<_>> = file
                    .strip_prefix(package)?
                    .iter()
                    .map(|part| part.to_str())
                    .collect();
                let name = parts
                    .with_context(|| format!("the name of {} is not UTF-8", file.display()))?
                    .join("/");
                files.push((name, file));
            }
        }
    }
    files.sort();
    files.dedup_by(|a, b| a.0 == b.0);
    Ok(files)
}

pub fn run(mut options: Options) -> Result<()> {
    workspace()?;
    let triple = options.target.clone().map_or_else(host, Ok)?;
    options.build.release = options.build.profile.is_none();
    options.build.no_default_features |= options.server;
    let program = build(&options, &triple)?;
    ensure!(
        !program.has_editor,
        "this build has the editor: take the feature `editor` out of Cargo.toml and --features, as `cargo tnx edit` adds it by itself"
    );
    let text =
        |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
    let name = text(program.path.file_stem());
    let top = if options.server {
        format!("{name}-server")
    } else {
        name.clone()
    };
    let mut bytes = fs::read(&program.path)?;
    if triple.contains("-windows") && !options.server {
        hide_console(&mut bytes).context("the linker has not made a Windows program")?;
    }

    // Beside the folder of its profile.
    let profile = program
        .path
        .ancestors()
        .find(|folder| folder.join(".fingerprint").is_dir());
    let folder = profile
        .context("Cargo's folders are not as expected")?
        .with_file_name("ship");
    fs::create_dir_all(&folder)?;
    let mut zip = ZipWriter::new(tempfile::NamedTempFile::new_in(&folder)?);
    let mut add = |name: String, mode: u32, bytes: &[u8]| -> Result<()> {
        let file = SimpleFileOptions::default()
            .unix_permissions(mode)
            .large_file(bytes.len() > u32::MAX as usize / 2);
        zip.start_file(format!("{top}/{name}"), file)?;
        Ok(zip.write_all(bytes)?)
    };
    // macOS opens a terminal for a program that is not in a bundle.
    let mut beside = String::new();
    if triple.contains("-apple-") && !options.server {
        let list = format!(
            "<plist version=\"1.0\"><dict><key>CFBundleExecutable</key><string>{name}</string></dict></plist>"
        );
        add(
            format!("{name}.app/Contents/Info.plist"),
            0o644,
            list.as_bytes(),
        )?;
        beside = format!("{name}.app/Contents/MacOS/");
    }
    add(
        beside.clone() + &text(program.path.file_name()),
        0o755,
        &bytes,
    )?;
    let marker = json!({ "name": name, "is_server": options.server });
    add(
        beside.clone() + "tnx.json",
        0o644,
        marker.to_string().as_bytes(),
    )?;
    for (name, file) in assets(&program.package, &options.include)? {
        let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        add(beside.clone() + &name, 0o644, &bytes)?;
    }
    let licences = licences::gather(&program.manifests, &program.package, &triple)?;
    add("LICENCES.txt".to_owned(), 0o644, licences.as_bytes())?;

    let archive = folder.join(format!("{top}-{triple}.zip"));
    let draft = zip.finish()?;
    #[cfg(unix)]
    draft
        .as_file()
        .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    draft.persist(&archive)?;
    println!("{}", archive.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_windows_program_loses_its_console_and_nothing_else_changes() {
        let mut program = vec![0; 400];
        program[0x3c] = 128;
        assert_eq!(hide_console(&mut program), None);
        program[128..130].copy_from_slice(b"PE");
        program[128 + 24 + 68] = 3;
        let mut expected = program.clone();
        expected[128 + 24 + 68] = 2;
        assert_eq!((hide_console(&mut program), program), (Some(()), expected));
    }
}

//! Finds which system packages a game lacks, by looking for what each provides.

use std::process::Command;

/// How to tell that a package is there.
enum Probe {
    /// This command succeeds.
    Runs(&'static str),
    /// The dynamic linker knows a library whose name starts so.
    Library(&'static str),
}

use Probe::{Library, Runs};

/// Debian's name for each, and what it is for.
const PACKAGES: [(&str, &str, Probe); 12] = [
    ("cmake", "to build physics", Runs("cmake --version")),
    ("g++", "to build physics", Runs("c++ --version")),
    ("make", "to build physics", Runs("make --version")),
    ("libclang-dev", "to build physics", Library("libclang")),
    (
        "pkg-config",
        "to find libraries",
        Runs("pkg-config --version"),
    ),
    ("libasound2-dev", "to build sound", Runs("pkg-config alsa")),
    (
        "libudev-dev",
        "to build gamepads",
        Runs("pkg-config libudev"),
    ),
    (
        "libvulkan1",
        "to draw, with your GPU's driver or mesa-vulkan-drivers",
        Library("libvulkan."),
    ),
    (
        "libxkbcommon-x11-0",
        "for X11",
        Library("libxkbcommon-x11."),
    ),
    ("libxcursor1", "for X11", Library("libXcursor.")),
    ("libxi6", "for X11", Library("libXi.")),
    ("libx11-xcb1", "for X11", Library("libX11-xcb.")),
];

/// What a command prints, if it succeeds.
fn output(command: &str) -> Option<String> {
    let mut words = command.split(' ');
    let output = Command::new(words.next()?).args(words).output().ok()?;
    (output.status.success()).then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// What to install, if anything.
pub fn advice() -> Option<String> {
    if !cfg!(target_os = "linux") {
        let advice = "CMake is missing. Physics needs it, a C++ compiler and libclang.";
        return output("cmake --version")
            .is_none()
            .then(|| advice.to_owned());
    }
    let libraries = output("/sbin/ldconfig -p");
    let missing = PACKAGES.iter().filter(|(.., probe)| match probe {
        Runs(command) => output(command).is_none(),
        Library("libclang") if std::env::var_os("LIBCLANG_PATH").is_some() => false,
        Library(name) => libraries.as_ref().is_some_and(|all| !all.contains(name)),
    });
    let (names, lines): (Vec<&str>, String) = missing
        .map(|(name, purpose, _)| (name, format!("    {name}, {purpose}\n")))
        .unzip();
    (!names.is_empty()).then(|| {
        format!(
            "These system packages are missing:\n{lines}Install them first. On Debian or Ubuntu:\n    sudo apt-get install {}",
            names.join(" ")
        )
    })
}

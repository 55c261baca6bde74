//! Compiles the shim against the Jolt that joltc-sys builds. That crate exports no include path and
//! may be built later than this script runs, so its sources are looked up and its flags repeated.
//! `VerifyJoltVersionID` checks the result at start-up.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The folder of the version in `Cargo.toml`, in a registry or under `cargo vendor`.
const PACKAGES: [&str; 2] = ["joltc-sys-0.3.1+Jolt-5.0.0", "joltc-sys"];

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn find_jolt() -> Option<PathBuf> {
    let has_jolt = |folder: &PathBuf| folder.join("Jolt/Jolt.h").is_file();
    if let Some(folder) = variable("TNX_JOLT_DIR") {
        return Some(PathBuf::from(folder)).filter(has_jolt);
    }
    let [own, out] =
        ["CARGO_MANIFEST_DIR", "OUT_DIR"].map(|name| env::var_os(name).map(PathBuf::from));
    let mut shelves: Vec<PathBuf> = Vec::new();
    shelves.extend(own.iter().filter_map(|own| Some(own.parent()?.to_owned())));
    let above = out.iter().chain(&own).flat_map(|folder| folder.ancestors());
    shelves.extend(above.map(|folder| folder.join("vendor")));
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    if let Some(home) = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo"))) {
        shelves.extend(subfolders(&home.join("registry/src")));
    }
    let packages = shelves
        .iter()
        .flat_map(|shelf| PACKAGES.map(|name| shelf.join(name)));
    packages
        .map(|package| package.join("JoltC/JoltPhysics"))
        .find(has_jolt)
}

/// The text of the toolchain file, under the names that the `cmake` crate tries.
fn toolchain(target: &str) -> String {
    let kind = if env::var("HOST").is_ok_and(|host| host == target) {
        "HOST"
    } else {
        "TARGET"
    };
    let names = [
        format!("CMAKE_TOOLCHAIN_FILE_{target}"),
        format!("CMAKE_TOOLCHAIN_FILE_{}", target.replace('-', "_")),
        format!("{kind}_CMAKE_TOOLCHAIN_FILE"),
        "CMAKE_TOOLCHAIN_FILE".to_owned(),
    ];
    let path = names.iter().find_map(|name| variable(name));
    path.and_then(|path| fs::read_to_string(path).ok())
        .unwrap_or_default()
}

/// The value that a toolchain file gives one of Jolt's options with `set`.
fn option(toolchain: &str, name: &str) -> Option<bool> {
    toolchain.lines().rev().find_map(|line| {
        let mut words = line
            .split(['(', ')', ' ', '\t', '"'])
            .filter(|word| !word.is_empty());
        let is_set = words.next()?.eq_ignore_ascii_case("set") && words.next()? == name;
        let value = words.next().filter(|_| is_set)?.to_ascii_uppercase();
        Some(["ON", "TRUE", "YES", "1"].contains(&value.as_str()))
    })
}

/// The header that `jolt.cmake` puts before each of Jolt's files.
fn forced_header(toolchain: &str) -> Option<&str> {
    let (_, rest) = toolchain.split_once("tnx_portable.h\" CONTENT [=[")?;
    Some(rest.split_once("]=]")?.0)
}

fn main() {
    println!("cargo::rerun-if-changed=shim");
    let Some(jolt) = find_jolt() else {
        println!(
            "cargo::error=cannot find Jolt's sources: set TNX_JOLT_DIR to the folder JoltC/JoltPhysics of joltc-sys 0.3.1"
        );
        return;
    };
    let target = env::var("TARGET").unwrap_or_default();
    let toolchain = toolchain(&target);
    // Jolt's own build would fail later, with no word of the cure.
    if target.ends_with("-msvc") && !toolchain.contains("USE_STATIC_MSVC_RUNTIME_LIBRARY") {
        println!(
            "cargo::error=MSVC needs this version's tnx-physics/jolt.cmake as CMAKE_TOOLCHAIN_FILE, under [env] in .cargo/config.toml: without it Jolt takes warnings for errors, and another C runtime than Rust"
        );
        return;
    }
    let is_portable = option(&toolchain, "CROSS_PLATFORM_DETERMINISTIC").unwrap_or(false);
    let is_x86 = target.starts_with("x86_64");

    let mut build = cc::Build::new();
    // Like Jolt itself, it is optimised in every profile.
    build
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .debug(false)
        .warnings(false);
    build
        .include(jolt)
        .file("shim/shim.cpp")
        .define("NDEBUG", None);
    let defines = [
        ("JPH_CROSS_PLATFORM_DETERMINISTIC", is_portable),
        (
            "JPH_DEBUG_RENDERER",
            option(&toolchain, "DEBUG_RENDERER_IN_DEBUG_AND_RELEASE").unwrap_or(true),
        ),
        (
            "JPH_PROFILE_ENABLED",
            option(&toolchain, "PROFILER_IN_DEBUG_AND_RELEASE").unwrap_or(true),
        ),
        ("JPH_USE_FMADD", is_x86 && !is_portable),
    ];
    for (name, _) in defines.iter().filter(|(_, is_on)| *is_on) {
        build.define(name, None);
    }
    if is_x86 {
        for set in ["AVX2", "AVX", "SSE4_1", "SSE4_2", "LZCNT", "TZCNT", "F16C"] {
            build.define(&format!("JPH_USE_{set}"), None);
        }
    }
    let is_msvc = build.get_compiler().is_like_msvc();
    let flags: &[(&str, bool)] = if is_msvc {
        &[
            ("/Zc:__cplusplus /GR- /EHsc /fp:precise", true),
            ("/arch:AVX2", is_x86),
            (
                "/DJPH_FLOATING_POINT_EXCEPTIONS_ENABLED",
                option(&toolchain, "FLOATING_POINT_EXCEPTIONS_ENABLED").unwrap_or(true),
            ),
        ]
    } else {
        &[
            ("-fno-rtti -ffp-contract=off", true),
            ("-mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse", is_x86),
            ("-mfma", is_x86 && !is_portable),
        ]
    };
    let wanted = flags.iter().filter(|(_, is_on)| *is_on);
    build.flags(wanted.flat_map(|(flags, _)| flags.split(' ')));
    // Jolt's inline functions must be the same here as in the library.
    if let Some(text) = forced_header(&toolchain) {
        let header = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("tnx_portable.h");
        fs::write(&header, text).expect("the build folder can be written");
        build
            .flag(if is_msvc { "/FI" } else { "-include" })
            .flag(header);
    }
    let is_mingw = target.ends_with("-windows-gnu");
    if is_mingw {
        build.cpp_link_stdlib(None);
    }
    build.compile("tnx_jolt_shim");
    if is_mingw {
        // Static, so that a game needs none of MinGW's DLLs. It must then come after all that uses it.
        println!("cargo::rustc-link-lib=Jolt");
        println!("cargo::rustc-link-lib=dylib:+verbatim=libstdc++.a");
    }
}

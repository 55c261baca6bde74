//! The scripts, run from another folder with stand-ins for cargo and the package tools.

use std::fs;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Stand-ins that log their calls, on a machine that lacks only `libvulkan1`.
const TOOLS: &str = r#"
    cargo() { echo "cargo $* (in ${PWD##*/})" >&2; [[ $1 != build ]] || echo '{"executable":"game"}'; }
    game() { echo "game $* (beside $(ls tools))" >&2; }
    apt-get() { echo "apt-get $*" >&2; }
    env() { shift; "$@"; }
    exec() { "$@"; }
    id() { echo "$USER_ID"; }
    sudo() { shift; [[ $SUDO == allowed ]] && "$@"; }
    dpkg-query() { [[ $3 != libvulkan1 ]] && echo installed; }
"#;

/// The exit code and the log.
fn run(script: &str, args: &[&str], user: &str, sudo: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tools"), TOOLS).unwrap();
    let repository = folder.path().join("a repository");
    fs::create_dir_all(repository.join("examples/battle")).unwrap();
    fs::write(repository.join("examples/battle/main.rs"), "").unwrap();
    let mut copy = Command::new("cp");
    copy.args(["-R", &format!("{ROOT}/scripts")])
        .arg(&repository);
    assert!(copy.status().unwrap().success());
    let output = Command::new(repository.join("scripts").join(script))
        .args(args)
        .current_dir(&folder)
        .envs([("BASH_ENV", "./tools"), ("USER_ID", user), ("SUDO", sudo)])
        .output()
        .unwrap();
    assert!(output.stdout.is_empty(), "standard output is cargo's alone");
    let log = String::from_utf8(output.stderr).unwrap();
    (output.status.code().unwrap(), log)
}

#[test]
fn a_missing_package_is_installed_as_root_or_by_sudo_and_otherwise_named() {
    for (user, sudo, expected) in [
        (
            "0",
            "denied",
            "install -y --no-install-recommends libvulkan1\n",
        ),
        (
            "1000",
            "allowed",
            "install -y --no-install-recommends libvulkan1\n",
        ),
        (
            "1000",
            "denied",
            "run:\n    sudo apt-get install libvulkan1\n",
        ),
    ] {
        let (code, log) = run("test", &[], user, sudo);
        assert!(code == 0 && log.contains(expected), "{log}");
        assert!(log.contains("cargo test --workspace"), "{log}");
    }
}

#[test]
fn demo_defaults_to_battle_and_passes_flags_on() {
    for args in [&["--ticks", "5"][..], &["battle", "--ticks", "5"]] {
        let (_, log) = run("demo", args, "0", "denied");
        // Only in the repository does Cargo see Jolt's options.
        assert!(
            log.contains("--example battle") && log.contains("(in a repository)"),
            "{log}"
        );
        assert!(log.ends_with("game --ticks 5 (beside tools)\n"), "{log}");
    }
}

#[test]
fn bench_builds_only_the_named_benchmark() {
    let (_, log) = run("bench", &["sweep", "--json"], "0", "denied");
    assert!(
        log.contains("--features sweep -- sweep --json (in a repository)"),
        "{log}"
    );
}

#[test]
fn an_unknown_name_lists_the_choices() {
    for (script, choice) in [("demo", "battle"), ("bench", "sweep")] {
        let (code, log) = run(script, &["swoop"], "0", "denied");
        assert!(code == 2 && log.contains(choice), "{log}");
    }
}

//! The bindings file, as people really save and mistype it.

use proptest::prelude::*;
use tnx::prelude::*;

use crate::game::Pilot;
use crate::input::{play, send, world};

const CLEAN: &str =
    "# Mine\nfire = [\"LeftShift\"]\nnext_gun = [\"Digit1\"]\nturn = [\"-Left\", \"Right\"]\n";

/// The bindings that a file gives two players, or its error.
fn load(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.toml");
    std::fs::write(&path, bytes).unwrap();
    let mut world = world(2);
    let before = world.bindings_text();
    match world.load_bindings(&path) {
        Ok(()) => Ok(world.bindings_text()),
        Err(error) => {
            assert_eq!(world.bindings_text(), before, "a refused file took effect");
            Err(error.to_string())
        }
    }
}

#[test]
fn a_file_replaces_the_actions_that_it_names_and_keeps_the_rest() {
    let mut world = world(2);
    let text = "fire = 'F'\n[player2]\nfire = 'Enter'";
    world.load_bindings_str("keys", text).unwrap();
    for control in [Control::Space, Control::Enter, Control::D] {
        send(&mut world, InputEvent::press(control));
    }
    let first = play(&mut world, 1)[0];
    assert_eq!((first.fire.held(), first.turn.value()), (false, fx!(1)));
    assert!(world.input::<Pilot>(1).fire.pressed());
}

#[test]
fn unbinding_a_held_key_releases_its_button() {
    let mut world = world(1);
    send(&mut world, InputEvent::press(Control::Space));
    world.step();
    world.load_bindings_str("keys", "fire = []").unwrap();
    assert!(play(&mut world, 1)[0].fire.released());
}

#[test]
fn every_control_is_read_back_from_the_text_that_names_it() {
    for control in Control::ALL {
        let line = format!("turn = [\"-{}\"]", control.name());
        let text = load(&line).unwrap();
        assert!(text.contains(&line));
        assert_eq!(load(&text).unwrap(), text);
    }
}

#[test]
fn the_same_file_saved_another_way_gives_the_same_bindings() {
    let marked = format!("\u{feff}{CLEAN}");
    let casual =
        "[Player_1]\nFire = 'left shift'\nnext-gun = 1\nturn = [' - left', '+ArrowRight',]";
    for variant in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(' ', "\u{a0}").into(),
        CLEAN.to_uppercase().into(),
        CLEAN.to_lowercase().into(),
        [b"# caf\xe9\n", CLEAN.as_bytes()].concat(),
        casual.into(),
    ] {
        assert_eq!(load(variant).unwrap(), load(CLEAN).unwrap());
    }
}

#[test]
fn a_mistake_names_the_file_the_line_the_cause_and_the_nearest_name() {
    let crowd = format!("fire = [{}]", "'A',".repeat(33));
    let deep = format!("fire = {}", "[".repeat(100_000));
    for (mistake, cause) in [
        (
            "fier = 'A'",
            "`fier` is not an action of this game; did you mean `fire`?",
        ),
        (
            "fire = ['A', 'Spcae']",
            "`Spcae` is not a control; did you mean `Space`?",
        ),
        ("fire = 'shift'", "did you mean `LeftShift`?"),
        ("fire = 10", "`10` is not a control"),
        ("fire = true", "not boolean"),
        ("fire = Space", "lines look like `fire = [\"Space\""),
        ("fire = ['Space'", "lines look like"),
        ("TURN = 'B'", "`TURN` is bound twice"),
        ("aim = 'A'", "`aim` is set by the game"),
        ("[player3]", "from `[player1]` to `[player2]`"),
        (&crowd, "32 controls at most"),
        (&deep, "lines look like"),
    ] {
        let error = load(format!("turn = 'A'\r\n\r\n{mistake}")).unwrap_err();
        assert!(
            error.contains("keys.toml:3: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_huge_or_missing_file_is_refused() {
    assert!(load("#".repeat(2 << 20)).unwrap_err().contains("1 MiB"));
    let error = world(1).load_bindings("no/such.toml").unwrap_err();
    assert!(error.to_string().contains("no/such.toml"));
}

proptest! {
    #[test]
    fn a_damaged_file_loads_or_is_refused_by_line(at in 0..CLEAN.len(), byte: u8, is_cut: bool) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        bytes[at] = byte;
        bytes.truncate(if is_cut { at } else { CLEAN.len() });
        if let Err(error) = load(bytes) {
            let has_line = (1..=5).any(|line| error.contains(&format!("keys.toml:{line}: ")));
            prop_assert!(has_line, "{}", error);
        }
    }
}

#[test]
fn a_stray_sign_is_refused() {
    for control in ["A-", "--A", "A+", "-"] {
        let refusal = load(format!("turn = '{control}'")).unwrap_err();
        assert!(refusal.contains("keys.toml:1"), "{refusal}");
    }
}

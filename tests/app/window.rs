//! The game in a real window, on an X server that each test starts for itself.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::{TempDir, tempdir};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask, InputFocus,
};
use x11rb::rust_connection::RustConnection;

use crate::process::{Game, inspect, signal, wait_until};

pub struct Screen {
    server: Child,
    pub display: String,
    pub folder: TempDir,
}

impl Screen {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 900x600x24 -nolisten tcp -noreset".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("these tests need Xvfb, which scripts/test installs");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next();
        Self {
            server,
            display: format!(":{}", number.expect("Xvfb did not start").unwrap()),
            folder: tempdir().unwrap(),
        }
    }

    /// Starts the game, and finds its window by the title that a frame gave it.
    fn open(&self, twist: &str, flags: &str) -> (Game, u32) {
        let mut game = Game::start(self.folder.path(), twist, flags, Some(&self.display));
        let window = self.find(&mut game);
        (game, window)
    }

    fn find(&self, game: &mut Game) -> u32 {
        game.expect("first frame");
        let mut window = None;
        wait_until("the window has its title", || {
            window = self.xdotool("search --name rocks.in.play").parse().ok();
            window.is_some()
        });
        window.unwrap()
    }

    pub fn xdotool(&self, command: &str) -> String {
        let output = Command::new("xdotool")
            .args(command.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("these tests need xdotool, which scripts/test installs");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn connect(&self) -> RustConnection {
        RustConnection::connect(Some(&self.display)).unwrap().0
    }

    /// What a window manager does when its close button is clicked.
    pub fn close(&self, window: u32) {
        let x = self.connect();
        let atom = |name: &[u8]| x.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let data = [atom(b"WM_DELETE_WINDOW"), 0, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, atom(b"WM_PROTOCOLS"), data);
        let sent = x.send_event(false, window, EventMask::NO_EVENT, message);
        sent.unwrap().check().unwrap();
    }

    fn take_focus_away(&self) {
        let x = self.connect();
        let taken = x.set_input_focus(InputFocus::NONE, x11rb::NONE, x11rb::CURRENT_TIME);
        taken.unwrap().check().unwrap();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Unlike a kill, this lets the server remove its socket.
        signal(&self.server, "CONT");
        signal(&self.server, "TERM");
        let _ = self.server.wait();
    }
}

#[test]
fn a_second_game_in_one_process_gets_a_window_too() {
    let screen = Screen::start();
    let (mut game, first) = screen.open("twice", "");
    screen.close(first);
    game.expect("first frame");
    let mut second = None;
    wait_until("the second window opens", || {
        second = screen.xdotool("search --name rocks.in.play").parse().ok();
        second.is_some_and(|window| window != first)
    });
    screen.close(second.unwrap());
    assert!(!game.end().ok().stderr.contains("off screen"));
}

#[test]
fn a_running_game_sets_its_icon_and_asks_for_the_whole_screen() {
    let screen = Screen::start();
    let x = screen.connect();
    // As a window manager does, to hear what windows ask for.
    let listening = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    x.change_window_attributes(x.setup().roots[0].root, &listening)
        .unwrap()
        .check()
        .unwrap();
    let (mut game, window) = screen.open("dressed", "");
    let atom = |name: &[u8]| x.intern_atom(false, name).unwrap().reply().unwrap().atom;
    wait_until("it asks for full screen", || {
        let mut events = std::iter::from_fn(|| x.poll_for_event().unwrap());
        events.any(|event| matches!(event, Event::ClientMessage(it) if it.data.as_data32()[..2] == [1, atom(b"_NET_WM_STATE_FULLSCREEN")]))
    });
    wait_until("it has its icon", || {
        let icon = x.get_property(
            false,
            window,
            atom(b"_NET_WM_ICON"),
            AtomEnum::CARDINAL,
            0,
            8,
        );
        icon.unwrap()
            .reply()
            .unwrap()
            .value32()
            .into_iter()
            .flatten()
            .eq([2, 1, 0xffff_0000, 0xff00_00ff])
    });
    game.skip_ahead();
    game.expect("still running");
    screen.close(window);
    game.end().ok();
}

#[test]
fn a_game_that_loses_its_display_still_saves() {
    let screen = Screen::start();
    let (mut game, _) = screen.open("", "--save last");
    signal(&screen.server, "TERM");
    let ended = game.end();
    assert!(screen.folder.path().join("last").exists(), "{ended:#?}");
    let loaded = crate::process::play(
        screen.folder.path(),
        "--headless --load last --ticks 0 --json",
    );
    assert!(loaded.json()["tick"].as_u64() > Some(0));
}

#[test]
fn a_window_survives_shrinking_and_hiding_and_closes_cleanly() {
    let screen = Screen::start();
    let flags = "--ticks 999999 --screenshot last.png --save last --json";
    let (mut game, window) = screen.open("", flags);
    // X has no windows of size zero: this is the nearest that it allows.
    screen.xdotool(&format!("windowsize {window} 1 1"));
    game.expect("size 1x1 ");
    screen.xdotool(&format!("windowunmap {window}"));
    game.expect("still running");
    screen.xdotool(&format!("windowmap {window} windowsize {window} 200 100"));
    game.expect("size 200x100 ");
    game.expect("still running");
    screen.close(window);

    let summary = game.end().json();
    assert!(summary["frames"].as_u64().unwrap() > 0 && summary["hz"].is_number());
    let folder = screen.folder.path();
    assert_eq!(inspect(&folder.join("last.png")), ((200, 100), true));
    assert!(folder.join("last").exists());
}

#[test]
fn a_window_that_is_destroyed_ends_the_game_cleanly_too() {
    let screen = Screen::start();
    let (mut game, window) = screen.open("", "--save last --json");
    screen.xdotool(&format!("windowclose {window}"));
    assert_eq!(game.end().json()["entities"], 3);
    assert!(screen.folder.path().join("last").exists());
}

#[test]
fn ctrl_c_ends_a_game_in_a_window_and_a_panic_fails_it() {
    let screen = Screen::start();
    let (mut game, _) = screen.open("", "--json");
    game.signal("INT");
    assert_eq!(game.end().json()["entities"], 3);

    let mut game = Game::start(
        screen.folder.path(),
        "hook panics",
        "",
        Some(&screen.display),
    );
    game.end().fails_with("the fuse burnt down");
}

#[test]
fn the_brain_ticks_on_while_the_encoder_is_stalled() {
    let screen = Screen::start();
    let (mut game, window) = screen.open("", "--threads 2 --json");
    game.expect("still running");
    signal(&screen.server, "STOP");
    game.expect("a second with no frame");
    game.expect("still running");
    game.expect("still running");
    signal(&screen.server, "CONT");
    screen.close(window);
    assert!(game.end().json()["tick"].as_u64().unwrap() > 1024);
}

#[test]
fn real_keys_and_the_mouse_reach_ticks_and_losing_focus_lets_go() {
    let screen = Screen::start();
    let (mut game, window) = screen.open("", "--bot");
    screen.xdotool(&format!(
        "windowfocus --sync {window} mousemove --window {window} 50 50"
    ));
    screen.xdotool("key --delay 0 space");
    game.expect("fire pressed");
    game.expect("fire released");
    screen.xdotool("click 3");
    game.expect("fire pressed");
    game.expect("fire released");

    screen.xdotool(&format!(
        "mousedown 1 mousemove --window {window} 90 50 mouseup 1"
    ));
    game.expect("yaw 0.40 distance 110");
    // X stands in for the wheel with a button, and winit counts its press as a notch.
    screen.xdotool("mousedown 4");
    game.expect("yaw 0.40 distance 99");

    screen.xdotool("keydown a");
    game.expect("turn -1");
    screen.xdotool("keydown space");
    game.expect("fire pressed");
    // Long enough for the key to repeat, which must not count as a press.
    (0..3).for_each(|_| _ = game.expect("still running"));
    screen.take_focus_away();
    game.expect("turn 0");
    game.expect("still running");
    screen.close(window);

    let stdout = game.end().ok().stdout;
    let count = |text| stdout.iter().filter(|line| *line == text).count();
    assert_eq!((count("fire pressed"), count("fire released")), (3, 3));
}

#[test]
fn the_first_run_writes_a_bindings_file_and_the_next_obeys_its_edits() {
    let screen = Screen::start();
    let (mut game, window) = screen.open("", "");
    screen.close(window);
    game.end().ok();

    let path = screen.folder.path().join("keys.toml");
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("\"Space\"", "\"left shift\"")).unwrap();
    let (mut game, window) = screen.open("", "--bot");
    screen.xdotool(&format!("windowfocus --sync {window} key space keydown d"));
    game.expect("turn 1");
    screen.xdotool("key Shift_L");
    game.expect("fire released");
    screen.close(window);
    let stdout = game.end().ok().stdout;
    assert_eq!(stdout.iter().filter(|l| *l == "fire pressed").count(), 1);
}

#[test]
fn a_real_click_on_a_button_is_one_press_and_no_sound_device_is_needed() {
    let screen = Screen::start();
    let (mut game, window) = screen.open("shows", "--bot");
    screen.xdotool(&format!(
        "windowfocus --sync {window} mousemove --window {window} 45 88"
    ));
    (0..2).for_each(|_| _ = game.expect("still running"));
    screen.xdotool("click 1");
    game.expect("fire released");
    // The right button is bound to fire, but over a widget it is the UI's.
    screen.xdotool("click 3");
    (0..2).for_each(|_| _ = game.expect("still running"));
    screen.close(window);
    let outcome = game.end().ok();
    let presses = outcome.stdout.iter().filter(|l| *l == "fire pressed");
    assert_eq!(presses.count(), 1);
    assert!(!outcome.stderr.contains("ALSA lib"), "{}", outcome.stderr);
}

#[test]
fn the_window_and_the_camera_carry_over_to_the_next_process() {
    let screen = Screen::start();
    let folder = screen.folder.path();
    // What `cargo tnx dev` does.
    let lock = std::fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    let own = folder.join("0");
    std::fs::create_dir(&own).unwrap();
    let variables = [
        ("DISPLAY", &*screen.display),
        ("TNX_DEV", own.to_str().unwrap()),
    ];
    let flags = "--json --trace trace.json";

    let mut game = Game::start_with(folder, "", flags, &variables);
    let window = screen.find(&mut game);
    screen.xdotool(&format!(
        "windowfocus --sync {window} windowmove --sync {window} 70 90"
    ));
    screen.xdotool(&format!("windowsize --sync {window} 200 100"));
    screen.xdotool(&format!(
        "mousemove --window {window} 50 50 mousedown 1 mousemove --window {window} 90 50 mouseup 1"
    ));
    game.expect("size 200x100 yaw 0.40");
    std::fs::write(folder.join("reload"), "").unwrap();
    assert!(!game.end().ok().stdout.concat().contains("hash"));
    std::fs::remove_file(folder.join("reload")).unwrap();

    let mut game = Game::start_with(folder, "", flags, &variables);
    let window = screen.find(&mut game);
    game.expect("size 200x100 yaw 0.40");
    let geometry = screen.xdotool(&format!("getwindowgeometry {window}"));
    assert!(geometry.contains("Position: 70,90"), "{geometry}");
    lock.unlock().unwrap();
    assert_eq!(game.end().json()["entities"], 3);
    assert!(folder.join("trace.1.json").exists() && folder.join("trace.json").exists());
}

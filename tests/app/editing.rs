//! The editor in a real window, worked by the pointer and the keys. What it has made of each is read from its draft.

use std::fs;
use std::time::{Duration, Instant};

use crate::process::{Game, play, wait_until};
use crate::window::Screen;

/// The camera starts on this rock, which is in the middle of the window at 50 pixels to a metre.
const LEVEL: &str = r##"# One rock.
[[entity]]
type = "Rock"   # a red one
look.color = "#ff0000"
"##;

struct Session {
    game: Game,
    window: u32,
    screen: Screen,
}

impl Session {
    fn start() -> Self {
        let screen = Screen::start();
        fs::write(screen.folder.path().join("level.toml"), LEVEL).unwrap();
        Self::open(screen)
    }

    fn open(screen: Screen) -> Self {
        let flags = "--edit level.toml --ticks 1 --screenshot last.png";
        let game = Game::start(screen.folder.path(), "edited", flags, Some(&screen.display));
        let window = window(&screen, "level.toml.*editor");
        screen.xdotool(&format!("windowfocus --sync {window}"));
        Self {
            game,
            window,
            screen,
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.screen.folder.path().join(name)).unwrap_or_default()
    }

    /// Does something, and waits until the scene `holds`.
    #[track_caller]
    fn act(&self, events: &str, holds: impl Fn(&str) -> bool) {
        self.screen.xdotool(events);
        let start = Instant::now();
        let text = || {
            Some(self.read(".level.toml.unsaved"))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| self.read("level.toml"))
        };
        while !holds(&text()) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "after {events}:\n{}",
                text()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn gives(&self, events: &str, line: &str) {
        self.act(events, |text| text.contains(line));
    }

    /// A widget answers only once a frame has shown it, so this tries until it has.
    fn insist(&self, events: &str, file: &str, line: &str) {
        wait_until(line, || {
            self.screen.xdotool(&format!("{events} sleep 1"));
            self.read(file).contains(line)
        });
    }
}

fn window(screen: &Screen, title: &str) -> u32 {
    let mut window = None;
    wait_until("a window has its title", || {
        window = screen
            .xdotool(&format!("search --name {title}"))
            .parse()
            .ok();
        window.is_some()
    });
    window.unwrap()
}

fn drag([x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) -> String {
    format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1")
}

fn rocks(text: &str) -> usize {
    text.matches("[[entity]]").count()
}

#[test]
fn a_rock_is_turned_scaled_dropped_moved_copied_and_saved_with_its_comments() {
    let session = Session::start();
    session.screen.xdotool("mousemove 450 300 click 1 key x");
    // From the near side of the level ring to its right side.
    session.gives(
        &format!("key e {}", drag([470, 353], [528, 286])),
        "transform.rotation = { y = 90 }",
    );
    session.gives(
        &format!("key r {}", drag([450, 300], [550, 300])),
        "look.scale = 2\n",
    );
    session.gives("key g", "transform.position = [0, 1, 0]");
    session.act("key ctrl+z", |text| !text.contains("position"));
    session.gives(
        &format!("key w {}", drag([500, 300], [550, 300])),
        "transform.position = [1, 0, 0]",
    );
    session.act("key ctrl+d", |text| rocks(text) == 2);
    session.gives(
        &drag([550, 300], [400, 300]),
        "transform.position = [-2, 0, 0]",
    );
    session.gives(
        &format!("{} key p", drag([260, 120], [570, 500])),
        "parent = \"rock\"",
    );
    session.act("key Delete", |text| {
        rocks(text) == 0 && text.contains("# One rock.")
    });
    session.act("key ctrl+z ctrl+z ctrl+z ctrl+z", |text| rocks(text) == 1);

    session.screen.xdotool("key ctrl+s");
    let saved = format!(
        "{LEVEL}look.scale = 2\ntransform.rotation = {{ y = 90 }}\ntransform.position = [1, 0, 0]\n"
    );
    wait_until("it is saved", || session.read("level.toml") == saved);
    let Session {
        mut game,
        window,
        screen,
    } = session;
    screen.close(window);
    game.end().ok();
    assert!(!screen.folder.path().join(".level.toml.unsaved").exists());
    let picture = image::open(screen.folder.path().join("last.png"))
        .unwrap()
        .into_rgb8();
    let is_red = |x| matches!(picture.get_pixel(x, 330).0, [red, green, _] if red / 2 > green);
    assert_eq!([400, 520].map(is_red), [false, true]);
}

#[test]
fn a_crowd_is_painted_and_played_and_outlives_a_crash() {
    let mut session = Session::start();
    session.act("key ctrl+n type rock", |_| true);
    session.act("key Return", |text| rocks(text) == 2);
    session.act(&format!("key b {}", drag([300, 450], [550, 450])), |text| {
        rocks(text) > 10
    });
    let painted = rocks(&session.read(".level.toml.unsaved"));
    session.act(
        "keydown shift mousemove 550 450 click 1 sleep 0.2 keyup shift",
        |text| rocks(text) < painted,
    );
    session.act("key ctrl+z", |text| rocks(text) == painted);

    // The game's setup adds a rock.
    session.screen.xdotool("key F5");
    session.game.expect(&format!("{} entities", painted + 1));
    let played = window(&session.screen, "rocks.in.play");
    session
        .screen
        .xdotool(&format!("windowfocus --sync {played} key F5"));
    wait_until("the game stops", || {
        session
            .screen
            .xdotool("search --name rocks.in.play")
            .is_empty()
    });
    assert_eq!(session.read("level.toml"), LEVEL);

    session.game.signal("KILL");
    session.game.end();
    fs::write(session.screen.folder.path().join("level.toml"), "# Theirs").unwrap();
    let session = Session::open(session.screen);
    session.screen.xdotool("key ctrl+s sleep 1");
    assert_eq!(session.read("level.toml"), "# Theirs");
    session.insist(
        "mousemove 450 290 sleep 0.3 click 1",
        "level.toml",
        "# One rock.",
    );
    assert_eq!(rocks(&session.read("level.toml")), painted);
}

#[test]
fn what_a_search_finds_is_edited_at_once_by_its_fields() {
    let session = Session::start();
    session.act("mousemove 450 300 click 1 key ctrl+d", |text| {
        rocks(text) == 2
    });
    session.act("key Escape sleep 1 key ctrl+f type rock", |_| true);
    session.act("key Return", |_| true);
    let typing = "mousemove 755 165 sleep 0.3 click 1 sleep 0.5 key 7 Return";
    session.insist(typing, ".level.toml.unsaved", "[0, 7, 0]");
    assert_eq!(
        session
            .read(".level.toml.unsaved")
            .matches("[0, 7, 0]")
            .count(),
        2
    );
}

#[test]
fn a_name_that_is_still_being_typed_is_saved_and_play_ends_with_its_editor() {
    let mut session = Session::start();
    session.act("mousemove 450 300 click 1 key ctrl+d", |text| {
        rocks(text) == 2
    });
    session.insist(
        "mousemove 740 96 sleep 0.3 click 1 sleep 0.5 key ctrl+a k sleep 0.5 key ctrl+s",
        "level.toml",
        "name = \"k",
    );
    assert!(!session.screen.folder.path().join("keys.toml").exists());

    session.screen.xdotool("key F5");
    window(&session.screen, "rocks.in.play");
    session.game.signal("KILL");
    // That waits for all who hold its output.
    session.game.end();
    wait_until("its window goes", || {
        session
            .screen
            .xdotool("search --name rocks.in.play")
            .is_empty()
    });
}

#[test]
fn the_flag_is_refused_where_it_could_do_nothing_or_harm() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level.toml"), LEVEL).unwrap();
    for (flags, cause) in [
        ("--headless", "needs a window"),
        ("--record level.toml", "would overwrite level.toml"),
        ("--host 127.0.0.1:0", "is offline"),
    ] {
        let outcome = play(folder.path(), &format!("--edit level.toml {flags}"));
        assert!(
            !outcome.status.success() && outcome.stderr.contains(cause),
            "{outcome:#?}"
        );
    }
}

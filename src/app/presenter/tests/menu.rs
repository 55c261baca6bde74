use super::*;
use crate::session::Request as Asked;
use crate::{GameMenu, LocalGame, SessionStatus};

fn opened() -> Rig {
    let mut rig = Rig::new(GameMenu::standard("Chests"));
    rig.settle();
    assert!(!rig.shown.session.is_paused);
    rig.window
        .events
        .send(UiEvent::Press(Control::Escape))
        .unwrap();
    rig.settle();
    assert!(rig.shown.session.is_paused);
    rig
}

#[test]
fn the_menu_joins_what_is_typed_or_listed_and_shows_how_that_goes() {
    let mut rig = opened();
    assert!(!rig.shown.session.is_browsing);
    rig.shown.session.local_games.push(LocalGame {
        name: "Ada".to_owned(),
        address: ([10, 0, 0, 1], 7777).into(),
        players: 2,
        max_players: 4,
        ping: std::time::Duration::from_millis(3),
        is_locked: false,
    });
    rig.click("Join a game");
    rig.click("Your name");
    rig.enter("Bea");
    rig.click("Code, address or name");
    rig.enter(" 7K3M-Q0XD-94TB ");
    rig.click("Ada: 2 of 4, 3 ms");
    rig.shown.session.status = SessionStatus::Downloading(0.5);
    rig.settle();
    rig.place("Receiving the world…");
    rig.click("Cancel");
    let session = &mut rig.shown.session;
    assert!(session.is_browsing && session.player_name == "Bea");
    assert!(matches!(&session.requests[..],
        [Asked::Join(typed), Asked::Join(listed), Asked::Leave] if typed == "7K3M-Q0XD-94TB" && listed == "10.0.0.1:7777"));
    (session.status, session.error) = (
        SessionStatus::Offline,
        Some("the password is wrong".to_owned()),
    );
    rig.settle();
    rig.place("the password is wrong");
}

#[test]
fn the_menu_hosts_shows_the_code_and_sets_the_window_up() {
    let mut rig = opened();
    rig.click("Host a game");
    rig.click("Host");
    let session = &mut rig.shown.session;
    assert!(matches!(&session.requests[..], [Asked::Host(address)] if address == "0.0.0.0:7777"));
    (session.status, session.code) = (
        SessionStatus::Hosting,
        Some(Ok("7K3M-Q0XD-94TB".to_owned())),
    );
    rig.settle();
    rig.place("7K3M-Q0XD-94TB");
    for words in [
        "Back",
        "Settings",
        "Full screen",
        "Wait for the display (vsync)",
    ] {
        rig.click(words);
    }
    assert!(rig.shown.window.is_fullscreen && !rig.shown.window.has_vsync);
}

/// It needs an installed font that has them, as `scripts/test` sees to.
#[test]
fn chinese_japanese_and_korean_are_drawn_and_not_as_boxes() {
    let mut rig = Rig::new(|ui| ui.hud(Anchor::Top, |ui| ui.label("汉字かなカナ한글\u{10fffd}")));
    rig.settle();
    let shapes = rig.shapes.lock().unwrap();
    let Some(egui::Shape::Text(text)) = shapes.iter().find(|it| matches!(it, egui::Shape::Text(_)))
    else {
        panic!("nothing is written");
    };
    let pictures = text.galley.rows[0]
        .glyphs
        .iter()
        .map(|glyph| glyph.uv_rect.min);
    assert_eq!(std::collections::BTreeSet::from_iter(pictures).len(), 9);
}

//! A ready-made menu. It uses nothing that a game cannot, so it is also the pattern for one's own.

use std::time::{Duration, Instant};

use tnx_core::{Color, Control};

use crate::session::{Session, SessionStatus};
use crate::ui::{Anchor, Text, Ui};

const GREY: Color = Color::hex(0xa8b0c4);
const RED: Color = Color::hex(0xff8a7a);
const BLUE: Color = Color::hex(0x4084f0);

/// The most rows of a list. A longer one gets a button that turns its pages.
const ROWS: usize = 5;
const NOTICE_TIME: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Host,
    Join,
    Match,
    Saves,
    Settings,
}

/// Pages on which a player hosts, joins, sends others away, saves, loads and sets the window up.
///
/// [`standard`](Self::standard) is the whole of it. A game with a title or a pause screen of its own puts
/// [`buttons`](Self::buttons) there, and shows that screen only while [`page`](Self::page) shows none.
#[derive(smart_default::SmartDefault)]
pub struct GameMenu {
    page: Option<Page>,
    #[default(format!("0.0.0.0:{}", Session::DEFAULT_PORT))]
    own_address: String,
    host: String,
    save: String,
    /// Read when their page opens, and after each save.
    saves: Option<Vec<String>>,
    /// The first row of the open page's list.
    first_row: usize,
    status: SessionStatus,
    took_over: Option<Instant>,
}

fn note(ui: &mut Ui<'_>, text: impl std::fmt::Display, color: Color) {
    ui.label(Text::new(text).size(15.0).color(color));
}

fn progress(ui: &mut Ui<'_>) {
    match ui.session().status() {
        SessionStatus::Connecting => ui.label("Connecting…"),
        SessionStatus::Reconnecting => ui.label("Looking for the host…"),
        SessionStatus::Downloading(share) => {
            ui.label("Receiving the world…");
            ui.bar(share, BLUE);
        }
        _ => {}
    }
}

fn error(ui: &mut Ui<'_>) {
    if let Some(error) = ui.session().error().map(str::to_owned) {
        note(ui, error, RED);
    }
}

fn identity(ui: &mut Ui<'_>) {
    let mut name = ui.session().player_name.clone();
    let mut password = ui.session().password.clone();
    ui.text_field("Your name", &mut name, 32);
    ui.password_field("Password, if any", &mut password, 128);
    (ui.session().player_name, ui.session().password) = (name, password);
}

impl GameMenu {
    /// For [`App::ui`](crate::App::ui): a menu that Escape or Start opens, and that pauses an offline game.
    pub fn standard(title: &str) -> impl FnMut(&mut Ui<'_>) + Send + use<> {
        let title = title.to_owned();
        let mut menu = Self::default();
        let mut is_open = false;
        move |ui| {
            let status = ui.session().status();
            let has_dropped_out = status == SessionStatus::Offline
                && menu.status != status
                && ui.session().error().is_some();
            is_open ^= ui.pressed(Control::Escape) || ui.pressed(Control::PadStart);
            is_open |= has_dropped_out;
            if !is_open {
                menu.page = None;
                menu.page(ui);
                return;
            }
            ui.session().pause();
            if !menu.page(ui) {
                ui.menu(&title, |ui| {
                    is_open = !ui.button("Play");
                    menu.buttons(ui);
                    if ui.button("Quit") {
                        ui.quit();
                    }
                });
            }
        }
    }

    /// Adds the buttons that open its pages, and the latest error.
    pub fn buttons(&mut self, ui: &mut Ui<'_>) {
        let online: &[_] = match ui.session().status() {
            _ if cfg!(not(feature = "net")) => &[],
            SessionStatus::Offline => &[("Host a game", Page::Host), ("Join a game", Page::Join)],
            _ => &[("This match", Page::Match)],
        };
        for (text, page) in online
            .iter()
            .chain(&[("Save or load", Page::Saves), ("Settings", Page::Settings)])
        {
            if ui.button(text) {
                (self.page, self.saves, self.first_row) = (Some(*page), None, 0);
                ui.session().dismiss_error();
            }
        }
        error(ui);
    }

    /// Shows the open page, and says whether there is one. Call it in every frame.
    pub fn page(&mut self, ui: &mut Ui<'_>) -> bool {
        let status = ui.session().status();
        self.show_notice(ui, status);
        self.page = match (self.page, status) {
            _ if ui.pressed(Control::Escape) || ui.pressed(Control::PadEast) => None,
            (Some(Page::Host), SessionStatus::Hosting)
            | (Some(Page::Join), SessionStatus::Joined) => Some(Page::Match),
            (Some(Page::Match), SessionStatus::Offline) => None,
            (page, _) => page,
        };
        let (title, contents): (_, fn(&mut Self, &mut Ui<'_>)) = match self.page {
            None => return false,
            Some(Page::Host) => ("Host a game", Self::host),
            Some(Page::Join) => ("Join a game", Self::join),
            Some(Page::Match) => ("This match", Self::in_match),
            Some(Page::Saves) => ("Save or load", Self::saves),
            Some(Page::Settings) => ("Settings", Self::settings),
        };
        ui.session().pause();
        ui.menu(title, |ui| {
            if matches!(self.page, Some(Page::Host | Page::Join))
                && status != SessionStatus::Offline
            {
                progress(ui);
                if ui.button("Cancel") {
                    ui.session().leave();
                }
                return;
            }
            contents(self, ui);
            error(ui);
            if ui.button("Back") {
                self.page = None;
            }
        });
        true
    }

    /// Tells a player who has no page open what has become of the match.
    fn show_notice(&mut self, ui: &mut Ui<'_>, status: SessionStatus) {
        let was = std::mem::replace(&mut self.status, status);
        if status == SessionStatus::Hosting
            && matches!(was, SessionStatus::Joined | SessionStatus::Reconnecting)
        {
            self.took_over = Some(Instant::now());
        }
        match status {
            _ if self.page.is_some() => {}
            SessionStatus::Hosting
                if self
                    .took_over
                    .is_some_and(|then| then.elapsed() < NOTICE_TIME) =>
            {
                ui.panel(Anchor::Right, |ui| {
                    ui.label("The host is gone or out of reach. You host this match now.")
                });
            }
            SessionStatus::Offline | SessionStatus::Joined | SessionStatus::Hosting => {}
            _ => ui.panel(Anchor::Right, progress),
        }
    }

    fn list<T>(&mut self, ui: &mut Ui<'_>, items: &[T], mut row: impl FnMut(&mut Ui<'_>, &T)) {
        self.first_row *= usize::from(self.first_row < items.len());
        items[self.first_row..]
            .iter()
            .take(ROWS)
            .for_each(|item| row(ui, item));
        if items.len() > ROWS && ui.button("More…") {
            self.first_row += ROWS;
        }
    }

    fn host(&mut self, ui: &mut Ui<'_>) {
        identity(ui);
        if ui.text_field("Address to listen on", &mut self.own_address, 64) | ui.button("Host") {
            ui.session().host(&self.own_address);
        }
    }

    fn join(&mut self, ui: &mut Ui<'_>) {
        identity(ui);
        if ui.text_field("Code, address or name", &mut self.host, 256) | ui.button("Join") {
            ui.session().join(&self.host);
        }
        ui.separator();
        let games = ui.session().local_games().to_vec();
        note(
            ui,
            if games.is_empty() {
                "Looking on this network…"
            } else {
                "On this network"
            },
            GREY,
        );
        self.list(ui, &games, |ui, game| {
            let lock = if game.is_locked { ", password" } else { "" };
            let ping = game.ping.as_millis();
            if ui.button(format!(
                "{}: {} of {}, {ping} ms{lock}",
                game.name, game.players, game.max_players
            )) {
                ui.session().join(&game.address.to_string());
            }
        });
    }

    fn in_match(&mut self, ui: &mut Ui<'_>) {
        progress(ui);
        match ui
            .session()
            .code()
            .map(|code| code.map(str::to_owned).map_err(str::to_owned))
        {
            Some(Ok(code)) => {
                note(ui, "Friends join with this code", GREY);
                ui.label(Text::new(&code).size(30.0));
                if ui.button("Copy the code") {
                    #[cfg(feature = "render")]
                    ui.egui().ctx().copy_text(code);
                }
            }
            Some(Err(cause)) => note(ui, format_args!("No code: {cause}"), GREY),
            None => {}
        }
        if let Some(address) = ui.session().address() {
            note(ui, format_args!("Hosting on {address}"), GREY);
        } else if let Some(net) = ui.net() {
            let path = if ui.session().is_relayed() {
                ", through the relay"
            } else {
                ""
            };
            note(
                ui,
                format_args!("{} ms to the host{path}", net.ping.as_millis()),
                GREY,
            );
        }
        // Above the list, so that it does not move under the pointer as that shrinks.
        if ui.button("Leave") {
            ui.session().leave();
        }
        let guests = ui.session().guests().to_vec();
        self.list(ui, &guests, |ui, guest| {
            ui.row(2, |ui| {
                let role = if guest.players.is_empty() {
                    ", watching"
                } else {
                    ""
                };
                ui.label(format!(
                    "{}, {} ms{role}",
                    guest.name,
                    guest.ping.as_millis()
                ));
                if ui.button("Send away") {
                    ui.session().send_away(guest, "the host has sent you away");
                }
            });
        });
    }

    fn saves(&mut self, ui: &mut Ui<'_>) {
        let saves = self
            .saves
            .get_or_insert_with(|| ui.session().saves())
            .clone();
        let verb = if saves.iter().any(|name| name == self.save.trim()) {
            "Replace"
        } else {
            "Save"
        };
        if ui.text_field("Name of the save", &mut self.save, 64) | ui.button(verb) {
            ui.session().save(&std::mem::take(&mut self.save));
            self.saves = None;
        }
        let mut has_loaded = false;
        self.list(ui, &saves, |ui, name| {
            if ui.button(format!("Load {name}")) {
                ui.session().load(name);
                has_loaded = true;
            }
        });
        self.page = self.page.filter(|_| !has_loaded);
    }

    fn settings(&mut self, ui: &mut Ui<'_>) {
        let mut window = *ui.window();
        ui.checkbox("Full screen", &mut window.is_fullscreen);
        ui.checkbox("Wait for the display (vsync)", &mut window.has_vsync);
        *ui.window() = window;
        let mut volumes = *ui.audio().volumes();
        ui.slider("Music", &mut volumes.music);
        ui.slider("Effects", &mut volumes.effects);
        *ui.audio().volumes() = volumes;
    }
}

//! Chat in an online game. One closure talks to the session and another draws, with channels between.

use std::collections::VecDeque;
use std::sync::mpsc::sync_channel;

use tnx::prelude::*;

const LINES: usize = 6;
const PROMPT: &str = "Press C to chat";

pub fn add(app: App) -> App {
    // Bounded, since a server has no screen to take the lines.
    let (say, said) = sync_channel::<String>(64);
    let (hear, heard) = sync_channel(64);
    let mut lines = VecDeque::new();
    let mut draft = String::new();
    app.on_net(move |net| {
        said.try_iter().for_each(|line| net.say(&line));
        while let Some(chat) = net.hear() {
            let _ = hear.try_send(chat);
        }
        Ok(())
    })
    .ui(move |ui| {
        lines.extend(heard.try_iter());
        lines.drain(..lines.len().saturating_sub(LINES));
        if ui.net().is_none() {
            return;
        }
        ui.panel(Anchor::BottomLeft, |ui| {
            for chat in &lines {
                // A `Text` has no markup and no line breaks, whatever a player has typed.
                ui.label(Text::new(format!("{}: {}", chat.name, chat.text)).size(15.0));
            }
            if ui.text_field(PROMPT, &mut draft, 100) && !draft.trim().is_empty() {
                let _ = say.try_send(std::mem::take(&mut draft));
            }
            if ui.pressed(Control::C) {
                ui.focus(PROMPT);
            }
        });
    })
}

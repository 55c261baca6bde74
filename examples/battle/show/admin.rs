//! A command for the first player, as a call on the channel.

use crate::game::herald::Truce;
use crate::game::standing::{Phase, Standing};
use tnx::net::channel::{GameMessage, Rpc};
use tnx::prelude::*;

/// Asks the authority for a truce. It answers whether the caller, being the first player, may.
#[derive(Data)]
struct CallTruce;

impl GameMessage for CallTruce {
    const ID: u16 = 256;
}

impl Rpc for CallTruce {
    type Reply = bool;
}

fn answer(net: &mut tnx::Net<'_>) -> tnx::Result<()> {
    while let Some(letter) = net.receive() {
        let Ok((CallTruce, responder)) = letter.message.decode_call() else {
            continue;
        };
        let is_admin = letter.player == Some(0) && net.is_server();
        if is_admin {
            net.world().authority()?.emit(Truce)?;
        }
        if let Some(client) = net.client(letter.message.peer()) {
            // It fails only for a player who has gone.
            let _ = client.reply(responder, &is_admin);
        }
    }
    Ok(())
}

/// One closure talks to the session and another draws, with channels between.
pub fn add_truce_button(app: App) -> App {
    let (ask, asked) = std::sync::mpsc::sync_channel(1);
    let (refuse, refused) = std::sync::mpsc::sync_channel(1);
    let mut call = None;
    let mut is_refused = false;
    app.on_net(move |net| {
        if let Some(server) = net.server() {
            if asked.try_recv().is_ok() {
                call = server
                    .call(&CallTruce, std::time::Duration::from_secs(2))
                    .ok();
            }
            if let Some(Ok(false)) = call.as_ref().and_then(|call| server.poll_reply(call)) {
                let _ = refuse.try_send(());
            }
        }
        answer(net)
    })
    .ui(move |ui| {
        is_refused |= refused.try_recv().is_ok();
        ui.hud(Anchor::TopRight, |ui| {
            if let Some(net) = ui.net() {
                ui.label(format!("{} ms", net.ping.as_millis()));
            }
            if is_refused {
                ui.label("Only the first player can call a truce");
            } else if Standing::of(ui.world()).phase == Phase::Battle && ui.button("Call a truce") {
                let _ = ask.try_send(());
            }
        });
    })
}

//! What the authority keeps from one battle to the next, and what it lets its admin do.

use tnx::prelude::*;

/// How many lines the feed keeps.
const FEED: usize = 5;

#[construct]
#[derive(Default)]
pub struct Herald {
    pub wins: SyncVar<[u32; 2]>,
    pub feed: SyncList<String>,
}

impl Persistent for Herald {}

#[construct]
impl Herald {
    fn authority_update(&mut self, _: &mut Authority) -> tnx::Result<()> {
        if self.feed.len() > FEED {
            self.feed.remove(0)?;
        }
        Ok(())
    }
}

impl Herald {
    pub fn of(ctx: &Context) -> Option<&Self> {
        ctx.construct(ctx.find()?)
    }

    /// Adds to the feed, and for a `winner` to the score. Players see it once the authority has.
    pub fn tell(ctx: &mut Context, news: String, winner: Option<usize>) -> tnx::Result<()> {
        let herald = match ctx.find() {
            Some(herald) => herald,
            None => ctx.create(Self::default())?,
        };
        ctx.call(herald, |herald, _| {
            herald.feed.push(news);
            if let Some(side) = winner {
                herald.wins.update(move |wins| wins[side] += 1);
            }
        })
    }
}

/// The admin has ended the battle with no winner.
#[event]
pub struct Truce;

#[cfg(feature = "net")]
pub mod admin {
    use super::Truce;
    use tnx::net::channel::{GameMessage, Rpc};
    use tnx::prelude::*;

    /// Asks the authority for a truce. It answers whether the caller, being the first player, may.
    #[derive(Data)]
    pub struct CallTruce;

    impl GameMessage for CallTruce {
        const ID: u16 = 256;
    }

    impl Rpc for CallTruce {
        type Reply = bool;
    }

    pub fn answer(net: &mut tnx::Net<'_>) -> tnx::Result<()> {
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
}

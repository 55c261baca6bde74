//! What the authority keeps from one battle to the next.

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

//! A game's own orders: how a player issues one, and how a tick obeys it.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::schema::{Spell, Spelling, from_bytes, to_bytes};
use crate::sim::orders::{self, Issued, Role};
use crate::{Context, Data, Error, Registered, Result, TICK_RATE};

/// The most orders of one machine that can be on their way.
const MAX_ISSUED: usize = 64;
/// If none of its orders has come back for this many ticks, a machine has lost them with its connection.
const PATIENCE: u64 = 10 * TICK_RATE as u64;

/// What a player tells the game to do, as a struct with `#[order]`. Unlike input it can be large, and it is never guessed.
pub trait Order: Data + Registered {
    /// Whether `player` may give it now. It is asked when the order is issued, and again on every peer before
    /// it is obeyed, so a modified client gains nothing by skipping the first.
    fn check(&self, ctx: &Context, player: u32) -> bool {
        let _ = (ctx, player);
        true
    }

    /// Carries it out, at the start of its tick. An error is a [fault](crate::World::take_faults).
    ///
    /// # Errors
    ///
    /// As the game sees fit.
    fn obey(self, ctx: &mut Context, player: u32) -> Result<()>;
}

/// Obeys one type of order, for a caller that does not know that type.
pub struct OrderRunner {
    name: &'static str,
    key: u32,
    spell: Spell,
    run: fn(&mut Context, u32, &[u8]),
}

inventory::collect!(OrderRunner);

impl OrderRunner {
    /// The runner of `T`.
    pub const fn of<T: Order>() -> Self {
        assert!(
            T::DETERMINISTIC,
            "an order is simulation state, so it can hold no float and no handle to a local entity"
        );
        Self {
            name: T::NAME,
            key: T::KEY,
            spell: T::spell,
            run: |ctx, player, bytes| {
                if let Some(order) = unpack::<T>(bytes).filter(|order| order.check(ctx, player)) {
                    let obeyed = order.obey(ctx, player);
                    ctx.or_fault(obeyed);
                }
            },
        }
    }

    /// A hash of each type's fields, which peers must share.
    pub(crate) fn fingerprints() -> BTreeMap<String, u64> {
        let fingerprint = |it: &Self| {
            (
                format!("order `{}`", it.name),
                xxh3_64(Spelling::of(it.spell).as_bytes()),
            )
        };
        inventory::iter::<Self>().map(fingerprint).collect()
    }
}

/// An order's bytes are its type's key, and then its data as LZ4 after its size.
fn unpack<T: Order>(bytes: &[u8]) -> Option<T> {
    let (size, packed) = bytes
        .strip_prefix(&T::KEY.to_le_bytes())?
        .split_first_chunk()?;
    let size = Some(u32::from_le_bytes(*size) as usize)
        .filter(|size| *size <= orders::Order::MAX_DATA_BYTES)?;
    from_bytes(&lz4_flex::block::decompress(packed, size).ok()?)
}

impl Context {
    /// Sends a player's order to a later tick, which the authority chooses. Call it from Scalar Update or between steps.
    ///
    /// # Errors
    ///
    /// If its `check` refuses it, it is over 256 KiB, 64 are on their way, or the player is not this machine's.
    /// Also in a tick, which calls `obey` itself.
    pub fn issue<T: Order>(&mut self, player: u32, order: &T) -> Result<()> {
        let refuse = |problem: String| Err(Error::NotAllowed(problem));
        if self.runs_on_every_peer() {
            return refuse(
                "a tick or a travel cannot issue an order, as every peer would: call its `obey`"
                    .to_owned(),
            );
        }
        if player >= self.players() {
            return Err(self.sim.inputs.no_player(player));
        }
        if self.ingress.role == Role::Client && !self.local_players().contains(&player) {
            return refuse(format!(
                "player {player} is not on this machine, which cannot give their orders"
            ));
        }
        let data = to_bytes(order);
        if data.len() > orders::Order::MAX_DATA_BYTES {
            let what = format!("{} bytes in a `{}`", data.len(), T::NAME);
            return Err(Error::overflow(
                what,
                orders::Order::MAX_DATA_BYTES,
                "hold handles in a `Selection`, or send several",
            ));
        }
        if !order.check(self, player) {
            return Err(Error::OrderRefused(T::NAME));
        }
        let tick = self.clock.tick;
        let queue = &mut self.ingress.orders;
        queue.issued.retain(|it| it.tick.abs_diff(tick) < PATIENCE);
        let waiting = queue
            .waiting
            .iter()
            .filter(|it| matches!(it, orders::Order::Player { .. }));
        if queue.issued.len().max(waiting.count()) >= MAX_ISSUED {
            return Err(Error::overflow(
                "another order on its way",
                MAX_ISSUED,
                "issue them less often",
            ));
        }
        let bytes = [
            &T::KEY.to_le_bytes()[..],
            &lz4_flex::block::compress_prepend_size(&data),
        ]
        .concat();
        self.send_order(orders::Order::Player {
            player,
            bytes: bytes.clone(),
        })?;
        self.ingress.orders.issued.push(Issued {
            tick,
            player,
            bytes,
        });
        Ok(())
    }

    /// The orders of this type that this machine has issued and no tick has had yet, each with its player: what to
    /// show a marker for. A tick sees none.
    pub fn issued<T: Order>(&self) -> impl Iterator<Item = (u32, T)> {
        let issued = self.ingress.orders.issued.iter();
        let shown = issued.filter(|it| {
            !self.runs_on_every_peer() && it.tick.abs_diff(self.clock.tick) < PATIENCE
        });
        shown.filter_map(|it| Some((it.player, unpack(&it.bytes)?)))
    }

    /// For a world that is replaced by another.
    pub(crate) fn forget_issued(&mut self) {
        let queue = &mut self.ingress.orders;
        queue.issued.clear();
        (queue.waiting).retain(|order| !matches!(order, orders::Order::Player { .. }));
    }

    /// One that is malformed does nothing.
    pub(super) fn obey_order(&mut self, player: u32, bytes: &[u8]) {
        let issued = &mut self.ingress.orders.issued;
        if let Some(at) = issued
            .iter()
            .position(|it| it.player == player && it.bytes == bytes)
        {
            issued.remove(at);
            // The others have been waiting behind it.
            issued.iter_mut().for_each(|it| it.tick = self.clock.tick);
        }
        let runner =
            inventory::iter::<OrderRunner>().find(|it| bytes.starts_with(&it.key.to_le_bytes()));
        if let Some(runner) = runner.filter(|_| player < self.players()) {
            (runner.run)(self, player, bytes);
        }
    }
}

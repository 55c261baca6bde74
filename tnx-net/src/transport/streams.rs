//! Moves a channel's reliable and bulk messages through one QUIC stream each.

use std::time::Duration;

use quinn_proto::{Connection, Dir, ReadError, StreamId};

use super::congestion::DelayControl;
use crate::channel::{ByteQueue, Delivery, NetChannel, Violation};

/// About the stream data that fills a packet. Bulk data goes in multiples of it.
const PACKET_PAYLOAD: u64 = 1168;
/// The most time whose worth of bulk data goes out at once.
const MAX_BURST: Duration = Duration::from_millis(8);

#[derive(Default)]
pub(super) struct Streams {
    /// The reliable stream, then the bulk one.
    outgoing: Option<[StreamId; 2]>,
    /// Bytes of bulk data that pacing allows.
    credit: u64,
    last_write: Duration,
}

impl Streams {
    pub fn open(&mut self, quic: &mut Connection) -> Result<(), Violation> {
        let mut open = || quic.streams().open(Dir::Uni).ok_or_else(refused);
        let [reliable, bulk] = [open()?, open()?];
        quic.send_stream(bulk)
            .set_priority(-1)
            .map_err(|_| refused())?;
        self.outgoing = Some([reliable, bulk]);
        Ok(())
    }

    /// Ends the reliable stream, so that QUIC says when all of it has arrived.
    pub fn finish(&mut self, quic: &mut Connection) {
        if let Some([reliable, _]) = self.outgoing.take() {
            let _ = quic.send_stream(reliable).finish();
        }
    }

    /// Hands QUIC only what it can send soon, so that the backlog stays in the channel's bounded
    /// queues, and bulk data never uses up the congestion window.
    pub fn write(&mut self, now: Duration, quic: &mut Connection, channel: &mut NetChannel) {
        let Some([reliable, bulk]) = self.outgoing else {
            return;
        };
        let outbox = &mut channel.outbox;
        if outbox.queued_bytes() == 0 {
            return;
        }
        let control = DelayControl::of(quic);
        let written = write(
            quic,
            reliable,
            &mut outbox.reliable,
            control.reliable_room(),
        );

        let elapsed = now.saturating_sub(self.last_write).min(MAX_BURST);
        self.last_write = now;
        let earned = (control.pace(quic.rtt()) * elapsed.as_secs_f64()) as u64;
        let room = control.bulk_room().saturating_sub(written);
        self.credit = (self.credit.min(PACKET_PAYLOAD) + earned).min(room);
        let whole_packets = self.credit - self.credit % PACKET_PAYLOAD;
        self.credit -= write(quic, bulk, &mut outbox.bulk, whole_packets);
    }
}

fn refused() -> Violation {
    "it refuses a stream".into()
}

fn write(quic: &mut Connection, id: StreamId, queue: &mut ByteQueue, room: u64) -> u64 {
    let mut total = 0;
    while let Some(front) = queue.front().filter(|_| total < room) {
        let part = &front[..front.len().min((room - total) as usize)];
        let Ok(written @ 1..) = quic.send_stream(id).write(part) else {
            break;
        };
        queue.advance(written);
        total += written as u64;
    }
    total
}

/// Gives the channel all that has arrived, in order, on one of the peer's streams.
pub(super) fn read(
    quic: &mut Connection,
    id: StreamId,
    channel: &mut NetChannel,
) -> Result<(), Violation> {
    let ended = || Violation::from("it ended a stream");
    let delivery = match id.index() {
        0 => Delivery::Reliable,
        _ => Delivery::Bulk,
    };
    let mut stream = quic.recv_stream(id);
    let Ok(mut chunks) = stream.read(true) else {
        // Its end has been read already.
        return Ok(());
    };
    loop {
        match chunks.next(usize::MAX) {
            Ok(Some(chunk)) => channel.take_stream(delivery, &chunk.bytes)?,
            Err(ReadError::Blocked) => return Ok(()),
            Ok(None) if delivery == Delivery::Reliable => return Ok(()),
            Ok(None) | Err(ReadError::Reset(_)) => return Err(ended()),
        }
    }
}

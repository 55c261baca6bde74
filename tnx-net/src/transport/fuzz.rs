//! Ways into each decoder, for the fuzzer and for seeded tests. Each takes any bytes, and panics
//! only on a fault of ours. None touches a socket.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::Duration;

use super::endpoint::Endpoint;
use super::event::TransportEvent;
use crate::channel::{
    Delivery, Limits, MAX_UNRELIABLE_BYTES, Malformed, Message, NetChannel, Rpc, wire,
};
use crate::datagram::MAX_DATAGRAM_BYTES;
use crate::link::{Link, LinkSettings};
use crate::peer_id::PeerId;
use crate::trust::{
    Admission, Credential, Fingerprint, Identity, ServerCheck, TokenKey, printable,
};

const SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 1);
const CLIENT: SocketAddr = SocketAddr::new(SERVER.ip(), 2);

type Nested = (String, Vec<Option<i64>>, BTreeMap<u8, Vec<bool>>);

struct Probe(Vec<u8>);

impl Message for Probe {
    const ID: u16 = 0;
    const DELIVERY: Delivery = Delivery::Unreliable;
    const MAX_BYTES: usize = MAX_UNRELIABLE_BYTES;

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.0);
    }

    fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        Ok(Self(bytes.to_vec()))
    }
}

impl Rpc for Probe {
    type Reply = Nested;
}

/// Cuts the input into pieces, each a byte that chooses an action, a length, and that many bytes.
fn pieces(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let action = *input.split_off_first()?;
        let len: usize = wire::take_number(&mut input).ok()?;
        Some((action, input.split_off(..len.min(input.len()))?))
    })
}

/// Frames, calls, replies, deltas and games' messages, as a connected peer could send them.
pub fn channel(input: &[u8]) {
    let limits = Limits {
        message_bytes: 2000,
        bulk_bytes: 4000,
        ..Limits::FROM_CLIENT
    };
    let mut channel = NetChannel::new(PeerId(0), limits, Duration::ZERO);
    let mut calls = Vec::new();
    for (action, bytes) in pieces(input) {
        channel.now += Duration::from_millis(u64::from(action >> 3));
        let mut outcome = Ok(());
        match action % 8 {
            0..=2 => outcome = channel.take_datagram(bytes),
            3 | 4 => outcome = channel.take_stream(Delivery::Reliable, bytes),
            5 => outcome = channel.take_stream(Delivery::Bulk, bytes),
            6 => calls.extend(channel.call(&Probe(Vec::new()), Duration::from_millis(100))),
            _ => drop(channel.send_delta(&Probe(bytes.to_vec()))),
        }
        if outcome.is_err() {
            return;
        }
        while let Some(message) = channel.receive() {
            assert!(message.len() <= limits.bulk_bytes);
            if let Ok((_, responder)) = message.decode_call::<Probe>() {
                channel
                    .reply(responder, &Nested::default())
                    .expect("the reply is small");
            }
        }
        calls.retain(|call| channel.poll_reply(call).is_none());
        channel.prepare(channel.now);
    }
    let _ = wire::decode_data::<Nested>(input);
}

/// Any values, sent as deltas with any losses, arrive unchanged.
pub fn deltas(input: &[u8]) {
    let end = || NetChannel::new(PeerId(0), Limits::FROM_SERVER, Duration::ZERO);
    let mut sender = end();
    let mut receiver = end();
    let carry = |from: &mut NetChannel, to: &mut NetChannel, lost: bool| {
        from.prepare(Duration::ZERO);
        while let Some(datagram) = from.outbox.take_datagram() {
            assert!(lost || to.take_datagram(&datagram).is_ok());
        }
    };
    let mut last = None;
    for (action, value) in pieces(input) {
        if sender.send_delta(&Probe(value.to_vec())).is_err() {
            continue;
        }
        let lost = action & 1 != 0;
        let changed = last.replace(value) != Some(value);
        carry(&mut sender, &mut receiver, lost);
        carry(&mut receiver, &mut sender, action & 2 != 0);
        let arrived = receiver
            .receive()
            .and_then(|message| message.decode::<Probe>().ok());
        assert_eq!(
            arrived.as_ref().map(|probe| &probe.0[..]),
            (changed && !lost).then_some(value)
        );
    }
}

/// Raw datagrams, and damaged copies of real ones, leave an open connection working.
pub fn endpoint(input: &[u8]) {
    static IDENTITY: LazyLock<Identity> =
        LazyLock::new(|| Identity::generate().expect("an identity"));
    let check = ServerCheck::pinned(IDENTITY.fingerprint());
    let mut server = Endpoint::server(&IDENTITY, Some(1)).expect("a server");
    let mut client = Endpoint::client(SERVER, &check, Duration::ZERO, Some(2)).expect("a client");
    let mut seen = Vec::new();
    let mut now = Duration::ZERO;
    let mut exchange = |server: &mut Endpoint, client: &mut Endpoint, seen: &mut Vec<Vec<u8>>| {
        now += Duration::from_millis(1);
        client.transmit(now, &mut |_, datagram| {
            seen.push(datagram.to_vec());
            server.receive(now, CLIENT, datagram);
        });
        server.transmit(now, &mut |to, datagram| {
            assert!(datagram.len() <= MAX_DATAGRAM_BYTES);
            if to == CLIENT {
                seen.push(datagram.to_vec());
                client.receive(now, SERVER, datagram);
            }
        });
    };
    (0..3).for_each(|_| exchange(&mut server, &mut client, &mut seen));
    let peer = PeerId(0);
    assert_eq!(client.next_event(), Some(TransportEvent::Connected(peer)));
    for (action, bytes) in pieces(input).take(32) {
        let mut datagram = bytes.to_vec();
        if action & 1 != 0 {
            datagram.clone_from(&seen[usize::from(action >> 3) % seen.len()]);
            datagram
                .iter_mut()
                .zip(bytes)
                .for_each(|(byte, change)| *byte ^= change);
        }
        match action >> 1 & 3 {
            0 => client.receive(Duration::ZERO, SERVER, &datagram),
            port => server.receive(
                Duration::ZERO,
                SocketAddr::new(CLIENT.ip(), u16::from(port) + 1),
                &datagram,
            ),
        }
        exchange(&mut server, &mut client, &mut seen);
    }
    let sent = client
        .channel(peer)
        .map(|channel| channel.send(&Probe(vec![1])));
    assert!(matches!(sent, Some(Ok(()))));
    exchange(&mut server, &mut client, &mut seen);
    assert!(server.channel(peer).and_then(NetChannel::receive).is_some());
}

/// Credentials, tokens, fingerprints, PEM and link settings.
pub fn text(input: &[u8]) {
    let _ = Identity::from_pem(input, input);
    let _ = ServerCheck::authority(input, "game.example");

    let text = String::from_utf8_lossy(input);
    assert!(!printable(&text).contains(char::is_control));
    if let Ok(fingerprint) = text.parse::<Fingerprint>() {
        assert_eq!(fingerprint.to_string().parse().ok(), Some(fingerprint));
    }
    let key = TokenKey::new(&[7; 16]).expect("a key");
    let check = |token| Admission::Token(key.clone()).check(&Credential::Token(token), Some(0));
    assert!(check(text.to_string()).is_err());
    if let Ok(token) = key.issue(&text, 1) {
        assert_eq!(check(token), Ok(Some(text.to_string())));
    }
    if let Ok(settings) = text.parse::<LinkSettings>() {
        let mut link = Link::new(settings, 0);
        link.send(Duration::ZERO, CLIENT, SERVER, input);
        assert!(
            link.receive(Duration::MAX)
                .is_none_or(|(_, _, datagram)| datagram == input)
        );
    }
}

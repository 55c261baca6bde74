//! The fuzzer's targets, on seeded input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tnx_core::varint;
use tnx_net::transport::fuzz;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Mostly small bytes, which make lengths and numbers that get past the first check.
fn bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(
        prop_oneof![3 => Just(0), 3 => 0..5u8, 1 => any::<u8>()],
        0..most,
    )
}

fn frame() -> impl Strategy<Value = Vec<u8>> {
    (0..5u8, bytes(14)).prop_map(|(kind, body)| {
        let mut frame = vec![kind];
        varint::put_bytes(&body, &mut frame);
        frame
    })
}

fn script(piece: impl Strategy<Value = Vec<u8>>, most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec((any::<u8>(), piece), 0..most).prop_map(|pieces| {
        let mut script = Vec::new();
        for (action, piece) in pieces {
            script.push(action);
            varint::put_bytes(&piece, &mut script);
        }
        script
    })
}

const WORDS: &[&str] = &[
    "rtt=",
    "loss=",
    "mbit=",
    "outage=",
    "jitter=",
    "+",
    ",",
    "5",
    "1e9",
    "-0",
    "inf",
    ".",
    "tnx1.",
    "é",
    "\n",
    "\u{1}",
    "AAAA",
    "-----BEGIN CERTIFICATE-----\n",
    "\n-----END CERTIFICATE-----\n",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn channels_survive_any_frames(input in script(prop_oneof![6 => frame(), 1 => bytes(30)], 8)) {
        fuzz::channel(&input);
    }

    #[test]
    fn parsers_survive_any_text(words in vec(select(WORDS), 0..8), raw in bytes(12)) {
        fuzz::text(words.concat().as_bytes());
        fuzz::text(&raw);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn deltas_rebuild_any_values(input in script(prop_oneof![9 => bytes(20), 1 => bytes(1200)], 90)) {
        fuzz::deltas(&input);
    }

    #[test]
    fn connections_survive_any_datagrams(input in script(bytes(60), 20)) {
        fuzz::endpoint(&input);
    }
}

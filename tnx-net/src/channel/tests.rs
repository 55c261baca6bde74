//! Frames that no honest channel would send.

use tnx_core::varint;

use super::*;

fn channel() -> NetChannel {
    NetChannel::new(PeerId(0), Limits::FROM_CLIENT, Duration::ZERO)
}

#[test]
fn a_bad_datagram_is_a_breach_that_names_its_cause() {
    let cases: [(&[u8], &str); 8] = [
        (&[], "cut short"),
        (&[0, 5, 1], "cut short"),
        (&[7, 0], "kind is unknown"),
        (&[0x80, 0x80, 0x80, 1, 0], "id is too large"),
        (&[1, 1, 0], "did not travel as its kind does"),
        (&[3, 3, 2, 1, 0], "baseline was never acknowledged"),
        (&[3, 4, 1, 0, 0xff, 0x7f], "value is too long"),
        (&[3, 6, 1, 0, 2, 2, 1, 9], "runs past its value"),
    ];
    for (datagram, expected) in cases {
        let text = channel().take_datagram(datagram).unwrap_err();
        assert!(text.contains(expected), "{datagram:?}: {text}");
    }
}

#[test]
fn a_stream_is_judged_by_its_header_alone() {
    let mut header = vec![0];
    varint::put(1 << 30, &mut header);
    let violation = channel()
        .take_stream(Delivery::Reliable, &header)
        .unwrap_err();
    assert_eq!(
        violation,
        "a message of 1073741824 bytes, where the limit is 65536"
    );
    assert!(
        channel()
            .take_stream(Delivery::Reliable, &[0x80; 10])
            .is_err()
    );
}

#[test]
fn a_stream_may_be_cut_anywhere() {
    let stream = [&[0x80, 0x10, 0x81, 1][..], &[9; 129], &[8, 0]].concat();
    for size in 1..=stream.len() {
        let mut channel = channel();
        for piece in stream.chunks(size) {
            channel.take_stream(Delivery::Reliable, piece).unwrap();
        }
        let messages = std::iter::from_fn(|| channel.receive());
        assert!(
            messages
                .map(|message| (message.id(), message.len()))
                .eq([(256, 129), (1, 0)])
        );
    }
}

#[test]
fn types_of_delta_and_unread_messages_are_bounded() {
    let mut channel = channel();
    let mut delta = |id: u64| {
        let mut frame = Vec::new();
        varint::put(id << 3 | 3, &mut frame);
        varint::put_bytes(&[1, 0, 0], &mut frame);
        channel.take_datagram(&frame)
    };
    assert!((0..16).all(|id| delta(id).is_ok()));
    assert_eq!(delta(16), Err("more than 16 types of delta".into()));

    let violation = (0..200_000).find_map(|_| {
        channel.now += Duration::from_millis(1);
        channel.take_datagram(&[0, 0]).err()
    });
    assert!(violation.unwrap().contains("unread"));
}

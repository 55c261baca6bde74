//! Every decoder of a session behind one call, for fuzzers.

use super::batch;
use super::messages::{
    Announcement, Batch, Chat, Enquiry, Hello, Issue, LargeAnnouncement, LargeBatch, Pace,
    Progress, Request, Restart, Resync, Snapshot, Succession, Welcome,
};
use crate::channel::Message;

/// Decodes `bytes` as each message, and checks that what decodes can be sent on unchanged.
pub fn fuzz_session(bytes: &[u8]) {
    check::<Hello>(bytes);
    check::<Welcome>(bytes);
    check::<Enquiry>(bytes);
    check::<Succession>(bytes);
    check::<Progress>(bytes);
    check::<Pace>(bytes);
    check::<Batch>(bytes);
    check::<LargeBatch>(bytes);
    check::<Restart>(bytes);
    check::<Snapshot>(bytes);
    check::<Resync>(bytes);
    check::<Request>(bytes);
    check::<Chat>(bytes);
    check::<Issue>(bytes);
    check::<Announcement>(bytes);
    check::<LargeAnnouncement>(bytes);
    let Ok(batch) = Batch::decode(bytes) else {
        return;
    };
    for width in [0, 1, 48] {
        let ticks = batch::read(&batch, &vec![7; width]).unwrap_or_default();
        assert!(ticks.iter().all(|tick| tick.words.len() == width));
    }
}

fn check<M: Message>(bytes: &[u8]) {
    let again = |bytes: &[u8]| {
        let mut encoded = Vec::new();
        M::decode(bytes).ok()?.encode(&mut encoded);
        Some(encoded)
    };
    if let Some(encoded) = again(bytes) {
        assert_eq!(again(&encoded).as_ref(), Some(&encoded));
    }
}

#[cfg(test)]
mod tests {
    use tnx_core::Rng;

    #[test]
    fn random_bytes_decode_faithfully_or_not_at_all() {
        let mut rng = Rng::new(7);
        for _ in 0..20_000 {
            // Small bytes make plausible lengths and counts.
            let top = [2, 12, 256][rng.range(0, 3_u32) as usize];
            let bytes: Vec<u8> = (0..rng.range(0, 40_u32))
                .map(|_| rng.range(0, top as u32) as u8)
                .collect();
            super::fuzz_session(&bytes);
        }
    }
}

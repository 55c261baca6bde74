//! Checks the channel against a plain model of a world.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

const BLOCKS: usize = 5;

#[derive(Clone)]
struct Block {
    columns: Vec<[u32; BLOCK_SLOTS]>,
    active: Bitplane,
    dirty: Bitplane,
    teleported: Bitplane,
    changed_columns: u16,
}

impl Block {
    fn filled(value: u32) -> Self {
        Self {
            columns: vec![[value; BLOCK_SLOTS]; DRAWN_COLUMNS],
            active: Changes::ALL.slots,
            dirty: Bitplane::default(),
            teleported: Bitplane::default(),
            changed_columns: 0,
        }
    }

    fn write(&mut self, column: usize, lane: usize, value: u32) {
        self.columns[column][lane] = value;
        self.dirty[lane / 64] |= 1 << (lane % 64);
        self.changed_columns |= 1 << column;
    }
}

type Model = BTreeMap<usize, Block>;

fn publish(model: &mut Model, publisher: &mut Publisher, tick: u64) {
    let blocks = model.iter().map(|(index, block)| DrawnBlock {
        extras: Default::default(),
        first: index * BLOCK_SLOTS,
        columns: std::array::from_fn(|column| &block.columns[column]),
        active: &block.active,
        dirty: &block.dirty,
        teleported: &block.teleported,
        changed_columns: block.changed_columns,
    });
    publisher.publish(tick, 1 << 20, blocks);
    for block in model.values_mut() {
        (block.dirty, block.teleported, block.changed_columns) = Default::default();
    }
}

fn lanes(plane: &Bitplane) -> Vec<u16> {
    LaneList::default().of(plane).to_vec()
}

/// Applies only what the frame says has changed, as the Encoder does.
fn apply(copy: &mut Vec<Block>, frame: &Frame) {
    copy.resize(frame.page_count(), Block::filled(0xdead));
    for (index, (copy, page)) in copy.iter_mut().zip(frame.pages()).enumerate() {
        let changes = &frame.deltas()[index].changes;
        if changes.active {
            copy.active = page.active;
        }
        let lanes = lanes(&changes.slots);
        let mut packed: Vec<u32> = lanes.iter().copied().map(u32::from).collect();
        for column in (0..DRAWN_COLUMNS).filter(|c| changes.columns >> c & 1 != 0) {
            for lane in lanes.iter().copied().map(usize::from) {
                copy.columns[column][lane] = page.columns[column][lane];
                packed.push(page.columns[column][lane]);
            }
        }
        assert!(frame.packed(index) == packed || frame.packed(index).is_empty() && lanes.len() > 9);
    }
}

fn assert_matches(model: &Model, copy: &[Block], frame: &Frame) {
    let used = frame.pages().filter(|page| page.first.is_some());
    assert_eq!(used.count(), model.len());
    for (copy, page) in copy.iter().zip(frame.pages()) {
        let Some(first) = page.first else {
            assert_eq!(copy.active, Bitplane::default());
            continue;
        };
        let block = &model[&(first / BLOCK_SLOTS)];
        assert!(page.columns[..] == block.columns[..], "the frame differs");
        assert!(copy.columns == block.columns, "a change was not reported");
        assert_eq!((page.active, copy.active), (block.active, block.active));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn frames_and_their_changes_equal_the_world_under_any_lag(
        steps in prop::collection::vec((0..9u8, 0..BLOCKS, 0..BLOCK_SLOTS, any::<u32>()), 1..120),
    ) {
        let (mut publisher, mut subscriber) = channel();
        let mut model = Model::new();
        let mut published = Model::new();
        let mut copy = Vec::new();
        for (kind, index, lane, value) in steps {
            let column = value as usize % DRAWN_COLUMNS;
            match (kind, model.get_mut(&index)) {
                (0, Some(_)) => drop(model.remove(&index)),
                (0..=3, None) => {
                    let block = Block { teleported: Changes::ALL.slots, ..Block::filled(value) };
                    model.insert(index, block);
                }
                (1, Some(block)) => block.write(column, lane, value),
                (2, Some(block)) => (0..lane).for_each(|lane| block.write(column, lane, value)),
                (3, Some(block)) => block.active[lane / 64] ^= 1 << (lane % 64),
                (4..=6, _) => {
                    publish(&mut model, &mut publisher, 0);
                    published = model.clone();
                }
                _ => {
                    subscriber.receive(|frame| {
                        let expected = published.clone();
                        // The Brain runs on while the Encoder holds this frame.
                        for _ in 0..value % 3 {
                            publish(&mut model, &mut publisher, 0);
                            published = model.clone();
                        }
                        apply(&mut copy, frame);
                        assert_matches(&expected, &copy, frame);
                    });
                }
            }
        }
    }
}

#[test]
fn a_request_is_met_once_and_acknowledged_after_the_upload() {
    let (mut publisher, mut subscriber) = channel();
    assert!(!publisher.is_wanted());
    assert_eq!(subscriber.receive(Frame::tick), None);
    subscriber.request();
    assert!(publisher.is_wanted());
    publish(&mut Model::new(), &mut publisher, 7);
    assert!(!publisher.is_wanted());
    let seen = subscriber.receive(|frame| (frame.tick(), publisher.is_acknowledged()));
    assert_eq!(seen, Some((7, false)));
    assert!(publisher.is_acknowledged());
    assert_eq!(subscriber.receive(Frame::tick), None);
}

#[test]
fn acknowledging_an_older_frame_does_not_acknowledge_a_newer_one() {
    let (mut publisher, mut subscriber) = channel();
    publish(&mut Model::new(), &mut publisher, 1);
    subscriber.receive(|_| publish(&mut Model::new(), &mut publisher, 2));
    assert!(!publisher.is_acknowledged());
}

#[test]
fn skipped_frames_pass_on_exactly_their_changes_and_teleports() {
    let (mut publisher, mut subscriber) = channel();
    let mut model = Model::from([(900, Block::filled(1))]);
    publish(&mut model, &mut publisher, 0);
    assert_eq!(subscriber.receive(Frame::page_count), Some(1));
    for lane in [3, 70, 1023] {
        let block = model.get_mut(&900).unwrap();
        block.write(0, lane, 2);
        block.teleported[0] = u64::from(lane == 3) << 3;
        publish(&mut model, &mut publisher, 0);
    }
    let mut receive = || {
        subscriber.receive(|f| {
            (
                lanes(&f.deltas()[0].changes.slots),
                lanes(&f.page(0).teleported),
            )
        })
    };
    assert_eq!(receive(), Some((vec![3, 70, 1023], vec![3])));
    publish(&mut model, &mut publisher, 0);
    assert_eq!(receive(), Some((vec![], vec![])));
}

#[test]
fn a_frame_is_never_torn_by_a_publisher_on_another_thread() {
    const LAST: u32 = 2000;
    let (mut publisher, mut subscriber) = channel();
    let brain = std::thread::spawn(move || {
        let mut model = Model::from([(0, Block::filled(0))]);
        for tick in 1..=LAST {
            let block = model.get_mut(&0).unwrap();
            block.write(0, tick as usize % BLOCK_SLOTS, tick);
            block.write(11, 0, tick);
            publish(&mut model, &mut publisher, tick.into());
        }
    });
    let mut copy = Vec::new();
    let mut newest = 0;
    while newest < LAST {
        subscriber.receive(|frame| {
            assert!(frame.tick() > u64::from(newest));
            newest = frame.tick() as u32;
            apply(&mut copy, frame);
            assert!(copy[0].columns[..] == frame.page(0).columns[..]);
            assert_eq!(copy[0].columns[11][0], newest);
        });
        std::thread::yield_now();
    }
    brain.join().unwrap();
}

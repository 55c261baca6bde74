//! The Brain's end of the channel. It tracks what each of the three frames lacks, so that filling
//! one copies only that, and it allocates only when more blocks are drawn,
//! or more entities corrected, than ever before.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::changes::{Changes, LaneList, merge_plane};
use super::correction::Correction;
use super::mailbox::{FRAMES, Mailbox};
use super::{Bitplane, DrawnBlock, EXTRAS, Misprediction, Setting};
use crate::schema::BLOCK_SLOTS;
use crate::storage::Plane;

/// A correction is dropped once this many frames in a row have been skipped.
const CORRECTION_FRAMES: u64 = 8;

/// Copies a world's drawn columns into frames.
#[derive(Debug)]
pub struct Publisher {
    /// The cameras and lights that the next publish sends.
    pub setting: Setting,
    mailbox: Arc<Mailbox>,
    /// How many frames have been published.
    serial: u64,
    /// Each block's page, and then those of its extras.
    page_of_block: Vec<[Option<u32>; 1 + EXTRAS]>,
    ledgers: Vec<Ledger>,
    vacant_pages: Vec<u32>,
    /// Whether a replay has run since the last publish, and what it moved, by the world's index.
    follows_replay: bool,
    mispredictions: Vec<(usize, Misprediction)>,
    unsent_corrections: Vec<Correction>,
}

/// What the publisher remembers about one page.
#[derive(Debug, Default)]
struct Ledger {
    block: Option<usize>,
    /// Which of that block's pages it is.
    part: usize,
    /// The serial number of the last publish that listed the block.
    listed: u64,
    active: Bitplane,
    /// What each frame's copy lacks.
    stale: [Changes; FRAMES],
    /// What the subscriber has yet to receive.
    unsent: Changes,
    unsent_teleports: Bitplane,
}

impl Publisher {
    pub(super) fn new(mailbox: Arc<Mailbox>) -> Self {
        Self {
            setting: Setting::default(),
            mailbox,
            serial: 0,
            page_of_block: Vec::new(),
            ledgers: Vec::new(),
            vacant_pages: Vec::new(),
            follows_replay: false,
            mispredictions: Vec::new(),
            unsent_corrections: Vec::new(),
        }
    }

    /// Whether the Encoder has asked for a frame since the last publish.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.mailbox.wanted.load(Acquire)
    }

    /// Whether RenderAck has come for the latest frame. It is false before the first publish.
    #[inline]
    pub fn is_acknowledged(&self) -> bool {
        self.serial != 0 && self.mailbox.acknowledged.load(Acquire) == self.serial
    }

    /// Tells the next publish that a replay has run, and which of the world's indices it moved.
    pub(crate) fn note_replay(&mut self, moved: impl Iterator<Item = (usize, Misprediction)>) {
        self.follows_replay = true;
        self.mispredictions.extend(moved);
    }

    /// Publishes the state at `tick`, whether or not it is wanted.
    ///
    /// `slots` is the extent of the arena, and `blocks` lists every drawn block in it once. A
    /// block that is left out is inactive; one that the last publish left out is copied whole.
    ///
    /// # Panics
    /// If a block lies beyond `slots`.
    pub fn publish<'a>(
        &mut self,
        tick: u64,
        slots: usize,
        blocks: impl Iterator<Item = DrawnBlock<'a>>,
    ) {
        // Cleared first, so that a request made during the copy is kept.
        self.mailbox.wanted.store(false, Release);
        self.serial += 1;
        let extent = slots.div_ceil(BLOCK_SLOTS).max(self.page_of_block.len());
        self.page_of_block.resize(extent, Default::default());

        let mailbox = self.mailbox.clone();
        let (target, last_was_skipped) = mailbox.claim();
        if !last_was_skipped {
            self.unsent_corrections.clear();
            for ledger in &mut self.ledgers {
                ledger.unsent = Changes::default();
                ledger.unsent_teleports = Bitplane::default();
            }
        }

        let mut frame = mailbox.frame(target);
        frame.begin(tick, self.ledgers.len());
        frame.setting.copy_from(&self.setting);
        let mut lanes = LaneList::default();
        let follows_replay = std::mem::take(&mut self.follows_replay);
        let pages = blocks.flat_map(|block| {
            let extras = (1..).zip(block.extras).filter_map(move |(part, extra)| {
                let mut copy = block;
                (copy.columns, copy.changed_columns) = (extra?.columns, extra?.changed_columns);
                Some((copy, part))
            });
            std::iter::once((block, 0)).chain(extras)
        });
        for (block, part) in pages {
            let index = self.page_for(block.first / BLOCK_SLOTS, part);
            frame.grow_to(index + 1);
            let ledger = &mut self.ledgers[index];
            ledger.listed = self.serial;
            let mut changes = Changes {
                slots: *block.dirty,
                columns: block.changed_columns & Changes::ALL.columns,
                active: ledger.active != *block.active,
            };
            let mut teleported = *block.teleported;
            // A dirty slot has mostly just moved, with the same extras.
            if follows_replay || (part != 0 && changes.columns != 0) {
                frame.pages[index].narrow(&block, &ledger.stale[target], &mut changes, &mut lanes);
                // A replay also teleports those that it brings back only to despawn them again.
                teleported = std::array::from_fn(|word| teleported[word] & block.active[word]);
            }
            ledger.record(changes, block.active, &teleported);
            let stale = std::mem::take(&mut ledger.stale[target]);
            frame.pages[index].catch_up(&block, &stale, &mut lanes);
            frame.pack(index, &ledger.unsent, &mut lanes);
        }
        self.vacate_unlisted_pages();
        for (index, ledger) in self.ledgers.iter().enumerate() {
            let page = &mut frame.pages[index];
            let block = ledger.block.filter(|_| ledger.part == 0);
            page.first = block.map(|block| block * BLOCK_SLOTS);
            page.extras = std::array::from_fn(|kind| self.page_of_block[block?][1 + kind]);
            page.active = block.map_or_else(Bitplane::default, |_| ledger.active);
            page.teleported = ledger.unsent_teleports;
            let delta = &mut frame.deltas[index];
            delta.changes = ledger.unsent;
            delta.has_teleports = Plane(ledger.unsent_teleports).any();
        }
        self.place_corrections();
        frame.corrections.clone_from(&self.unsent_corrections);
        drop(frame);

        mailbox.serials[target].store(self.serial, Release);
        mailbox.post(target);
    }

    fn place_corrections(&mut self) {
        let serial = self.serial;
        (self.unsent_corrections).retain(|old| serial - old.serial <= CORRECTION_FRAMES);
        let placed = self.mispredictions.drain(..).filter_map(|(index, error)| {
            let page = self.page_of_block.get(index / BLOCK_SLOTS)?[0]?;
            Some(Correction {
                slot: page * BLOCK_SLOTS as u32 + (index % BLOCK_SLOTS) as u32,
                error,
                serial,
            })
        });
        self.unsent_corrections.extend(placed);
    }

    /// The block's page. One that is new to it lacks everything.
    fn page_for(&mut self, block: usize, part: usize) -> usize {
        if let Some(page) = self.page_of_block[block][part] {
            return page as usize;
        }
        let page = self.vacant_pages.pop().unwrap_or_else(|| {
            self.ledgers.push(Ledger::default());
            self.vacant_pages.reserve(self.ledgers.len());
            self.ledgers.len() as u32 - 1
        });
        self.page_of_block[block][part] = Some(page);
        let ledger = &mut self.ledgers[page as usize];
        ledger.block = Some(block);
        ledger.part = part;
        ledger.add(&Changes::ALL, &Changes::ALL.slots);
        page as usize
    }

    fn vacate_unlisted_pages(&mut self) {
        for (page, ledger) in self.ledgers.iter_mut().enumerate() {
            if let Some(block) = ledger.block.take_if(|_| ledger.listed != self.serial) {
                self.page_of_block[block][ledger.part] = None;
                self.vacant_pages.push(page as u32);
                ledger.active = Bitplane::default();
                ledger.unsent = Changes {
                    active: true,
                    ..Changes::default()
                };
            }
        }
    }
}

impl Ledger {
    fn record(&mut self, mut changes: Changes, active: &Bitplane, teleported: &Bitplane) {
        // A slot that has just become active has no earlier picture to move from.
        let teleported: Bitplane =
            std::array::from_fn(|word| teleported[word] | active[word] & !self.active[word]);
        if Plane(teleported).any() {
            // It may hold another entity now, so none of its old fields can be trusted.
            merge_plane(&mut changes.slots, &teleported);
            changes.columns = Changes::ALL.columns;
        }
        if changes.columns == 0 || !Plane(changes.slots).any() {
            (changes.slots, changes.columns) = Default::default();
        }
        if !changes.is_empty() {
            self.active = *active;
            self.add(&changes, &teleported);
        }
    }

    fn add(&mut self, changes: &Changes, teleported: &Bitplane) {
        for stale in &mut self.stale {
            stale.merge(changes);
        }
        self.unsent.merge(changes);
        merge_plane(&mut self.unsent_teleports, teleported);
    }
}

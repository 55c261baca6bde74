//! Events as the presentation side gets them: each once as predicted, then once as confirmed or
//! retracted, however often its tick is replayed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::schema::{Event, Registry};
use crate::sim::EventList;

/// What has become of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has happened, as far as this world knows. Start its sound now.
    Predicted,
    /// No replay can undo it any more.
    Confirmed,
    /// A replay has undone it.
    Retracted,
}

/// News of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice<T> {
    /// The event.
    pub event: T,
    /// The tick that emitted it.
    pub tick: u64,
    /// What has become of it.
    pub status: Status,
    /// The same in both notices of one event, and in no other's. It is local to this world.
    pub id: u64,
}

/// Notices whose events are a type's place in the registry and a run of `words`.
#[derive(Default)]
pub(crate) struct NoticeList {
    notices: Vec<Notice<(usize, usize, usize)>>,
    words: Vec<u32>,
}

type Erased<'a> = Notice<(usize, &'a [u32])>;

impl<T> Notice<T> {
    fn with<U>(&self, event: U) -> Notice<U> {
        Notice {
            event,
            tick: self.tick,
            status: self.status,
            id: self.id,
        }
    }
}

impl NoticeList {
    pub fn clear(&mut self) {
        self.notices.clear();
        self.words.clear();
    }

    fn push(&mut self, notice: Erased<'_>) {
        let (kind, words) = notice.event;
        self.notices
            .push(notice.with((kind, self.words.len(), words.len())));
        self.words.extend_from_slice(words);
    }

    fn iter(&self) -> impl Iterator<Item = Erased<'_>> {
        self.notices.iter().map(|notice| {
            let (kind, start, len) = notice.event;
            notice.with((kind, &self.words[start..][..len]))
        })
    }
}

/// How many notices wait for a world's first frame. A world that has no frames then never grows.
const BEFORE_FIRST_FRAME: usize = 1024;
/// How many wait for a later one. More are dropped.
const BETWEEN_FRAMES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Notices {
    waiting: NoticeList,
    /// Those of the latest frame.
    current: NoticeList,
    limit: usize,
    next_id: u64,
}

impl Notices {
    pub fn new(registry: &Registry) -> Self {
        let largest = registry.events.iter().map(|(_, shape)| shape.words()).max();
        let list = || NoticeList {
            notices: Vec::with_capacity(largest.map_or(0, |_| BEFORE_FIRST_FRAME)),
            words: Vec::with_capacity(largest.unwrap_or(0).min(16) * BEFORE_FIRST_FRAME),
        };
        Self {
            waiting: list(),
            current: list(),
            limit: BEFORE_FIRST_FRAME,
            next_id: 0,
        }
    }

    fn post(&mut self, notice: Erased<'_>, status: Status) {
        if self.waiting.notices.len() < self.limit {
            self.waiting.push(Notice { status, ..notice });
        }
    }

    fn predict<'a>(&mut self, tick: u64, event: (usize, &'a [u32])) -> Erased<'a> {
        self.next_id += 1;
        let notice = Notice {
            event,
            tick,
            status: Status::Predicted,
            id: self.next_id,
        };
        self.post(notice, Status::Predicted);
        notice
    }

    /// Tells of an event that no replay can undo.
    pub fn present_final(&mut self, tick: u64, kind: usize, words: &[u32]) {
        let notice = self.predict(tick, (kind, words));
        self.post(notice, Status::Confirmed);
    }

    /// Confirms or retracts all of `predicted`.
    pub fn settle(&mut self, predicted: &mut NoticeList, status: Status) {
        predicted
            .iter()
            .for_each(|notice| self.post(notice, status));
        predicted.clear();
    }

    /// Tells how a tick's events differ from those that stand as `predicted` for it. With no such
    /// list, they are final.
    pub fn present_tick(
        &mut self,
        tick: u64,
        registry: &Registry,
        lists: &[EventList],
        predicted: Option<&mut NoticeList>,
    ) {
        let events = || {
            lists
                .iter()
                .enumerate()
                .filter(|(_, list)| list.count > 0)
                .flat_map(|(kind, list)| {
                    let len = registry.events[kind].1.words();
                    (0..list.count).map(move |at| (kind, &list.words[at * len..][..len]))
                })
        };
        let Some(predicted) = predicted else {
            return events().for_each(|(kind, words)| self.present_final(tick, kind, words));
        };
        if predicted.notices.is_empty() {
            return events().for_each(|event| predicted.push(self.predict(tick, event)));
        }
        let same = |(event, notice): ((usize, &[u32]), Erased<'_>)| event == notice.event;
        if events().count() == predicted.notices.len() && events().zip(predicted.iter()).all(same) {
            return;
        }
        let before = std::mem::take(predicted);
        let mut unmatched = BTreeMap::<_, VecDeque<_>>::new();
        before
            .iter()
            .for_each(|notice| unmatched.entry(notice.event).or_default().push_back(notice));
        for event in events() {
            let earlier = unmatched.get_mut(&event).and_then(VecDeque::pop_front);
            predicted.push(earlier.unwrap_or_else(|| self.predict(tick, event)));
        }
        unmatched
            .into_values()
            .flatten()
            .for_each(|notice| self.post(notice, Status::Retracted));
    }

    /// Makes the waiting notices this frame's. An event that came and went unseen is left out.
    pub fn begin_frame(&mut self) {
        self.limit = BETWEEN_FRAMES;
        std::mem::swap(&mut self.current, &mut self.waiting);
        self.waiting.clear();
        let notices = &mut self.current.notices;
        let ids = |status| {
            notices
                .iter()
                .filter(move |notice| notice.status == status)
                .map(|notice| notice.id)
        };
        let retracted: BTreeSet<u64> = ids(Status::Retracted).collect();
        let unseen: BTreeSet<u64> = ids(Status::Predicted)
            .filter(|id| retracted.contains(id))
            .collect();
        notices.retain(|notice| !unseen.contains(&notice.id));
    }

    /// This frame's notices of one type.
    pub fn current<T: Event>(&self) -> Vec<Notice<T>> {
        let own = self
            .current
            .iter()
            .filter(|notice| notice.event.0 == T::slot().index());
        own.map(|notice| notice.with(T::from_words(0, &mut |at| notice.event.1[at])))
            .collect()
    }
}

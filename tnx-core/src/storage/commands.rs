//! What hooks ask of the world. Commands are applied by phase, type name, hook, slot and then the
//! order in which the entity gave them, which no width and no thread count changes.

use super::Reads;
use crate::lanes::Lane;
use crate::schema::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// Spawn the payload in this table.
    Spawn { table: u32, enabled: bool },
    /// Despawn the `EntityId` in the payload.
    Despawn,
    /// Emit the payload as an event of this type.
    Emit { event: u32 },
    /// Send an effect for this receiver. The payload is an id, a generation and the effect.
    Send { receiver: u32 },
}

/// One hook of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Source {
    pub phase: Phase,
    pub table: u32,
    /// 0 for the entity's own. Those of its components follow, by name.
    pub hook: u16,
}

impl Source {
    pub const fn of(phase: Phase, table: usize) -> Self {
        Self {
            phase,
            table: table as u32,
            hook: 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub op: Op,
    pub source: Source,
    /// The slot of the entity that gave it; while still in a block's buffer, its lane.
    pub slot: u32,
    sequence: u32,
    start: u32,
    len: u32,
}

/// Commands and their payloads. It keeps its memory, so a steady tick allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct CommandBuffer {
    commands: Vec<Command>,
    payloads: Vec<u32>,
    /// What the same hooks have read, in a world with history.
    pub reads: Reads,
}

impl CommandBuffer {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.commands[..]) + size_of_val(&self.payloads[..])
    }

    pub fn is_in_order(&self) -> bool {
        self.commands.is_sorted_by_key(|it| (it.source, it.slot))
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.payloads.clear();
        self.reads.clear();
    }

    /// Adds a command, whose payload is the last `command.len` words.
    fn add(&mut self, command: Command) {
        self.commands.push(Command {
            sequence: self.commands.len() as u32,
            start: self.payloads.len() as u32 - command.len,
            ..command
        });
    }

    pub fn push_copy(&mut self, command: &Command, payload: &[u32]) {
        self.payloads.extend_from_slice(payload);
        self.add(*command);
    }

    /// Adds a command from the entity in `lane` of a block. Draining fills in its source.
    #[inline(never)]
    pub fn push_value<T: Lane>(&mut self, op: Op, lane: usize, value: &T) {
        let start = self.payloads.len();
        self.payloads.resize(start + T::WORDS, 0);
        value.to_words(start, &mut |at, word| self.payloads[at] = word);
        self.add(Command {
            op,
            source: Source::of(Phase::PrePhysics, 0),
            slot: lane as u32,
            sequence: 0,
            start: 0,
            len: T::WORDS as u32,
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Command, &[u32])> {
        (self.commands.iter()).map(|command| (command, self.payload(command)))
    }

    /// Those of one hook, in a buffer that is in order.
    pub fn given_by(&self, source: Source) -> impl Iterator<Item = (&Command, &[u32])> {
        let first = self.commands.partition_point(|it| it.source < source);
        let own = self.commands[first..]
            .iter()
            .take_while(move |it| it.source == source);
        own.map(|command| (command, self.payload(command)))
    }

    fn payload(&self, command: &Command) -> &[u32] {
        &self.payloads[command.start as usize..][..command.len as usize]
    }

    /// Moves the commands that one hook gave to the end of `queue`, entity by entity.
    #[inline]
    pub fn drain_into(
        &mut self,
        queue: &mut Self,
        source: Source,
        slot_of: impl Fn(usize) -> usize,
    ) {
        if self.commands.is_empty() && self.reads.is_empty() {
            return;
        }
        queue.reads.absorb(&mut self.reads);
        self.commands
            .sort_unstable_by_key(|command| (command.slot, command.sequence));
        for (command, payload) in self.iter() {
            let slot = slot_of(command.slot as usize) as u32;
            queue.push_copy(
                &Command {
                    source,
                    slot,
                    ..*command
                },
                payload,
            );
        }
        self.clear();
    }
}

//! What hooks ask of the world. Commands are applied by phase, type name, slot and then the order
//! in which the entity gave them, which no width and no thread count changes.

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
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub op: Op,
    /// The table of the entity that gave it, and the phase.
    pub table: u32,
    phase: Phase,
    /// That entity's slot; while still in a block's buffer, its lane.
    pub slot: u32,
    sequence: u32,
    start: u32,
    len: u32,
}

impl Command {
    pub fn is_from(&self, table: usize, phase: Phase) -> bool {
        self.phase == phase && self.table as usize == table
    }
}

/// Commands and their payloads. It keeps its memory, so a steady tick allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct CommandBuffer {
    commands: Vec<Command>,
    payloads: Vec<u32>,
}

impl CommandBuffer {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.commands[..]) + size_of_val(&self.payloads[..])
    }

    pub fn is_in_order(&self) -> bool {
        self.commands
            .is_sorted_by_key(|it| (it.phase, it.table, it.slot))
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.payloads.clear();
    }

    /// Adds a command, whose payload is the last `command.len` words.
    fn add(&mut self, command: Command) {
        let sequence = self.commands.len() as u32;
        let start = self.payloads.len() as u32 - command.len;
        self.commands.push(Command {
            sequence,
            start,
            ..command
        });
    }

    pub fn push_copy(&mut self, command: &Command, payload: &[u32]) {
        self.payloads.extend_from_slice(payload);
        self.add(*command);
    }

    /// Adds a command from the entity in `lane` of a block. Draining fills in its table and phase.
    #[inline(never)]
    pub fn push_value<T: Lane>(&mut self, op: Op, lane: usize, value: &T) {
        let start = self.payloads.len();
        self.payloads.resize(start + T::WORDS, 0);
        value.to_words(start, &mut |at, word| self.payloads[at] = word);
        let slot = lane as u32;
        let len = T::WORDS as u32;
        self.add(Command {
            op,
            table: 0,
            phase: Phase::PrePhysics,
            slot,
            sequence: 0,
            start: 0,
            len,
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Command, &[u32])> {
        let payload =
            |command: &Command| &self.payloads[command.start as usize..][..command.len as usize];
        self.commands
            .iter()
            .map(move |command| (command, payload(command)))
    }

    /// Moves the commands that one hook gave to the end of `queue`, entity by entity.
    #[inline]
    pub fn drain_into(
        &mut self,
        queue: &mut Self,
        table: usize,
        phase: Phase,
        slot_of: impl Fn(usize) -> usize,
    ) {
        if self.commands.is_empty() {
            return;
        }
        self.commands
            .sort_unstable_by_key(|command| (command.slot, command.sequence));
        for (command, payload) in self.iter() {
            let table = table as u32;
            let slot = slot_of(command.slot as usize) as u32;
            queue.push_copy(
                &Command {
                    table,
                    phase,
                    slot,
                    ..*command
                },
                payload,
            );
        }
        self.clear();
    }
}

//! What hooks ask of the world. Commands are applied by phase, type name, slot and then the order
//! in which the entity gave them, which no width and no thread count changes.

use crate::lanes::Lane;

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
    /// The table of the entity that gave it.
    pub table: u32,
    /// That entity's slot; while still in a block's buffer, its lane.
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
}

impl CommandBuffer {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.payloads.clear();
    }

    /// Adds a command, and returns the words for its payload.
    pub fn push(&mut self, op: Op, table: usize, slot: usize, len: usize) -> &mut [u32] {
        let start = self.payloads.len();
        self.commands.push(Command {
            op,
            table: table as u32,
            slot: slot as u32,
            sequence: self.commands.len() as u32,
            start: start as u32,
            len: len as u32,
        });
        self.payloads.resize(start + len, 0);
        &mut self.payloads[start..]
    }

    /// Adds a command from the entity in `lane` of a block.
    #[inline(never)]
    pub fn push_value<T: Lane>(&mut self, op: Op, lane: usize, value: &T) {
        let payload = self.push(op, 0, lane, T::WORDS);
        value.to_words(0, &mut |at, word| payload[at] = word);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Command, &[u32])> {
        let payload =
            |command: &Command| &self.payloads[command.start as usize..][..command.len as usize];
        self.commands
            .iter()
            .map(move |command| (command, payload(command)))
    }

    /// Moves a block's commands to the end of `queue`, entity by entity.
    pub fn drain_into(&mut self, queue: &mut Self, table: usize, first_slot: usize) {
        self.commands
            .sort_unstable_by_key(|command| (command.slot, command.sequence));
        for (command, payload) in self.iter() {
            let slot = first_slot + command.slot as usize;
            queue
                .push(command.op, table, slot, payload.len())
                .copy_from_slice(payload);
        }
        self.clear();
    }
}

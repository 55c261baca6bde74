//! Where things lie in an instance buffer: each column whole, as the world has it, then the active
//! plane and the teleported plane. The shaders compute the same offsets from the number of slots.

use tnx_core::publish::{BLOCK_SLOTS, Bitplane, DRAWN_COLUMNS, Page};

pub(super) const COLUMN_BYTES: usize = BLOCK_SLOTS * 4;
const PLANE_BYTES: usize = BLOCK_SLOTS / 8;
const PAGE_BYTES: usize = DRAWN_COLUMNS * COLUMN_BYTES + 2 * PLANE_BYTES;

/// The most pages that one storage binding holds.
pub(super) const MAX_PAGES: usize =
    wgpu::Limits::defaults().max_storage_buffer_binding_size as usize / PAGE_BYTES;

/// A column or a bitplane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strip {
    Column(usize),
    Active,
    Teleported,
}

impl Strip {
    /// The bytes that it takes for each page.
    pub(super) fn stride(self) -> usize {
        match self {
            Self::Column(_) => COLUMN_BYTES,
            Self::Active | Self::Teleported => PLANE_BYTES,
        }
    }

    pub(super) fn bytes<'a>(self, page: &'a Page, teleported: &'a Bitplane) -> &'a [u8] {
        match self {
            Self::Column(column) => bytemuck::bytes_of(&page.columns[column]),
            Self::Active => bytemuck::bytes_of(&page.active),
            Self::Teleported => bytemuck::bytes_of(teleported),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The pages that there is room for.
    pub pages: usize,
}

impl Layout {
    pub fn slots(self) -> usize {
        self.pages * BLOCK_SLOTS
    }

    pub fn bytes(self) -> u64 {
        (self.pages * PAGE_BYTES) as u64
    }

    /// The byte at which `page` starts in `strip`.
    pub fn offset(self, strip: Strip, page: usize) -> u64 {
        let before = match strip {
            Strip::Column(column) => column * COLUMN_BYTES,
            Strip::Active => DRAWN_COLUMNS * COLUMN_BYTES,
            Strip::Teleported => DRAWN_COLUMNS * COLUMN_BYTES + PLANE_BYTES,
        };
        (before * self.pages + page * strip.stride()) as u64
    }
}

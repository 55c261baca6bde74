//! The scene editor of tnx, less its window. Games use it through the `tnx` crate and `--edit`.
//!
//! The scene's text is the only truth. An edit changes some of its tables, the engine's own reader checks those, and a
//! world that never ticks shows the result.
//!
//! Imports run one way. From the bottom: `syntax`; `table` and `value`; `item`; `stage` and `file`; `editor`; `saving`,
//! `fields`, `placing` and `structure`.

mod editor;
mod error;
mod fields;
mod file;
mod item;
mod placing;
mod saving;
mod stage;
mod structure;
mod syntax;
mod table;
mod value;

pub use editor::{Editor, ItemId, Mistake};
pub use error::{EditError, Result};
pub use fields::{Field, Subject};
pub use glam;
pub use item::Kind;
pub use placing::{Change, Gesture, Pose};
pub use saving::Saved;
pub use structure::Addition;
pub use value::{quoted, written};

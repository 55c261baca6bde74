//! The second layer: what the macros declare about a game's types, and the registry that collects
//! it.

pub(crate) mod bounded;
pub(crate) mod builtin;
pub(crate) mod checks;
mod code;
mod column_set;
mod columns;
mod cursor;
mod data;
mod entity;
mod entity_info;
mod equality;
mod error;
mod field;
mod field_path;
mod field_proxy;
mod handle;
mod indexed;
pub(crate) mod layout;
mod name;
pub(crate) mod number;
mod plain;
mod registry;
mod shape;
mod show;
mod spelling;
mod text_words;
mod tier;
mod width;

pub use code::{Code, CodeItem};
pub use column_set::{ColumnSet, MAX_WORDS};
pub use columns::BLOCK_SLOTS;
pub(crate) use columns::{CHANGED, GENERATION, ID, LINE_WORDS, STRIDE, offset};
pub use cursor::Cursor;
pub use data::{
    Data, Reader, blank_field, blank_words, decode_field, encode_field, from_bytes, to_bytes,
};
pub(crate) use data::{decode_all, encoded, field_words};
pub use entity::{Component, Entity};
pub use entity_info::{AccessPhase, EntityInfo, Part, Phase, Rule};
pub use equality::{Equality, Trial, each_lane, eq, is, ne};
pub use error::{Desync, Error, Result};
pub use field::{Effect, Event, Field, Shared, Total};
pub(crate) use field_path::Names;
pub use field_path::{FieldPath, FieldVisitor, ViewSlot};
pub use field_proxy::{FieldProxy, QuatProxy, Vec3Proxy};
pub(crate) use handle::lane_as_words;
pub use handle::{EntityId, Handle};
pub use indexed::{Indexed, is_indexed};
pub use name::Name;
pub use plain::{AsPlain, LocalVisitor, OrOpaque};
pub use registry::{Declaration, Kind, Registered, TypeSlot, name_key};
pub(crate) use registry::{Registry, submitted};
pub use shape::{DefaultOf, EnumShape, MemberShape, NoDefault, Shape, StructShape, VariantShape};
pub(crate) use spelling::Outline;
pub use spelling::{Spell, Spelling, TypeVisitor};
pub use text_words::{read_text, write_text};
pub use tier::{Group, Tier};
pub use width::{Scalar, Wide, WideMask, Width};

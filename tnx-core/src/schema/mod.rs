//! The second layer: what the macros declare about a game's types, and the registry that collects
//! it.

pub(crate) mod bounded;
pub(crate) mod builtin;
pub(crate) mod checks;
mod code;
mod column_set;
mod cursor;
mod data;
mod entity;
mod equality;
mod error;
mod field;
mod field_proxy;
mod handle;
pub(crate) mod layout;
mod name;
pub(crate) mod number;
mod registry;
mod shape;
mod show;
mod spelling;
mod text_words;
mod tier;
mod width;

pub use code::{Code, CodeItem};
pub use column_set::{ColumnSet, MAX_WORDS};
pub use cursor::Cursor;
pub use data::{Data, Reader, blank_field, decode_field, encode_field};
pub(crate) use entity::same_text;
pub use entity::{AccessPhase, Component, Entity, EntityInfo, Part, Rule};
pub use equality::{Equality, Trial, each_lane, eq, is, ne};
pub use error::{Error, Result};
pub use field::{Field, QuatProxy, Vec3Proxy};
pub use field_proxy::FieldProxy;
pub(crate) use handle::lane_as_words;
pub use handle::{EntityId, Handle};
pub use name::Name;
pub(crate) use registry::Registry;
pub use registry::{Declaration, Kind, Registered, TypeSlot, name_key};
pub use shape::{DefaultOf, EnumShape, MemberShape, NoDefault, Shape, StructShape, VariantShape};
pub use spelling::{Spell, Spelling, TypeVisitor};
pub use text_words::{read_text, write_text};
pub use tier::{Group, Tier};
pub use width::{Scalar, Wide, WideMask, Width};

//! What the macros declare about a game's types, and the registry that collects it.

mod code;
mod column_set;
mod entity;
mod field;
mod registry;
mod shape;
mod show;
mod text_words;
mod tier;

pub use code::{Code, CodeItem};
pub use column_set::{ColumnSet, MAX_WORDS};
pub(crate) use entity::same_text;
pub use entity::{Component, Entity, EntityInfo, Moment, Part, Rule};
pub use field::{Field, QuatProxy, Vec3Proxy};
pub use registry::{Declaration, Kind, Registered, TypeSlot};
pub(crate) use registry::{Registry, name_key};
pub use shape::{DefaultOf, EnumShape, MemberShape, NoDefault, Shape, StructShape, VariantShape};
pub use text_words::{read_text, write_text};
pub use tier::{Group, Tier};

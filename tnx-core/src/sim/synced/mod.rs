//! `SyncVar` and `SyncList`: the fields of a construct that change only through a record.

mod fields;
mod list;
mod var;

pub use fields::{SyncKind, Synced, SyncedReader, SyncedVisitor};
pub use list::SyncList;
pub use var::SyncVar;

//! Widening: rewrites a plain function for a register of entities, as ISPC does.
//!
//! An expression that mentions nothing of an entity's is *uniform*: it stays plain Rust and is
//! splatted where it meets one that is *varying*. Control flow on varying values becomes changes to
//! `__exec`, the mask of the lanes that run. Code that could panic or act runs only while that mask
//! has a lane, inside a *region*: a labelled block that is left once it has none.

mod analysis;
mod branch;
mod call;
mod expression;
mod jump;
mod macros;
mod pattern;
mod place;
mod searching;
mod signature;
mod statement;
mod sugar;
mod widener;

pub(crate) use analysis::assigned_operator;
pub(crate) use signature::{Role, function, hook};

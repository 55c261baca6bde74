//! Authority state: records, `SyncVar`, `SyncList`, the sweep, and the schema that peers compare.

mod allocations;
#[path = "../gameplay/counting.rs"]
mod counting;
mod entities;
mod fields;
mod fingerprints;
mod game;
mod history;
mod limits;
mod malformed;
mod peers;
mod sweep;
mod together;
mod travel;

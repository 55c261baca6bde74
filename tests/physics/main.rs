//! Physics: what games need of it, and that it rolls back exactly.

mod bad_input;
mod bodies;
mod characters;
mod contacts;
#[allow(dead_code, reason = "the tests of saves use the rest")]
#[path = "../files/envelope.rs"]
mod envelope;
mod files;
mod islands;
mod joints;
mod pyramid;
mod queries;
mod rollback;
mod stage;
mod travel;
mod yard;

//! Physics: what games need of it, and that it rolls back exactly.

mod bad_input;
mod bodies;
mod characters;
mod contacts;
mod crowding;
#[allow(dead_code, reason = "the tests of saves use the rest")]
#[path = "../files/envelope.rs"]
mod envelope;
mod fast;
mod files;
mod islands;
mod joints;
mod parts;
mod pyramid;
mod queries;
mod rollback;
mod seams;
mod stage;
mod stairs;
mod travel;
mod yard;

//! Rollback and corrections, against a world that had the right input from the start.

mod basics;
mod edges;
mod game;
mod kept_handles;
mod local_state;
mod periods;
mod prepared;
mod presentation;
mod simulator;
mod sync_test;
mod unread_input;

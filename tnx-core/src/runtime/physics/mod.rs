//! Physics in a tick and in a frame, and the calls behind a back end's own API.

mod calls;
mod interpolation;
mod step;

pub use calls::{
    backend_of, is_enabled, is_in_tick, read_component, request, runs_on_every_peer,
    update_component,
};

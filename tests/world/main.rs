//! Storage, flags, commands and proxies, through the public API.

mod constructs;
mod declarations;
mod flags;
mod hooks;
mod hygiene;
mod layout;
mod model;
mod proxies;
mod spawning;
mod types;

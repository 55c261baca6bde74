//! [`App`]: a game's flags, and the Sentinel, Brain and Encoder threads around its world.
//!
//! Only the Brain touches the world while a game runs, and it waits for no other thread.

mod brain;
mod builder;
#[cfg(feature = "render")]
mod drawn;
mod error;
mod exit;
mod files;
mod flags;
mod frame;
mod interrupt;
mod launch;
mod net_flags;
#[cfg(feature = "net")]
mod online;
mod own_camera;
mod pacer;
mod presenter;
mod report;
mod saver;
mod seats;
mod stepper;
mod thread;
mod tick_times;
mod trace;

pub use builder::App;
pub use flags::RunFlags;
pub use frame::Frame;
pub use net_flags::NetFlags;
#[cfg(feature = "net")]
pub use online::Net;

#[cfg(doctest)]
#[doc = include_str!("../../docs/running.md")]
#[doc = include_str!("../../docs/input.md")]
#[doc = include_str!("../../docs/replays.md")]
struct Manual;

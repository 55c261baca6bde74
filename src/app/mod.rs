//! [`App`]: a game's flags, and the Sentinel, Brain and Encoder threads around its world.
//!
//! Only the Brain touches the world while a game runs, and it waits for no other thread.
//!
//! Imports run one way. From the bottom: `reload`; `config`; `editing`, `presenter`, `stepper` and `online`; `requests`; `brain`;
//! `prepare` and `report`; `drawn`, `headless` and `shipped`; `launch`; `builder`.

mod brain;
mod builder;
mod config;
#[cfg(feature = "render")]
mod drawn;
#[cfg(feature = "editor")]
mod editing;
mod error;
mod exit;
mod files;
mod flags;
mod frame;
mod headless;
mod interrupt;
mod launch;
#[cfg(feature = "net")]
mod net;
mod net_flags;
#[cfg(feature = "net")]
mod online;
mod own_camera;
mod pacer;
mod prepare;
mod presenter;
mod reload;
mod report;
mod requests;
mod saver;
mod seats;
mod shipped;
mod stepper;
mod thread;
mod tick_times;
mod trace;

pub use builder::App;
pub use flags::RunFlags;
pub use frame::Frame;
#[cfg(feature = "net")]
pub use net::Net;
pub use net_flags::NetFlags;

#[cfg(doctest)]
#[doc = include_str!("../../docs/running.md")]
#[doc = include_str!("../../docs/input.md")]
#[doc = include_str!("../../docs/replays.md")]
struct Manual;

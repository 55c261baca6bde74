//! The desktop's window and its event loop, which the Sentinel runs on the main thread.
//! It speaks to the rest of tnx in [`Signal`]s, so that no other crate depends on winit.

mod connection;
mod controls;
mod desktop;
mod dressing;
mod input_filter;
mod placement;
mod signal;
mod ui_port;

pub use connection::{Desktop, WindowError};
pub use desktop::WindowHandler;
pub use dressing::{set_fullscreen, set_icon};
pub use input_filter::InputCapture;
pub use placement::Placement;
pub use signal::Signal;
pub use ui_port::UiFeedback;
pub use winit::window::Window;

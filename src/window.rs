//! How a running game's window is shown.

/// The window's settings, from [`Ui::window`](crate::Ui::window) or [`Frame::window`](crate::Frame::window). They
/// have no effect in a run without one.
#[derive(Clone, Copy, Debug, PartialEq, smart_default::SmartDefault)]
#[non_exhaustive]
pub struct WindowSettings {
    /// Whether it covers its monitor, with no border.
    pub is_fullscreen: bool,
    /// Whether frames wait for the display, as they do by default. Without that they come as fast as ticks allow, and may tear.
    #[default(true)]
    pub has_vsync: bool,
    /// A PNG of up to 1,024 pixels a side, from `include_bytes!`. Wayland and macOS take icons only from an installed program's files.
    pub icon: Option<&'static [u8]>,
}

use tnx_core::InputEvent;

/// Something that happened to the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// A key, a mouse button, the wheel or the mouse moved.
    Input(InputEvent),
    /// The pointer is at these pixels from the top left, or has left.
    Cursor(Option<[f32; 2]>),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window has this width and height in pixels, either of which may be zero.
    Resized([u32; 2]),
    /// The player asked to close the window.
    CloseRequested,
    /// The window is gone, and drawing to it will fail.
    Destroyed,
}

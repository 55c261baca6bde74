//! Where a window is, so that another can take its place.

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{Window, WindowAttributes};

/// A window's place on the desktop, in physical pixels. What is `None` is left as it would be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// The top left corner of its frame, which Wayland does not tell.
    pub position: Option<[i32; 2]>,
    /// The size inside its frame.
    pub size: Option<[u32; 2]>,
    /// Whether it is maximized.
    pub is_maximized: bool,
}

impl Placement {
    /// Where `window` is now. One that is minimized has no place.
    pub fn of(window: &Window) -> Self {
        if window.is_minimized() == Some(true) {
            return Self::default();
        }
        Self {
            position: window.outer_position().ok().map(Into::into),
            size: Some(window.inner_size().into()),
            is_maximized: window.is_maximized(),
        }
    }

    pub(super) fn apply(self, mut attributes: WindowAttributes) -> WindowAttributes {
        if let Some([x, y]) = self.position {
            attributes = attributes.with_position(PhysicalPosition::new(x, y));
        }
        if let Some([width, height]) = self.size.filter(|size| !size.contains(&0)) {
            attributes = attributes.with_inner_size(PhysicalSize::new(width, height));
        }
        attributes.with_maximized(self.is_maximized)
    }
}

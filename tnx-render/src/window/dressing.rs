//! Sets a window's icon, and whether it fills its monitor.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};
use winit::window::{Fullscreen, Icon, Window};

const MAX_ICON_SIDE: u32 = 1024;

/// Covers the window's monitor, at that monitor's own resolution, or gives it back.
pub fn set_fullscreen(window: &Window, is_fullscreen: bool) {
    window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
}

/// Sets the icon from a PNG, or takes it away. One that cannot be read is logged.
pub fn set_icon(window: &Window, png: Option<&[u8]>) {
    match png.map(decode).transpose() {
        Ok(icon) => {
            #[cfg(windows)]
            winit::platform::windows::WindowExtWindows::set_taskbar_icon(window, icon.clone());
            window.set_window_icon(icon);
        }
        Err(cause) => {
            tracing::error!("the icon must be a PNG of at most 1,024 pixels a side: {cause}")
        }
    }
}

fn decode(png: &[u8]) -> Result<Icon, Box<dyn std::error::Error>> {
    let mut reader = ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_ICON_SIDE), Some(MAX_ICON_SIDE));
    reader.limits(limits);
    let image = reader.decode()?.into_rgba8();
    let (width, height) = image.dimensions();
    Ok(Icon::from_rgba(image.into_raw(), width, height)?)
}

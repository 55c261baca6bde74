//! Everything that can go wrong in the renderer, each with what to do about it.

use std::path::PathBuf;

/// Why the renderer could not start, draw or save a picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The machine has no graphics adapter that the renderer can use.
    #[error(
        "no graphics adapter was found: install your GPU's Vulkan driver, or Mesa's software one \
         (Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`), free some memory if it is short, or run with \
         --headless ({0})"
    )]
    NoAdapter(String),
    /// The adapter would not open a device.
    #[error(
        "the graphics adapter `{adapter}` would not start: free some memory, or update its driver ({cause})"
    )]
    NoDevice {
        /// The adapter's name.
        adapter: String,
        /// What the driver said.
        cause: String,
    },
    /// The window cannot be drawn to.
    #[error(
        "cannot draw to the window: check that a Vulkan driver is installed (Debian and Ubuntu: \
         `apt install mesa-vulkan-drivers libvulkan1`), or run with --headless ({0})"
    )]
    Surface(String),
    /// The device was lost for good, ran out of memory or refused a command.
    #[error("the GPU failed: restart the game, and update the driver if it happens again ({0})")]
    Gpu(String),
    /// A picture was asked for that is larger than a texture can be.
    #[error("cannot draw {width} x {height} pixels: keep each side within {limit}")]
    TooLarge {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// The drawn blocks do not fit in one instance buffer.
    #[error(
        "the drawn entities take {slots} slots, and the renderer holds {limit}: spawn fewer \
         entities with a `Look`"
    )]
    TooManyEntities {
        /// The slots in the drawn blocks.
        slots: usize,
        /// The most that fit.
        limit: usize,
    },
    /// A screenshot could not be written.
    #[error(
        "cannot write the screenshot `{}`: check that its folder exists and is writable ({cause})",
        path.display()
    )]
    Screenshot {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
}

//! What devices report. The Sentinel, tests and tools all send these.

use super::Control;
use crate::Fixed32;

/// Something that happened on a keyboard, a mouse or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A control changed.
    Control {
        /// Which one.
        control: Control,
        /// Its new position, where a key is 0 or 1; or for the mouse and the wheel, their travel.
        value: Fixed32,
        /// For a part of a gamepad, the number of that pad, which is also its player's.
        pad: u32,
    },
    /// A gamepad was unplugged, which lets go of all its controls.
    Unplugged {
        /// Its number.
        pad: u32,
    },
    /// The window lost the focus, which lets go of every control.
    FocusLost,
}

impl InputEvent {
    /// A key or a button went down.
    pub const fn press(control: Control) -> Self {
        Self::moved(control, Fixed32::ONE)
    }

    /// A key or a button came up.
    pub const fn release(control: Control) -> Self {
        Self::moved(control, Fixed32::ZERO)
    }

    /// A stick or a trigger moved to `value`, or the mouse or the wheel moved by it.
    pub const fn moved(control: Control, value: Fixed32) -> Self {
        Self::Control {
            control,
            value,
            pad: 0,
        }
    }

    /// The same event, from gamepad `number` instead of the first.
    #[must_use]
    pub const fn on_pad(mut self, number: u32) -> Self {
        if let Self::Control { pad, .. } | Self::Unplugged { pad } = &mut self {
            *pad = number;
        }
        self
    }
}

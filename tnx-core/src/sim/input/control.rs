//! Everything that a player can press or move, under the names that bindings use.

macro_rules! controls {
    (keys: $($key:ident)*; $($(#[$doc:meta])* $other:ident,)*) => {
        /// A key, a part of the mouse or a part of a gamepad.
        ///
        /// Keys are places on the keyboard, named as on a US one: `W` is above `S` on any layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Control {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $key,)*
            $($(#[$doc])* $other,)*
        }

        impl Control {
            /// Every control.
            pub const ALL: &[Self] = &[$(Self::$key,)* $(Self::$other,)*];

            /// Its name in code and in a bindings file.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)*
                    $(Self::$other => stringify!($other),)*
                }
            }
        }
    };
}

controls! {
    keys:
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        Up Down Left Right
        Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock Pause
        LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt
        Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote
        Comma Period Slash
        Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
        NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter;

    /// The left mouse button.
    MouseLeft,
    /// The right mouse button.
    MouseRight,
    /// The middle mouse button.
    MouseMiddle,
    /// The mouse's back button.
    MouseBack,
    /// The mouse's forward button.
    MouseForward,
    /// The mouse's travel to the right. 256 counts make 1.
    MouseX,
    /// The mouse's travel away from the player. 256 counts make 1.
    MouseY,
    /// The wheel's travel away from the player. A notch makes 1.
    Wheel,

    /// The bottom face button: A, or cross.
    PadSouth,
    /// The right face button: B, or circle.
    PadEast,
    /// The left face button: X, or square.
    PadWest,
    /// The top face button: Y, or triangle.
    PadNorth,
    /// Up on the directional pad.
    PadUp,
    /// Down on the directional pad.
    PadDown,
    /// Left on the directional pad.
    PadLeft,
    /// Right on the directional pad.
    PadRight,
    /// The start button.
    PadStart,
    /// The select or back button.
    PadSelect,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger, from 0 to 1.
    LeftTrigger,
    /// The right trigger, from 0 to 1.
    RightTrigger,
    /// The left stick, from -1 at the left to 1.
    LeftStickX,
    /// The left stick, from -1 at the bottom to 1.
    LeftStickY,
    /// The left stick, pressed in.
    LeftStickPress,
    /// The right stick, from -1 at the left to 1.
    RightStickX,
    /// The right stick, from -1 at the bottom to 1.
    RightStickY,
    /// The right stick, pressed in.
    RightStickPress,
}

/// Other names that people use, folded.
const ALIASES: &[(&str, Control)] = &[
    ("esc", Control::Escape),
    ("return", Control::Enter),
    ("spacebar", Control::Space),
    ("del", Control::Delete),
    ("leftcontrol", Control::LeftCtrl),
    ("rightcontrol", Control::RightCtrl),
    ("arrowup", Control::Up),
    ("arrowdown", Control::Down),
    ("arrowleft", Control::Left),
    ("arrowright", Control::Right),
];

impl Control {
    pub(super) const COUNT: usize = Self::ALL.len();

    pub(super) fn is_on_pad(self) -> bool {
        self as usize >= Self::PadSouth as usize
    }

    /// For a control that reports travel rather than a position, how much travel makes 1.
    pub(super) fn travel_per_unit(self) -> Option<i32> {
        match self {
            Self::MouseX | Self::MouseY => Some(256),
            Self::Wheel => Some(1),
            _ => None,
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        if has_stray_mark(name) {
            return None;
        }
        let name = fold(name);
        let name = match name.strip_prefix("key").unwrap_or(&name) {
            digit if matches!(digit.as_bytes(), [b'0'..=b'9']) => format!("digit{digit}"),
            other => other.to_owned(),
        };
        let own = Self::ALL.iter().map(|&control| (control.name(), control));
        (own.chain(ALIASES.iter().copied()))
            .find_map(|(known, control)| known.eq_ignore_ascii_case(&name).then_some(control))
    }
}

/// A name without the differences that people do not mean: case, spaces, dashes and underscores.
pub(super) fn fold(name: &str) -> String {
    (name.chars())
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether a dash or an underscore does something other than join two words. It may be meant as a
/// sign, as in `A-` or `LeftStick -Y`, so [`fold`] must not drop it.
pub(super) fn has_stray_mark(name: &str) -> bool {
    let name = name.trim();
    let is_signed = |word: &str| word.len() > 1 && (word.starts_with('-') || word.ends_with('-'));
    name.trim_matches(['-', '_']) != name || name.split_whitespace().any(is_signed)
}

/// A control, and the direction in which it counts.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
#[display("{}{}", if *is_reversed { "-" } else { "" }, control.name())]
pub struct Binding {
    pub(super) control: Control,
    pub(super) is_reversed: bool,
}

impl Binding {
    /// What `#[bind]` expands to.
    pub const fn new(control: Control, is_reversed: bool) -> Self {
        Self {
            control,
            is_reversed,
        }
    }

    pub(super) fn apply(self, bits: i32) -> i64 {
        i64::from(bits) * if self.is_reversed { -1 } else { 1 }
    }
}

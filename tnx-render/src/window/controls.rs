//! Names winit's keys and buttons as tnx's controls. A key is a place on the keyboard, whatever
//! the layout prints on it.

use tnx_core::Control;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

macro_rules! keys {
    ($code:ident; same: $($same:ident)*; renamed: $($theirs:ident $ours:ident),*) => {
        match $code {
            $(KeyCode::$same => Some(Control::$same),)*
            $(KeyCode::$theirs => Some(Control::$ours),)*
            _ => None,
        }
    };
}

pub(super) fn key(code: KeyCode) -> Option<Control> {
    keys! {
        code;
        same:
            Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
            F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
            Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock Pause
            Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote
            Comma Period Slash
            Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
            NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter;
        renamed:
            KeyA A, KeyB B, KeyC C, KeyD D, KeyE E, KeyF F, KeyG G, KeyH H, KeyI I, KeyJ J, KeyK K,
            KeyL L, KeyM M, KeyN N, KeyO O, KeyP P, KeyQ Q, KeyR R, KeyS S, KeyT T, KeyU U, KeyV V,
            KeyW W, KeyX X, KeyY Y, KeyZ Z,
            ArrowUp Up, ArrowDown Down, ArrowLeft Left, ArrowRight Right,
            ShiftLeft LeftShift, ShiftRight RightShift, ControlLeft LeftCtrl,
            ControlRight RightCtrl, AltLeft LeftAlt, AltRight RightAlt
    }
}

pub(super) fn button(button: MouseButton) -> Option<Control> {
    match button {
        MouseButton::Left => Some(Control::MouseLeft),
        MouseButton::Right => Some(Control::MouseRight),
        MouseButton::Middle => Some(Control::MouseMiddle),
        MouseButton::Back => Some(Control::MouseBack),
        MouseButton::Forward => Some(Control::MouseForward),
        MouseButton::Other(_) => None,
    }
}

//! Keeps from the game what the UI takes: keys while a widget has the focus, and the mouse over one.
//!
//! Invariant: the game gets a release for each press that it got, so no control sticks.

use egui::Rect;
use tnx_core::{Control, Fixed32, InputEvent};

use super::signal::Signal;

/// What the UI took for itself in its latest frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputCapture {
    /// Whether a widget has the keyboard.
    pub keyboard: bool,
    /// Where the mouse is the UI's, in pixels.
    pub areas: Vec<Rect>,
    /// Whether the game wants the pointer hidden and held in the window, to look around with.
    pub captures_pointer: bool,
}

#[derive(Default)]
pub(super) struct InputFilter {
    capture: InputCapture,
    cursor: Option<[f32; 2]>,
    /// The keys and buttons that the game believes to be down.
    held: Vec<Control>,
}

fn is_mouse_button(control: Control) -> bool {
    use Control::{MouseBack, MouseForward, MouseLeft, MouseMiddle, MouseRight};
    [MouseLeft, MouseRight, MouseMiddle, MouseBack, MouseForward].contains(&control)
}

impl InputFilter {
    /// Takes a new capture, and gives the keys that the game must now let go of.
    pub fn update(&mut self, capture: InputCapture) -> impl Iterator<Item = Signal> {
        let has_keyboard = capture.keyboard;
        self.capture = capture;
        (self.held)
            .extract_if(.., move |held| has_keyboard && !is_mouse_button(*held))
            .map(|key| Signal::Input(InputEvent::release(key)))
    }

    /// Whether the game should get `signal`.
    pub fn admits(&mut self, signal: Signal) -> bool {
        match signal {
            Signal::Cursor(cursor) => self.cursor = cursor,
            Signal::Focus(false) => self.held.clear(),
            Signal::Input(InputEvent::Control { control, value, .. }) => {
                return self.admits_control(control, value);
            }
            _ => {}
        }
        true
    }

    fn admits_control(&mut self, control: Control, value: Fixed32) -> bool {
        if matches!(control, Control::MouseX | Control::MouseY | Control::Wheel) {
            return !self.ui_has_mouse();
        }
        self.held.retain(|held| *held != control);
        if value == Fixed32::ZERO {
            return true;
        }
        let is_taken = match is_mouse_button(control) {
            true => self.ui_has_mouse(),
            false => self.capture.keyboard,
        };
        self.held.extend((!is_taken).then_some(control));
        !is_taken
    }

    /// A drag that began in the scene stays the game's when it crosses a panel.
    fn ui_has_mouse(&self) -> bool {
        let covers = |at: [f32; 2]| {
            self.capture
                .areas
                .iter()
                .any(|area| area.contains(at.into()))
        };
        !self.capture.captures_pointer
            && !self.held.iter().copied().any(is_mouse_button)
            && self.cursor.is_some_and(covers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(control: Control) -> Signal {
        Signal::Input(InputEvent::press(control))
    }

    #[test]
    fn a_text_field_lets_go_of_held_keys_and_keeps_new_ones() {
        let mut input_filter = InputFilter::default();
        assert!(
            input_filter.admits(press(Control::W))
                && input_filter.admits(press(Control::MouseLeft))
        );
        let typing = InputCapture {
            keyboard: true,
            ..InputCapture::default()
        };
        let released: Vec<_> = input_filter.update(typing).collect();
        assert_eq!(released, [Signal::Input(InputEvent::release(Control::W))]);
        assert!(!input_filter.admits(press(Control::A)));
        assert_eq!(input_filter.update(InputCapture::default()).count(), 0);
        assert!(input_filter.admits(press(Control::A)));
    }

    #[test]
    fn a_panel_takes_the_mouse_except_in_a_drag_from_the_scene() {
        let mut input_filter = InputFilter::default();
        let panel = InputCapture {
            areas: vec![Rect::from_x_y_ranges(0.0..=100.0, 0.0..=100.0)],
            ..InputCapture::default()
        };
        assert_eq!(input_filter.update(panel).count(), 0);
        let over = Some([50.0, 50.0]);
        let beside = Some([150.0, 50.0]);
        let travel = Signal::Input(InputEvent::moved(Control::MouseX, Fixed32::ONE));
        input_filter.admits(Signal::Cursor(over));
        assert!(!input_filter.admits(press(Control::MouseLeft)) && !input_filter.admits(travel));
        assert!(input_filter.admits(press(Control::Space)));

        input_filter.admits(Signal::Cursor(beside));
        assert!(input_filter.admits(press(Control::MouseLeft)));
        input_filter.admits(Signal::Cursor(over));
        assert!(input_filter.admits(travel));
        assert!(input_filter.admits(Signal::Input(InputEvent::release(Control::MouseLeft))));
        assert!(!input_filter.admits(travel));
    }
}

//! Keeps from the game what the UI takes: keys while a widget has the focus, and the mouse over one.
//!
//! Invariant: the game gets a release for each press that it got, so no control sticks.

use egui::Rect;
use tnx_core::{Control, Fixed32, InputEvent};

use super::signal::Signal;

/// What the UI took for itself in its latest frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// Whether a widget has the keyboard.
    pub keyboard: bool,
    /// Where the mouse is the UI's, in pixels.
    pub areas: Vec<Rect>,
    /// Whether the game wants the pointer hidden and held in the window, to look around with.
    pub captures_pointer: bool,
}

#[derive(Default)]
pub(super) struct Gate {
    claim: Claim,
    cursor: Option<[f32; 2]>,
    /// The keys and buttons that the game believes to be down.
    held: Vec<Control>,
}

fn is_mouse_button(control: Control) -> bool {
    use Control::{MouseBack, MouseForward, MouseLeft, MouseMiddle, MouseRight};
    [MouseLeft, MouseRight, MouseMiddle, MouseBack, MouseForward].contains(&control)
}

impl Gate {
    /// Takes a new claim, and gives the keys that the game must now let go of.
    pub fn update(&mut self, claim: Claim) -> impl Iterator<Item = Signal> {
        let has_keyboard = claim.keyboard;
        self.claim = claim;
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
            false => self.claim.keyboard,
        };
        self.held.extend((!is_taken).then_some(control));
        !is_taken
    }

    /// A drag that began in the scene stays the game's when it crosses a panel.
    fn ui_has_mouse(&self) -> bool {
        let covers = |at: [f32; 2]| self.claim.areas.iter().any(|area| area.contains(at.into()));
        !self.claim.captures_pointer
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
        let mut gate = Gate::default();
        assert!(gate.admits(press(Control::W)) && gate.admits(press(Control::MouseLeft)));
        let typing = Claim {
            keyboard: true,
            ..Claim::default()
        };
        let released: Vec<_> = gate.update(typing).collect();
        assert_eq!(released, [Signal::Input(InputEvent::release(Control::W))]);
        assert!(!gate.admits(press(Control::A)));
        assert_eq!(gate.update(Claim::default()).count(), 0);
        assert!(gate.admits(press(Control::A)));
    }

    #[test]
    fn a_panel_takes_the_mouse_except_in_a_drag_from_the_scene() {
        let mut gate = Gate::default();
        let panel = Claim {
            areas: vec![Rect::from_x_y_ranges(0.0..=100.0, 0.0..=100.0)],
            ..Claim::default()
        };
        assert_eq!(gate.update(panel).count(), 0);
        let (over, beside) = (Some([50.0, 50.0]), Some([150.0, 50.0]));
        let travel = Signal::Input(InputEvent::moved(Control::MouseX, Fixed32::ONE));
        gate.admits(Signal::Cursor(over));
        assert!(!gate.admits(press(Control::MouseLeft)) && !gate.admits(travel));
        assert!(gate.admits(press(Control::Space)));

        gate.admits(Signal::Cursor(beside));
        assert!(gate.admits(press(Control::MouseLeft)));
        gate.admits(Signal::Cursor(over));
        assert!(gate.admits(travel));
        assert!(gate.admits(Signal::Input(InputEvent::release(Control::MouseLeft))));
        assert!(!gate.admits(travel));
    }
}

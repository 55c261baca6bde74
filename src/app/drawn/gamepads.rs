//! Reads gamepads through gilrs and numbers them: each takes the lowest free seat, and keeps it
//! until it is unplugged. One that comes back gets its own seat again, if that is still free.

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use tnx_core::{Control, Fixed32, InputEvent};

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    seats: Seats<GamepadId>,
    /// Unlike keys, gamepads keep reporting while another window has the focus.
    has_focus: bool,
}

impl Gamepads {
    pub(super) fn open(is_needed: bool) -> Self {
        let gilrs = is_needed.then(Gilrs::new).and_then(|opened| {
            (opened.map_err(|error| tracing::warn!("gamepads will not work: {error}"))).ok()
        });
        let present = gilrs.iter().flat_map(Gilrs::gamepads);
        Self {
            seats: Seats(present.map(|(id, _)| (id, true)).collect()),
            gilrs,
            has_focus: true,
        }
    }

    pub(super) fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
    }

    pub(super) fn poll(&mut self, mut send: impl FnMut(InputEvent)) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let pad = self.seats.of(event.id);
            let (control, value) = match event.event {
                EventType::ButtonChanged(which, value, _) => (button(which), value),
                EventType::AxisChanged(which, value, _) => (axis(which), value),
                EventType::Disconnected => {
                    self.seats.free(event.id);
                    send(InputEvent::Unplugged { pad });
                    continue;
                }
                _ => continue,
            };
            if let Some(control) = control.filter(|_| self.has_focus) {
                send(InputEvent::moved(control, Fixed32::from_num(value)).on_pad(pad));
            }
        }
    }
}

/// Each seat's latest pad, and whether that is plugged in.
struct Seats<Id>(Vec<(Id, bool)>);

impl<Id: Copy + PartialEq> Seats<Id> {
    fn of(&mut self, id: Id) -> u32 {
        let own = self.0.iter().position(|(sitter, _)| *sitter == id);
        let free = || self.0.iter().position(|(_, is_plugged)| !is_plugged);
        let seat = own.or_else(free).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(seat + 1), (id, true));
        self.0[seat] = (id, true);
        seat as u32
    }

    fn free(&mut self, id: Id) {
        for (sitter, is_plugged) in &mut self.0 {
            *is_plugged &= *sitter != id;
        }
    }
}

fn button(button: Button) -> Option<Control> {
    Some(match button {
        Button::South => Control::PadSouth,
        Button::East => Control::PadEast,
        Button::West => Control::PadWest,
        Button::North => Control::PadNorth,
        Button::DPadUp => Control::PadUp,
        Button::DPadDown => Control::PadDown,
        Button::DPadLeft => Control::PadLeft,
        Button::DPadRight => Control::PadRight,
        Button::Start => Control::PadStart,
        Button::Select => Control::PadSelect,
        Button::LeftTrigger => Control::LeftBumper,
        Button::RightTrigger => Control::RightBumper,
        Button::LeftTrigger2 => Control::LeftTrigger,
        Button::RightTrigger2 => Control::RightTrigger,
        Button::LeftThumb => Control::LeftStickPress,
        Button::RightThumb => Control::RightStickPress,
        _ => return None,
    })
}

fn axis(axis: Axis) -> Option<Control> {
    Some(match axis {
        Axis::LeftStickX => Control::LeftStickX,
        Axis::LeftStickY => Control::LeftStickY,
        Axis::RightStickX => Control::RightStickX,
        Axis::RightStickY => Control::RightStickY,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unplugging_one_pad_moves_no_other_and_frees_its_seat() {
        let mut seats = Seats(Vec::new());
        assert_eq!(['a', 'b', 'a'].map(|id| seats.of(id)), [0, 1, 0]);
        seats.free('a');
        assert_eq!(['b', 'c', 'a'].map(|id| seats.of(id)), [1, 0, 2]);
    }

    #[test]
    fn pads_that_come_back_in_any_order_get_their_own_players() {
        let mut seats = Seats(vec![('a', true), ('b', true), ('c', true)]);
        seats.free('b');
        seats.free('c');
        assert_eq!(['c', 'b'].map(|id| seats.of(id)), [2, 1]);
    }
}

//! Which controls drive which actions, for each player.

use std::fmt::{self, Write};

use super::layout::Layout;
use super::{Binding, Control, Inputs, Kind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    pub(super) layout: Layout,
    /// By player, then by action.
    pub(super) players: Vec<Vec<Vec<Binding>>>,
}

const HEADER: &str = "\
# Each line lists the controls for one action. Delete a line to get its default back.
# A minus sign reverses a control: [\"-A\", \"D\"] makes A one end of an axis and D the other.
# Keys are named by their place on a US keyboard. The controls are:
";

impl Bindings {
    /// The struct's own bindings. The keyboard and the mouse go to the first player alone.
    pub fn defaults(inputs: &Inputs) -> Self {
        let layout = inputs.layout();
        let of_player = |player| {
            let is_theirs = |binding: &Binding| player == 0 || binding.control.is_on_pad();
            (layout.actions.iter())
                .map(|action| action.defaults.iter().copied().filter(is_theirs).collect())
                .collect()
        };
        let players = (0..inputs.players()).map(of_player).collect();
        Self { layout, players }
    }
}

/// The text of a bindings file.
impl fmt::Display for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HEADER)?;
        let mut line = String::from("#");
        for control in Control::ALL {
            if line.len() + control.name().len() >= 96 {
                writeln!(f, "{}", std::mem::replace(&mut line, "#".into()))?;
            }
            write!(line, " {}", control.name())?;
        }
        writeln!(f, "{line}")?;

        for (index, actions) in self.players.iter().enumerate() {
            writeln!(f)?;
            if self.players.len() > 1 {
                writeln!(f, "[player{}]", index + 1)?;
            }
            for (action, bindings) in self.layout.actions.iter().zip(actions) {
                if action.kind != Kind::Value {
                    let quote = if action.name.is_ascii() { "" } else { "\"" };
                    let list: Vec<_> = bindings.iter().map(|b| format!("\"{b}\"")).collect();
                    writeln!(f, "{quote}{}{quote} = [{}]", action.name, list.join(", "))?;
                }
            }
        }
        Ok(())
    }
}

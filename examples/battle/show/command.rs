//! Selecting soldiers, and sending them somewhere.

use super::minimap::Minimap;
use crate::game::orders::{March, team_of};
use crate::game::soldiers::Soldier;
use tnx::prelude::*;
use tnx::{Order, Selection};

/// The most soldiers of a selection that get a mark.
const MARKS: usize = 3000;
const MARKED: Color = Color::hex(0xfff36b);

#[derive(Default)]
pub struct Command {
    selected: Selection<Soldier>,
    minimap: Minimap,
    /// The last goal, what became of the order, and the tick until which that shows.
    flag: Option<(Vec3, &'static str, u64)>,
}

impl Command {
    pub fn show(&mut self, ui: &mut Ui) {
        let world = ui.world();
        let on_map = ui.panel(Anchor::BottomRight, |ui| self.minimap.show(ui));
        let Some(player) = world.local_souls().next().map(Soul::player) else {
            return;
        };
        let team = team_of(world, player);
        if let Some(selected) = ui.select(|soldier: &Soldier| Some(soldier.team) == team) {
            self.selected = selected;
        }
        let ray = ui.cursor_ray().filter(|_| ui.pressed(Control::MouseRight));
        let on_ground = ray.and_then(|(eye, direction)| world.terrain()?.raycast(eye, direction));
        if let Some(goal) = on_map.or(on_ground).filter(|_| !self.selected.is_empty()) {
            let order = March {
                goal,
                soldiers: self.selected.clone(),
            };
            let is_allowed = order.check(world, player);
            self.flag = Some((
                goal,
                if is_allowed {
                    "March!"
                } else {
                    "Not there, or not now"
                },
                world.tick() + 768,
            ));
            if is_allowed {
                ui.issue(player, order);
            }
        }

        for handle in self
            .selected
            .iter()
            .step_by(self.selected.len() / MARKS + 1)
        {
            if let Some(soldier) = world.get(handle) {
                ui.dot_at(soldier.transform.position + Vec3::Y, MARKED);
            }
        }
        for (_, order) in world.issued::<March>() {
            ui.bar_at(order.goal, 1.0, MARKED);
        }
        if let Some((goal, text, _)) = self.flag.filter(|(.., until)| world.tick() < *until) {
            ui.label_at(goal, Text::new(text).size(20.0).color(MARKED));
        }
    }
}

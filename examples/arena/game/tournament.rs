//! The rounds that each team has won, which outlast every level.

use super::TEAM_COLORS;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Record {
    pub rounds: u32,
    pub wins: [u32; 2],
}

/// Floats over the arena in the colour of the team that leads.
#[entity]
#[derive(Default)]
pub struct Trophy {
    pub transform: Transform,
    pub look: Look,
    pub record: Record,
}

#[entity]
impl Trophy {
    fn pre_physics(&mut self, tick: &Tick) {
        const PER_TICK: Angle = Angle::from_degrees(fx!(0.1));
        self.transform.rotation = Quat::from_rotation_y(PER_TICK * tick.number() as i32);
    }
}

#[construct]
#[derive(Default)]
pub struct Tournament {
    /// A travel keeps plain fields, and a save keeps views: so the record is in both.
    record: Record,
    trophy: View<Trophy>,
}

impl Persistent for Tournament {
    fn rebuild_views(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        self.show(ctx)
    }
}

#[construct]
impl Tournament {
    fn post_initialize(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        self.record = ctx.get(self.trophy).unwrap_or_default().record;
        self.show(ctx)
    }
}

impl Tournament {
    pub fn record(ctx: &Context) -> Record {
        let first = ctx.constructs::<Self>().next();
        first.map(|(_, own)| own.record).unwrap_or_default()
    }

    pub fn end_round(&mut self, ctx: &mut Context, winner: Option<usize>) -> tnx::Result<()> {
        self.record.rounds += 1;
        if let Some(team) = winner {
            self.record.wins[team] += 1;
        }
        self.show(ctx)
    }

    fn show(&self, ctx: &mut Context) -> tnx::Result<()> {
        let [red, blue] = self.record.wins;
        ctx.update(self.trophy, |trophy| {
            trophy.record = self.record;
            trophy.transform.position = Vec3::new(fx!(0), fx!(1.6), fx!(-10.4));
            trophy.look.scale = Vec3::splat(fx!(1.2));
            trophy.look.color = match red == blue {
                true => Color::hex(0xffd860),
                false => TEAM_COLORS[usize::from(blue > red)],
            };
        })
    }
}

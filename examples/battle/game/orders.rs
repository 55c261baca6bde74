//! What a player tells their soldiers.

use super::soldiers::{Follow, Plans, Soldier};
use super::standing::{Phase, Standing};
use tnx::prelude::*;
use tnx::{CostMap, Order, Selection, Team};

/// With more goals than this, the soldiers of the oldest go back to their side's plan.
const MAX_GOALS: usize = 36;

#[order]
pub struct March {
    pub goal: Vec3,
    pub soldiers: Selection<Soldier>,
}

pub fn team_of(ctx: &Context, player: u32) -> Option<Team> {
    Some(Team(ctx.soul(player)?.team()? as u8))
}

impl Order for March {
    fn check(&self, ctx: &Context, _: u32) -> bool {
        let is_open = |map: &CostMap| map.cost_at(self.goal) != CostMap::BLOCKED;
        Standing::of(ctx).phase == Phase::Battle && ctx.cost_map().is_some_and(is_open)
    }

    fn obey(self, ctx: &mut Context, player: u32) -> tnx::Result<()> {
        let Some(team) = team_of(ctx, player) else {
            return Ok(());
        };
        let plans = ctx.shared::<Plans>().advance;
        let ordered = Vec::from_iter(
            ctx.flow_fields()
                .filter(|(field, _)| !plans.contains(field)),
        );
        if ordered.len() == MAX_GOALS {
            ctx.drop_flow_field(ordered[0].0)?;
        }
        let field = ctx.flow_field(self.goal)?;
        (self.soldiers.iter()).try_for_each(|soldier| ctx.send(soldier, Follow { team, field }))
    }
}

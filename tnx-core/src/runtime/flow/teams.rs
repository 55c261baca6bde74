//! The mixin that keeps teams even.

use std::collections::BTreeMap;

use super::GameMode;
use crate::sim::construct::ConstructKey;
use crate::{Context, Result, Soul};

/// Puts each newcomer in the smallest team. Spectators have none, and those who are away keep
/// their place. Teams last through travel.
///
/// Nobody changes sides while they have a Body.
#[allow(unused_variables)]
pub trait WithTeamAssignment: GameMode {
    /// How many teams there are: at least 1.
    const TEAMS: u32 = 2;
    /// Whether teams are kept within one player of each other. Bots are moved first, then the
    /// highest numbers. A [`Request::Team`](crate::Request::Team) then waits until it leaves them
    /// even, or until someone asks for the opposite.
    const BALANCED: bool = true;

    /// A player has gone from one team to another.
    fn team_changed(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        Ok(())
    }
}

/// Gives each newcomer a team.
pub(crate) fn assign<M: WithTeamAssignment>(ctx: &mut Context, _: ConstructKey) {
    const {
        assert!(
            M::TEAMS > 0,
            "`WithTeamAssignment::TEAMS` must be at least 1"
        )
    };
    let souls = &mut ctx.sim.flow.roster.souls;
    for soul in souls.iter_mut() {
        soul.team
            .take_if(|team| soul.spectating || *team >= M::TEAMS);
    }
    for at in 0..souls.len() {
        if souls[at].team.is_none() && !souls[at].spectating {
            souls[at].team = Some(smallest(souls, M::TEAMS));
        }
    }
}

/// Makes every move that is wished for or needed, and allowed.
pub(super) fn even_out<M: WithTeamAssignment>(ctx: &mut Context, key: ConstructKey) {
    let souls = &mut ctx.sim.flow.roster.souls;
    let mut former = BTreeMap::new();
    for soul in souls.iter_mut() {
        (soul.wanted_team).take_if(|team| soul.team == Some(*team) || *team >= M::TEAMS);
    }
    // This ends, since each round uses up a wish or leaves the teams more even.
    while let Some(moves) =
        granted(souls, M::BALANCED).or_else(|| evening(souls, M::TEAMS).filter(|_| M::BALANCED))
    {
        for (at, team) in moves.into_iter().flatten() {
            former.entry(souls[at].player).or_insert(souls[at].team);
            (souls[at].team, souls[at].wanted_team) = (Some(team), None);
        }
    }
    for (player, team) in former {
        if ctx.soul(player).is_some_and(|soul| soul.team != team) {
            ctx.tell(key, |mode: &mut M, ctx| mode.team_changed(ctx, player));
        }
    }
}

/// One move or an exchange, each as a place in the roster and a team.
type Moves = [Option<(usize, u32)>; 2];

fn size(souls: &[Soul], team: u32) -> usize {
    souls.iter().filter(|soul| soul.team == Some(team)).count()
}

fn smallest(souls: &[Soul], teams: u32) -> u32 {
    (0..teams)
        .min_by_key(|team| size(souls, *team))
        .unwrap_or(0)
}

/// Those who may change sides, each with their place and their team.
fn movable(souls: &[Soul]) -> impl Iterator<Item = (usize, u32, &Soul)> {
    let bodiless = souls
        .iter()
        .enumerate()
        .filter(|(_, soul)| soul.body().is_none() && soul.is_playing());
    bodiless.filter_map(|(at, soul)| Some((at, soul.team?, soul)))
}

fn granted(souls: &[Soul], is_balanced: bool) -> Option<Moves> {
    movable(souls).find_map(|(at, from, soul)| {
        let to = soul.wanted_team?;
        if !is_balanced || size(souls, to) < size(souls, from) {
            return Some([Some((at, to)), None]);
        }
        let (partner, ..) = movable(souls)
            .filter(|(_, team, other)| {
                *team == to && (other.wanted_team == Some(from) || other.is_bot())
            })
            .min_by_key(|(.., other)| other.is_bot())?;
        Some([Some((at, to)), Some((partner, from))])
    })
}

fn evening(souls: &[Soul], teams: u32) -> Option<Moves> {
    let to = smallest(souls, teams);
    let least = size(souls, to);
    let (at, ..) = movable(souls)
        .filter(|(_, from, _)| size(souls, *from) > least + 1)
        .max_by_key(|(_, from, soul)| (size(souls, *from), soul.is_bot()))?;
    Some([Some((at, to)), None])
}

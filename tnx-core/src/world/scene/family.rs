//! Parents and children. Everything that `Context::attach` could refuse is refused here first.

use super::node::{Checked, WholeName};
use super::spawned::Roster;
use crate::base::text::quoted;
use crate::schema::{AccessPhase, Rule};
use crate::{Flags, Transform};

/// An entry whose entities are attached, and their parent's place among the scene's entities.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub entry: usize,
    pub parent: usize,
}

/// The attachments of the entries that have a `parent`, parents first.
pub(super) fn read(roster: &Roster, parents: &[Option<WholeName<'_>>]) -> Checked<Vec<Attachment>> {
    let found = parents.iter().enumerate().map(|(entry, parent)| {
        let parent = parent.as_ref().map(|it| find_parent(roster, entry, it));
        parent.transpose()
    });
    let found = found.collect::<Checked<Vec<_>>>()?;
    let above = |entry: &usize| Some(roster.entry_of(found[*entry]?));

    let limit = usize::from(Flags::MAX_DEPTH);
    let mut by_depth = Vec::new();
    for (entry, (node, parent)) in parents.iter().zip(&found).enumerate() {
        let (Some((node, _)), Some(parent)) = (node, *parent) else {
            continue;
        };
        let ancestors = || std::iter::successors(above(&entry), above).take(limit + 1);
        let depth = ancestors().count();
        if depth > limit {
            let last = ancestors().last();
            return Err(
                node.fault(match ancestors().filter(|at| Some(*at) == last).count() {
                    1 => format!(
                        "this has more than {limit} parents above it: attach it nearer to the root"
                    ),
                    _ => "its parents go round in a cycle: remove one `parent`".to_owned(),
                }),
            );
        }
        by_depth.push((depth, Attachment { entry, parent }));
    }
    by_depth.sort_by_key(|(depth, _)| *depth);
    Ok(by_depth.into_iter().map(|(_, link)| link).collect())
}

fn find_parent(roster: &Roster, entry: usize, (node, name): &WholeName<'_>) -> Checked<usize> {
    let (parent, above) = roster.one(name, None).map_err(|cause| node.fault(cause))?;
    let child = roster.info(entry);
    let reason = match (
        child.column_of::<Transform>(),
        above.column_of::<Transform>(),
    ) {
        (None, _) | (_, None) => "both need a `Transform`",
        (Some(column), _) if child.rule(column, AccessPhase::Between) != Rule::Open => {
            "the child is Static, so it cannot move"
        }
        _ if child.tier.is_simulated() && !above.tier.is_simulated() => {
            "simulation state cannot follow a local entity, as peers would differ"
        }
        _ => return Ok(parent),
    };
    Err(node.fault(format!(
        "a `{}` cannot be attached to {}, a `{}`: {reason}",
        child.name,
        quoted(name),
        above.name
    )))
}

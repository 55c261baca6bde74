//! Which columns of each table some hook may read of another entity.

use crate::schema::{ColumnSet, EntityInfo, MAX_WORDS, Registry};
use crate::{Hitbox, Team, Transform};

/// What one call reads of other entities, as a macro submits it.
pub struct Sight {
    /// The key of the entity type whose method makes the call, or 0.
    pub owner: u32,
    /// The key of the type that the call names. With 0, a path counts for every type that has it.
    pub target: u32,
    /// Whether it searches by position, or else reads by handle.
    pub searches: bool,
    /// The paths of the fields that it reads. An empty one is all of them.
    pub paths: &'static [&'static [&'static str]],
}

inventory::collect!(Sight);

/// What the view of one table holds.
#[derive(Clone, Default)]
pub(crate) struct SeenColumns {
    pub all: Vec<usize>,
    /// The column of x, in a table that can be searched.
    pub position: Option<usize>,
    pub team: Option<usize>,
}

impl SeenColumns {
    /// `None` if no hook can see the type.
    pub(super) fn of(info: &EntityInfo, registry: &Registry) -> Option<Self> {
        let is_indexed = info.has::<Transform>() && info.has::<Hitbox>();
        let may_see = |sight: &&Sight| {
            let is_in_reach = if sight.searches {
                is_indexed
            } else {
                info.tier.is_simulated()
            };
            is_in_reach && [0, info.key].contains(&sight.target)
        };
        let sights: Vec<&Sight> = inventory::iter::<Sight>().filter(may_see).collect();
        let is_searched = sights.iter().any(|sight| sight.searches);
        // A correction finds a searcher by where it stood.
        let is_own = |sight: &Sight| sight.owner == info.key || (sight.owner == 0 && is_indexed);
        let searches = info.tier.is_simulated()
            && inventory::iter::<Sight>().any(|sight| sight.searches && is_own(sight));
        let is_placed = is_searched || searches;
        let position = info.column_of::<Transform>().filter(|_| is_placed);
        let team = info.column_of::<Team>().filter(|_| is_searched);
        let has_field =
            |info: &EntityInfo, name: &str| info.parts.iter().any(|part| part.field == name);
        // A field that only other types have is a read of one of those.
        let is_for_others = |sight: &Sight, name: &str| {
            sight.target == 0
                && !has_field(info, name)
                && registry.entities.iter().any(|other| has_field(other, name))
        };
        let paths = sights.iter().flat_map(|sight| {
            let paths = sight.paths.iter();
            paths.filter(|path| !path.first().is_some_and(|name| is_for_others(sight, name)))
        });
        let named = ColumnSet::under(info.shape, &Vec::from_iter(paths.copied()), MAX_WORDS);
        let is_seen = |column: &usize| {
            position.is_some_and(|x| (x..x + 3).contains(column))
                || team == Some(*column)
                || (named.contains(*column) && !info.is_local(*column))
        };
        (searches || !sights.is_empty()).then(|| Self {
            all: (0..info.words).filter(is_seen).collect(),
            position,
            team,
        })
    }
}

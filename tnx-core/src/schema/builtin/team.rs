//! Which side an entity is on.

use tnx_macros::component;

/// An entity's side, for [`Tick::enemies`](crate::Tick::enemies) and
/// [`Tick::nearest_enemy`](crate::Tick::nearest_enemy), which never look at the searcher's own.
#[component(tier = Temporal, name = "tnx::Team", __lowers)]
#[derive(Default, Eq, PartialOrd, Ord, Hash)]
pub struct Team(pub u8);

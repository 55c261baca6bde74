//! Finds out which of the flow's traits each construct type implements. `#[construct]` asks a
//! [`RoleProbe`], whose inherent constants exist only where a trait does, and then win.

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::game_mode::{ModeRole, Routine};
use super::spawning::SpawnRole;
use super::{
    GameMode, Persistent, WithLobby, WithRespawn, WithSpawnManagement, WithTeamAssignment, lobby,
    respawn, teams,
};
use crate::Construct;
use crate::runtime::construct::id_of;
use crate::schema::{TypeSlot, submitted};

/// What the flow can do with the constructs of one type.
pub struct Roles {
    slot: fn() -> &'static TypeSlot,
    pub(crate) key: u32,
    pub(crate) destroy: Routine,
    pub(crate) mode: Option<ModeRole>,
    pub(crate) spawning: Option<SpawnRole>,
    pub(crate) lobby: Option<(Routine, bool)>,
    pub(super) respawn: Option<Routine>,
    pub(super) teams: Option<(Routine, Routine)>,
    pub(crate) rebuild: Option<Routine>,
}

inventory::collect!(Roles);

impl Roles {
    /// The roles of `C`, from its probe's constants.
    pub const fn of<C: Construct>(
        mode: Option<ModeRole>,
        spawning: Option<SpawnRole>,
        lobby: Option<(Routine, bool)>,
        respawn: Option<Routine>,
        teams: Option<(Routine, Routine)>,
        rebuild: Option<Routine>,
    ) -> Self {
        Self {
            slot: C::slot,
            key: C::KEY,
            destroy: |ctx, key| {
                // Another's `pre_destroy` may have destroyed it already.
                let _ = ctx.destroy(id_of::<C>(key));
            },
            mode,
            spawning,
            lobby,
            respawn,
            teams,
            rebuild,
        }
    }

    /// By the place of their type in the registry, which must exist.
    pub(crate) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static Roles>> = OnceLock::new();
        ALL.get_or_init(|| submitted(|roles: &&Self| (roles.slot)().index()))
    }
}

/// Asks about `C`.
pub struct RoleProbe<C>(PhantomData<C>);

/// The answers for the traits that a type lacks.
#[allow(missing_docs)]
pub trait NoRoles {
    const MODE: Option<ModeRole> = None;
    const SPAWNING: Option<SpawnRole> = None;
    const LOBBY: Option<(Routine, bool)> = None;
    const RESPAWN: Option<Routine> = None;
    const TEAMS: Option<(Routine, Routine)> = None;
    const REBUILD: Option<Routine> = None;
}

impl<C> NoRoles for RoleProbe<C> {}

macro_rules! probes {
    ($($role:ident: $name:ident: $ty:ty = $value:expr;)*) => {$(
        #[allow(missing_docs)]
        impl<C: $role> RoleProbe<C> {
            pub const $name: Option<$ty> = Some($value);
        }
    )*};
}

probes! {
    GameMode: MODE: ModeRole = ModeRole::of::<C>();
    WithSpawnManagement: SPAWNING: SpawnRole = SpawnRole::of::<C>();
    WithLobby: LOBBY: (Routine, bool) = (lobby::run::<C>, C::WARM_UP);
    WithRespawn: RESPAWN: Routine = respawn::run::<C>;
    WithTeamAssignment: TEAMS: (Routine, Routine) = (teams::assign::<C>, teams::even_out::<C>);
    Persistent: REBUILD: Routine = |ctx, key| ctx.tell(key, C::rebuild_views);
}

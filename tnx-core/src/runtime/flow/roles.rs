//! Finds out which of the flow's traits each construct type implements. `#[construct]` asks a
//! [`RoleProbe`], whose inherent constants exist only where a trait does, and then win.

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::game_mode::Routine;
use super::spawning::SpawnRole;
use super::stage::ModeRole;
use super::{
    GameMode, WithLobby, WithRespawn, WithSpawnManagement, WithTeamAssignment, lobby, respawn,
    teams,
};
use crate::lanes::Lane;
use crate::schema::TypeSlot;
use crate::sim::construct::ConstructKey;
use crate::world::levels::Persistent;
use crate::{Construct, ConstructId, Context, Result};

/// What the flow can do with the constructs of one type.
pub struct Roles {
    slot: fn() -> &'static TypeSlot,
    pub(crate) key: u32,
    pub(crate) destroy: Routine,
    pub(crate) mode: Option<ModeRole>,
    pub(crate) spawning: Option<SpawnRole>,
    pub(crate) lobby: Option<(Routine, bool)>,
    pub(crate) respawn: Option<Routine>,
    pub(crate) teams: Option<(Routine, Routine)>,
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
        ALL.get_or_init(|| {
            let mut all: Vec<_> = inventory::iter::<Self>().collect();
            all.sort_by_key(|roles| (roles.slot)().index());
            all
        })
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

pub(crate) fn id_of<C: Construct>((_, slot, generation): ConstructKey) -> ConstructId<C> {
    ConstructId::from_words(0, &mut |at| [slot as u32, generation][at])
}

impl Context {
    /// Runs one of the game's hooks, unless its construct is gone. An error becomes a fault.
    pub(crate) fn ask<C: Construct, R>(
        &mut self,
        key: ConstructKey,
        hook: impl FnOnce(&mut C, &mut Self) -> Result<R>,
    ) -> Option<R> {
        let answer = self.call(id_of::<C>(key), hook).ok()?;
        self.or_fault(answer)
    }

    /// As [`Self::ask`], for a hook with no answer.
    pub(crate) fn tell<C: Construct>(
        &mut self,
        key: ConstructKey,
        hook: impl FnOnce(&mut C, &mut Self) -> Result<()>,
    ) {
        self.ask(key, hook);
    }

    pub(crate) fn or_fault<R>(&mut self, result: Result<R>) -> Option<R> {
        (result.map_err(|error| self.faults.report(self.tick, error))).ok()
    }
}

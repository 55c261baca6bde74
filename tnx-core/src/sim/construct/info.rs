//! What the engine knows of a construct type, short of how to run its hooks.

use std::sync::OnceLock;

use super::Erased;
use crate::schema::{FieldPath, Shape, Spelling, TypeVisitor, ViewSlot, submitted};

/// One of a construct's hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the method of that name")]
pub enum ConstructHook {
    PostInitialize,
    PrePhysics,
    PhysicsStep,
    PostPhysics,
    ScalarUpdate,
    AuthorityUpdate,
    PreDestroy,
}

/// Which hooks a type has, a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    written: u8,
    /// The hooks that may reach a construct through their `Context`, or ask who is running.
    reaching: u8,
}

impl Hooks {
    /// No hook.
    pub const NONE: Self = Self {
        written: 0,
        reaching: 0,
    };

    /// Only `hook`.
    pub const fn of(hook: ConstructHook, reaching: bool) -> Self {
        Self {
            written: 1 << hook as u8,
            reaching: (reaching as u8) << hook as u8,
        }
    }

    /// These and `other`.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            written: self.written | other.written,
            reaching: self.reaching | other.reaching,
        }
    }

    pub(crate) const fn has(self, hook: ConstructHook) -> bool {
        self.written >> hook as u8 & 1 != 0
    }

    pub(crate) const fn reaches(self, hook: ConstructHook) -> bool {
        self.reaching >> hook as u8 & 1 != 0
    }
}

/// All that the runtime knows of a construct type.
#[derive(Debug)]
pub struct ConstructInfo {
    pub(crate) name: &'static str,
    pub(crate) key: u32,
    pub(crate) was: &'static [&'static str],
    pub(crate) is_networked: bool,
    pub(crate) has_locals: bool,
    pub(crate) hooks: Hooks,
    pub(crate) new_values: fn() -> Erased,
    pub(crate) visit_types: fn(Option<&FieldPath<'_>>, TypeVisitor<'_>),
}

inventory::collect!(ConstructInfo);

impl ConstructInfo {
    /// The shape of each field that is simulation state, if a component could hold its type.
    pub(crate) fn shapes(&self) -> Vec<Option<&'static Shape>> {
        let mut shapes = Vec::new();
        (self.visit_types)(None, &mut |_, spell| {
            let mut spelling = Spelling::default();
            spell(&mut spelling);
            shapes.push(spelling.whole);
        });
        shapes
    }

    /// The path and the type of each field that is simulation state.
    pub(crate) fn outline(&self) -> Vec<(String, String)> {
        let mut fields = Vec::new();
        (self.visit_types)(None, &mut |path, spell| {
            fields.push((path.to_string(), Spelling::of(spell)));
        });
        fields
    }

    /// Every construct type, by name. Its place here is a construct's `kind`.
    pub(crate) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static ConstructInfo>> = OnceLock::new();
        ALL.get_or_init(|| submitted(|info: &&Self| info.name))
    }

    /// Visits the views that the type has, all unbound.
    pub(crate) fn visit_views(&self, visit: &mut dyn FnMut(&mut ViewSlot<'_>)) {
        let mut sample = (self.new_values)();
        sample.any_mut().insert_blank(0);
        sample.any_mut().visit_views(0, visit);
    }
}

//! The states, levels and overlays of a game. A name from outside can only pick among these.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loading::Source;
use super::{FlowState, Progress, Requirements};
use crate::runtime::flow::OverlayInfo;
use crate::schema::TypeSlot;
use crate::sim::construct::ConstructKey;
use crate::sim::flow::plain_text;
use crate::{Context, Error, Overlay, Result, Scene};

/// The longest name of a level, in characters.
const MAX_NAME: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct StateInfo {
    pub name: &'static str,
    pub requires: Requirements,
    slot: fn() -> &'static TypeSlot,
    pub create: fn(&mut Context) -> Result<()>,
    pub level_loaded: fn(&mut Context, ConstructKey, &Scene),
    pub travel_failed: fn(&mut Context, ConstructKey, &str),
}

impl StateInfo {
    /// The place of its construct type in the registry.
    pub fn kind(&self) -> usize {
        (self.slot)().index()
    }
}

/// A game's states, levels and overlays. The game starts in the first state.
#[derive(Clone, Default)]
#[must_use]
pub struct Flow {
    pub(crate) states: Vec<StateInfo>,
    levels: Vec<(String, Source)>,
    pub(crate) overlays: Vec<OverlayInfo>,
}

impl Flow {
    /// A flow with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a state.
    pub fn state<S: FlowState>(mut self) -> Self {
        self.states.push(StateInfo {
            name: S::NAME,
            requires: S::REQUIRES,
            slot: S::slot,
            create: |ctx| ctx.create(S::blank()).map(drop),
            level_loaded: |ctx, key, level| {
                ctx.tell(key, |state: &mut S, ctx| state.level_loaded(ctx, level));
            },
            travel_failed: |ctx, key, error| {
                ctx.tell(key, |state: &mut S, ctx| state.travel_failed(ctx, error));
            },
        });
        self
    }

    /// Adds an overlay that opens by itself, when its [`opens`](Overlay::opens) says so.
    pub fn overlay<O: Overlay>(mut self) -> Self {
        self.overlays.push(OverlayInfo::of::<O>());
        self
    }

    /// Adds a level: a scene file, which is read at each travel to it.
    pub fn level(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.levels.push((name.into(), Source::File(path.into())));
        self
    }

    /// Adds a level from a scene's text, as from `include_str!`.
    pub fn level_text(self, name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        self.level_with(name, move |_| Ok(text.clone()))
    }

    /// Adds a level whose text `make` unpacks or generates, on the loading thread. Every peer must
    /// get the same text, each time.
    pub fn level_with(
        mut self,
        name: impl Into<String>,
        make: impl Fn(&Progress) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.levels
            .push((name.into(), Source::Made(Arc::new(make))));
        self
    }

    /// The files of its levels.
    #[doc(hidden)]
    pub fn level_files(&self) -> impl Iterator<Item = &Path> {
        self.levels.iter().filter_map(|(_, source)| match source {
            Source::File(path) => Some(path.as_path()),
            Source::Made(_) => None,
        })
    }

    pub(crate) fn state_named(&self, name: &str) -> Result<&StateInfo> {
        let found = self.states.iter().find(|state| state.name == name);
        found.ok_or_else(|| unknown("state", name, self.states.iter().map(|state| state.name)))
    }

    pub(crate) fn level_named(&self, name: &str) -> Result<&Source> {
        let found = self.levels.iter().find(|(own, _)| own == name);
        let known = self.levels.iter().map(|(own, _)| own.as_str());
        Ok(&found.ok_or_else(|| unknown("level", name, known))?.1)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::Invalid(problem));
        for (at, (name, _)) in self.levels.iter().enumerate() {
            let shown = plain_text(name, MAX_NAME);
            if shown != *name || name.is_empty() {
                return refuse(format!(
                    "the level `{shown}` needs another name: one line of 1 to {MAX_NAME} characters"
                ));
            }
            if self.levels[..at].iter().any(|(other, _)| other == name) {
                return refuse(format!("the flow has two levels named `{name}`"));
            }
        }
        let mut defaults = self.states.iter().filter_map(|state| state.requires.level);
        defaults.try_for_each(|level| self.level_named(level).map(drop))
    }
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.map(|name| format!("`{name}`")).collect();
    let known = if known.is_empty() {
        "none".to_owned()
    } else {
        known.join(", ")
    };
    Error::Invalid(format!(
        "there is no {kind} `{}`: the game's `Flow` has {known}",
        plain_text(name, MAX_NAME)
    ))
}

impl fmt::Debug for Flow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: Vec<_> = self.states.iter().map(|state| state.name).collect();
        let levels: Vec<_> = self.levels.iter().map(|(name, _)| name).collect();
        let mut flow = formatter.debug_struct("Flow");
        flow.field("states", &states).field("levels", &levels);
        flow.finish_non_exhaustive()
    }
}

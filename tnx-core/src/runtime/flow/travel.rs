//! How gameplay asks for a travel, and what that means from where the game is.

use crate::runtime::parts::StateInfo;
use crate::sim::flow::{Step, Transition};
use crate::{Context, Error, Result};

/// A journey that replaces the whole stack with one state. By default the world ends,
/// [`Persistent`](crate::Persistent) constructs go on, and so does the session.
#[derive(Clone, Debug)]
#[must_use = "a Travel does nothing until it is given to `Context::travel`"]
pub struct Travel(pub(crate) Transition);

impl Travel {
    /// Loads this level instead of the state's own.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.0.level = Some(name.into());
        self
    }

    /// The first lever: entities, Bodies and physics go on. A level that the world lacks is added.
    pub fn keep_world(mut self) -> Self {
        self.0.keeps_world = true;
        self
    }

    /// The second lever: every construct is destroyed, even a `Persistent` one or in a kept world.
    pub fn end_constructs(mut self) -> Self {
        self.0.ends_constructs = true;
        self
    }

    /// The third lever: every Soul ends, and online every connection. People on this machine join
    /// the new session afresh.
    pub fn new_session(mut self) -> Self {
        self.0.ends_session = true;
        self
    }
}

/// What a transition means from where the game is.
pub(crate) struct Route {
    /// How many states stay, from the bottom.
    pub staying: usize,
    pub entering: Option<StateInfo>,
    pub has_world: bool,
    pub has_session: bool,
    pub ends_world: bool,
    /// The level to load.
    pub level: Option<String>,
}

impl Context {
    /// Asks for a travel. It takes effect between two later ticks, once its level has loaded and
    /// this tick is confirmed. While one is pending, further ones are ignored.
    ///
    /// # Errors
    ///
    /// If the game's `Flow` lacks the state or the level, or in Scalar Update.
    pub fn travel(&mut self, travel: Travel) -> Result<()> {
        self.ask_for(travel.0)
    }

    /// As [`travel`](Self::travel), but only leaves the top state.
    ///
    /// # Errors
    ///
    /// Also if that is the only one.
    pub fn pop_state(&mut self) -> Result<()> {
        self.ask_for(Transition::new(Step::Pop))
    }

    pub(crate) fn ask_for(&mut self, mut transition: Transition) -> Result<()> {
        self.route(&transition)?;
        transition.asked = self.clock.tick;
        let flow = self.change_flow("travel")?;
        if flow.pending.is_none() {
            (flow.pending, flow.error) = (Some(transition), None);
            self.local.flow.progress = None;
        }
        Ok(())
    }

    pub(crate) fn route(&self, transition: &Transition) -> Result<Route> {
        let declared = &self.local.flow;
        let stack = &self.sim.flow.stack;
        let refuse = |problem: String| Err(Error::NotAllowed(problem));
        let (staying, entering) = match &transition.step {
            Step::Replace(name) => (0, Some(*declared.state_named(name)?)),
            Step::Push(name) if stack.contains(name) => {
                return refuse(format!("`{name}` is on the stack already"));
            }
            Step::Push(name) => (stack.len(), Some(*declared.state_named(name)?)),
            Step::Pop if stack.len() < 2 => {
                return refuse("the only state cannot be popped: travel to another".to_owned());
            }
            Step::Pop => (stack.len() - 1, None),
        };
        let states = || self.stack().take(staying).chain(&entering);
        let has_world = states().any(|state| state.requires.world);
        let has_session = states().any(|state| state.requires.session);
        let ends_world = !transition.keeps_world || has_world != self.requires(|needs| needs.world);
        let own_level = entering.and_then(|state| state.requires.level);
        let level = transition.level.as_deref().or(own_level);
        if let Some(level) = level {
            declared.level_named(level)?;
            if !has_world {
                return refuse(format!(
                    "the level `{level}` needs a state that requires a world"
                ));
            }
        }
        let is_there = |name: &str| self.sim.flow.levels.iter().any(|level| level.name == name);
        Ok(Route {
            staying,
            entering,
            has_world,
            has_session,
            ends_world,
            level: (level.filter(|name| ends_world || !is_there(name))).map(str::to_owned),
        })
    }
}

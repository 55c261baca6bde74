//! Scenes: TOML that people type. A scene is read into a plan, and only a plan that has passed
//! every check touches the world.

mod blend;
mod construct;
mod draft;
mod family;
mod grid;
mod names;
mod node;
mod number;
mod plan;
mod prefab;
mod spawn;
mod spawned;
mod text;
mod value;

use std::path::Path;

use toml::de::{DeTable, DeValue};

pub(crate) use self::construct::ViewField;
use self::node::{Fault, Node};
use self::plan::Plan;
pub use self::spawned::Scene;
use crate::{Error, Result, World};

impl World {
    /// Adds the contents of a scene file to the world.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or does not fit. The world is then untouched.
    pub fn load_scene(&mut self, path: impl AsRef<Path>) -> Result<Scene> {
        let name = path.as_ref().display().to_string();
        let text = text::read(path.as_ref()).map_err(|cause| refusal(&name, None, cause))?;
        self.load_scene_str(&name, &text)
    }

    /// As [`load_scene`](Self::load_scene), from text. Errors call it `name`.
    ///
    /// ```
    /// use tnx_core::{Transform, World, entity, fx};
    /// # extern crate tnx_core as tnx;
    ///
    /// #[entity]
    /// struct Marker {
    ///     transform: Transform,
    /// }
    ///
    /// # fn main() -> tnx_core::Result<()> {
    /// let text = r#"
    ///     [[entity]]
    ///     name = "start"
    ///     type = "Marker"
    ///     transform.position.y = 1.5
    /// "#;
    /// let mut world = World::builder().build()?;
    /// let start = world.load_scene_str("level", text)?.entity::<Marker>("start")?;
    /// assert_eq!(world.get(start).unwrap().transform.position.y, fx!(1.5));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// If the scene has a mistake or does not fit. The world is then untouched.
    pub fn load_scene_str(&mut self, name: &str, text: &str) -> Result<Scene> {
        text::check_size(text.len()).map_err(|cause| refusal(name, None, cause))?;
        let text = text::tidy(text);
        let locate =
            |fault: Fault| refusal(name, Some(text::line_at(&text, fault.at)), fault.cause);
        let document =
            DeTable::parse(&text).map_err(|error| locate(text::syntax(&text, &error)))?;
        let document = DeValue::Table(document.into_inner());
        let plan = Plan::read(Node::root(&document), &self.context).map_err(locate)?;
        if plan.entries.is_empty() && plan.constructs.is_empty() && plan.shared.is_empty() {
            tracing::warn!("{name}: the scene is empty");
        }
        self.context.keep_opaque_call();
        plan.spawn(name, &mut self.context)
    }
}

fn refusal(file: &str, line: Option<usize>, cause: String) -> Error {
    let file = file.to_owned();
    Error::Scene { file, line, cause }
}

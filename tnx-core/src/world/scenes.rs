//! Loading a scene into a world.

use std::path::Path;

use super::scene::{Origin, Prepared};
use crate::{Result, Scene, World};

impl World {
    /// Adds the contents of a scene file to the world.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or does not fit. The world is then untouched.
    pub fn load_scene(&mut self, path: impl AsRef<Path>) -> Result<Scene> {
        let name = path.as_ref().display().to_string();
        let text = Prepared::text_of(path.as_ref())?;
        self.load_from(&name, &text, Origin::File(name.clone()))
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
        self.load_from(
            name,
            &Prepared::text_for(text),
            Origin::Text(name.to_owned()),
        )
    }

    fn load_from(&mut self, name: &str, text: &str, origin: Origin) -> Result<Scene> {
        let origin = self.manager.if_kept(origin);
        let scene = Prepared::read(name, text, self, || ())?;
        scene.spawn(&mut self.context, origin, &mut self.manager.scenes)
    }
}

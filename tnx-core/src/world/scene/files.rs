//! The files that a scene places, and those that they place. Each is read once.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::node::{Checked, Fault, Node, refusal};
use super::{names, sources, text};
use crate::base::text::{line_at, quoted, tidy};
use crate::{Error, Result};

const MAX_FILES: usize = 1024;

pub(super) struct File {
    pub path: PathBuf,
    pub text: String,
    /// Where it starts, if all texts are counted one after the other.
    base: usize,
}

/// The scene's own comes first.
pub(super) struct Files(pub Vec<File>);

/// The root of each of the [`Files`], by its path.
pub(super) type Roots<'a> = Vec<(&'a Path, Node<'a>)>;

/// The file that `node` names in a scene at `scene`.
pub(super) fn named(scene: &Path, node: Node<'_>) -> Checked<PathBuf> {
    let name = node.text("a file's name in quotes")?;
    // An error quotes a line, so a scene from a stranger must not name just any file.
    let is_toml = name.to_lowercase().ends_with(".toml");
    if !is_toml || name.starts_with(['/', '\\']) || name.contains(':') {
        return Err(node.expected("a path from this scene's folder to a `.toml` file"));
    }
    let path = scene.with_file_name(name.replace('\\', "/"));
    Ok(sources::normal(&path))
}

fn parse(text: &str, base: usize) -> Checked<DeValue<'_>> {
    let table = DeTable::parse(text).map_err(|error| text::syntax(text, base, &error))?;
    Ok(DeValue::Table(table.into_inner()))
}

impl Files {
    /// Reads all that the scene `name` places, and gives it to `plan`.
    pub fn read<T>(
        name: &str,
        text: &str,
        plan: impl FnOnce(&Roots<'_>) -> Checked<T>,
    ) -> Result<(Self, T)> {
        text::check_size(text.len()).map_err(|cause| refusal(name, None, cause))?;
        let text = tidy(text);
        let mut files = Self(vec![File {
            path: name.into(),
            text: text.to_string(),
            base: 0,
        }]);
        let planned = parse(&text, 0).and_then(|own| {
            files.gather(&own)?;
            let others = files.0[1..].iter().map(|file| parse(&file.text, file.base));
            let others = others.collect::<Checked<Vec<_>>>()?;
            let roots = files.0.iter().zip([&own].into_iter().chain(&others));
            let roots = roots.map(|(file, root)| (&*file.path, Node::root(root, file.base)));
            plan(&roots.collect())
        });
        match planned {
            Ok(planned) => Ok((files, planned)),
            Err(fault) => Err(files.locate(fault)),
        }
    }

    fn gather(&mut self, own: &DeValue<'_>) -> Checked<()> {
        self.add_placed(0, own)?;
        let mut next = 1;
        while let Some(file) = self.0.get(next) {
            // A parsed file borrows its text, which could then gain no neighbour.
            let text = file.text.clone();
            self.add_placed(next, &parse(&text, file.base)?)?;
            next += 1;
        }
        Ok(())
    }

    /// Mistakes in a table's form are left for the plan to find.
    fn add_placed(&mut self, file: usize, root: &DeValue<'_>) -> Checked<()> {
        let lists = Node::root(root, self.0[file].base).entries()?.into_iter();
        let lists = lists.filter(|list| names::same(list.key, "scene"));
        for table in lists.filter_map(Node::items).flatten() {
            let ([Some(node)], _) = table.split(["file"])? else {
                continue;
            };
            let path = named(&self.0[file].path, node)?;
            if self.0.iter().any(|known| known.path == path) {
                continue;
            }
            if self.0.len() == MAX_FILES {
                return Err(node.fault(format!("a scene is made of at most {MAX_FILES} files")));
            }
            let refuse =
                |cause| node.fault(format!("{}: {cause}", quoted(&path.to_string_lossy())));
            let text = tidy(&sources::read(&path).map_err(refuse)?).into_owned();
            let base = (self.0.last()).map_or(0, |last| last.base + last.text.len() + 1);
            text::check_size(base + text.len()).map_err(refuse)?;
            self.0.push(File { path, text, base });
        }
        Ok(())
    }

    fn locate(&self, fault: Fault) -> Error {
        let file = &self.0[self.0.partition_point(|file| file.base <= fault.at) - 1];
        let line = line_at(&file.text, fault.at - file.base);
        refusal(&file.path.display().to_string(), Some(line), fault.cause)
    }
}

//! The top keys of a scene.

use super::names;
use super::node::{Checked, Node};

/// The most prefabs in one file.
const MAX_PREFABS: usize = 1 << 16;

/// The tables under each of a scene's top keys, however those were spelt.
#[derive(Default)]
pub(super) struct Sections<'a> {
    pub seed: Option<Node<'a>>,
    pub prefabs: Vec<Node<'a>>,
    pub entities: Vec<Node<'a>>,
    pub constructs: Vec<Node<'a>>,
    pub scenes: Vec<Node<'a>>,
    pub shared: Vec<Node<'a>>,
}

impl<'a> Sections<'a> {
    pub fn read(root: Node<'a>) -> Checked<Self> {
        const KEYS: [&str; 6] = ["seed", "prefab", "entity", "construct", "scene", "shared"];
        let mut sections = Self::default();
        for node in root.entries()? {
            let named = |form| node.entries().map_err(|_| node.expected(form));
            let listed = |form| node.items().ok_or_else(|| node.expected(form));
            match node.key.to_lowercase().as_str() {
                "seed" if sections.seed.is_some() => return Err(node.twice()),
                "seed" => sections.seed = Some(node),
                "prefab" => sections.prefabs.extend(named("`[prefab.name]`")?),
                "entity" => (sections.entities).extend(listed("double brackets, as `[[entity]]`")?),
                "construct" => {
                    (sections.constructs).extend(listed("double brackets, as `[[construct]]`")?)
                }
                "scene" => (sections.scenes).extend(listed("double brackets, as `[[scene]]`")?),
                "shared" => sections.shared.extend(named("`[shared.Type]`")?),
                _ => return Err(node.fault(names::unknown("a scene has no key", node.key, KEYS))),
            }
        }
        sections.entities.sort_by_key(|node| node.at);
        sections.constructs.sort_by_key(|node| node.at);
        sections.scenes.sort_by_key(|node| node.at);
        match sections.prefabs.get(MAX_PREFABS) {
            Some(extra) => Err(extra.fault(format!("a scene has at most {MAX_PREFABS} prefabs"))),
            None => Ok(sections),
        }
    }
}

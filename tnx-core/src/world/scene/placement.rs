//! A `[[scene]]`: another scene's file, where it stands in this one, and what is different there.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::draft::Draft;
use super::files;
use super::node::{Checked, Node};
use super::value::{Filler, ValuePlace};
use crate::lanes::Lane;
use crate::schema::builtin::compose;
use crate::{Field, Transform};

/// The longest chain of scenes that place each other.
const MAX_DEPTH: usize = 16;

/// What holds for all of one placed scene, or of the outermost.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// What stands before each of its names.
    pub prefix: Rc<str>,
    pub frame: Option<Transform>,
    /// The files from the outermost to its own.
    pub chain: Vec<usize>,
    /// How much of `prefix` is the name that the outermost scene gives.
    pub outer_prefix: usize,
}

pub(super) struct Placement<'a> {
    pub node: Node<'a>,
    pub path: PathBuf,
    pub name: Option<Node<'a>>,
    pub transform: Option<Transform>,
    /// Each under the name of the entity that it changes.
    pub overrides: Vec<Node<'a>>,
}

impl<'a> Placement<'a> {
    pub fn read(node: Node<'a>, scene: &Path) -> Checked<Self> {
        let [file, name, transform, overrides] =
            node.settings(["file", "name", "transform", "override"])?;
        let file = file.ok_or_else(|| node.fault("this needs the `file` of the scene to place"))?;
        Ok(Self {
            node,
            path: files::named(scene, file)?,
            name,
            transform: transform.map(read_transform).transpose()?,
            overrides: overrides.map_or(Ok(Vec::new()), Node::entries)?,
        })
    }

    /// The scope of its contents, which are `file`.
    pub fn inside(&self, outer: &Scope, file: usize) -> Checked<Scope> {
        if outer.chain.contains(&file) {
            return Err(self.node.fault("a scene cannot be placed in itself"));
        }
        if outer.chain.len() > MAX_DEPTH {
            let cause = format!("scenes are placed in each other at most {MAX_DEPTH} deep");
            return Err(self.node.fault(cause));
        }
        let mut inner = outer.clone();
        if let Some(name) = self.name {
            inner.prefix = format!("{}{}.", outer.prefix, name.text("a name in quotes")?).into();
        }
        if outer.chain.len() == 1 {
            inner.outer_prefix = inner.prefix.len();
        }
        inner.chain.push(file);
        inner.frame = match (outer.frame, self.transform) {
            (Some(frame), Some(own)) => {
                let ends = [own.position.x, own.position.y, own.position.z];
                check_reach(self.node, frame, ends.map(|end| end.to_bits().into()))?;
                Some(compose(frame, own))
            }
            (frame, own) => frame.or(own),
        };
        Ok(inner)
    }
}

fn read_transform(node: Node<'_>) -> Checked<Transform> {
    let mut draft = Draft::new(Transform::SHAPE);
    let place = ValuePlace::whole(Transform::SHAPE);
    Filler::new(&mut draft, &mut Vec::new(), &|_| true).fill(place, node)?;
    match draft.late.is_empty() {
        true => Ok(Transform::from_words(0, &mut |at| draft.words[at])),
        false => Err(node.fault("a placed scene's `transform` cannot vary")),
    }
}

/// Fails unless a point as far out as `ends` is in range in `frame`, whichever way that is turned.
pub(super) fn check_reach(node: Node<'_>, frame: Transform, ends: [i128; 3]) -> Checked<()> {
    let distance = ends.map(|end| end * end).iter().sum::<i128>().isqrt();
    let origin = [frame.position.x, frame.position.y, frame.position.z];
    // A turn rounds by a few steps.
    let fits = |axis: &crate::Fixed32| {
        i128::from(axis.to_bits()).abs() + distance + 8 <= i128::from(i32::MAX)
    };
    match origin.iter().all(fits) {
        true => Ok(()),
        false => Err(node.fault(format!(
            "where its scene is placed, this could be more than {} m from the origin",
            crate::Fixed32::MAX
        ))),
    }
}

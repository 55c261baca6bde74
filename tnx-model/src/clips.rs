//! A model's animations as the simulation knows them.

use std::collections::BTreeMap;

use tnx_core::{Clip, Error, Fixed32, Result};

/// The clips and marks of a model's file, in fixed point: the same bits on every machine.
#[derive(Clone, Debug)]
pub struct Clips {
    model: String,
    clips: BTreeMap<String, (Clip, BTreeMap<String, Fixed32>)>,
}

/// A name that a file lacks, and those that it has.
#[derive(Debug, thiserror::Error)]
#[error("{0} has no {1} {2:?}: it has {3:?}")]
struct Unknown(String, &'static str, String, Vec<String>);

fn find<'a, T>(
    all: &'a BTreeMap<String, T>,
    owner: String,
    kind: &'static str,
    name: &str,
) -> Result<&'a T> {
    let names = || all.keys().take(100).cloned().collect();
    (all.get(name)).ok_or_else(|| Error::other(Unknown(owner, kind, name.to_owned(), names())))
}

impl Clips {
    pub(crate) fn new(model: &str) -> Self {
        Self {
            model: model.to_owned(),
            clips: BTreeMap::new(),
        }
    }

    /// Of two with one name, the first counts.
    pub(crate) fn add(
        &mut self,
        name: &str,
        clip: Clip,
        marks: BTreeMap<String, Fixed32>,
    ) -> Result<(), String> {
        let clashes = |other: &&str| *other != name && Clip::id_of(other) == Clip::id_of(name);
        if let Some(other) = self.names().find(clashes) {
            return Err(format!(
                "the animations {other:?} and {name:?} have the same hash: rename one of them"
            ));
        }
        self.clips.entry(name.to_owned()).or_insert((clip, marks));
        Ok(())
    }

    /// The names of all, in the order of their letters.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.clips.keys().map(String::as_str)
    }

    /// The clip of this name.
    ///
    /// # Errors
    /// With the names that there are.
    pub fn get(&self, name: &str) -> Result<Clip> {
        Ok(find(&self.clips, format!("{:?}", self.model), "clip", name)?.0)
    }

    /// The share of a clip at which a mark of its `extras` comes.
    ///
    /// # Errors
    /// With the names that there are.
    pub fn mark(&self, clip: &str, name: &str) -> Result<Fixed32> {
        let marks = &find(&self.clips, format!("{:?}", self.model), "clip", clip)?.1;
        find(marks, format!("the clip {clip:?}"), "mark", name).copied()
    }
}

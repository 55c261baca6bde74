//! Constructs by number, field by field.

use std::fmt::{self, Write};

use super::Mirror;
use crate::schema::Shape;
use crate::sim::construct::{ConstructInfo, ConstructKey};
use crate::{EntityId, Error, Result};

/// A field's text is cut after this many bytes, so that a long list costs little to show.
const LONGEST_TEXT: usize = 400;

/// Names one construct of any type.
#[derive(Clone, Copy, PartialEq, Eq, derive_more::Debug)]
#[debug("{name}#{}v{}", key.slot, key.generation)]
pub struct ConstructRef {
    name: &'static str,
    key: ConstructKey,
}

/// One field that is simulation state, of a construct or of one of its parts.
#[derive(Debug)]
pub struct ConstructField {
    /// Such as `gun.barrel`.
    pub path: String,
    /// What its words mean, if it is of a type that a component could hold.
    pub shape: Option<&'static Shape>,
    /// Its entity, if it is a `View`.
    pub view: Option<EntityId>,
    /// Its value.
    pub words: Vec<u32>,
    /// The start of its `Debug` form.
    pub text: String,
}

/// Refuses to grow past [`LONGEST_TEXT`], which ends the formatting.
struct Clipped(String);

impl Write for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(LONGEST_TEXT.saturating_sub(self.0.len()));
        self.0.push_str(&text[..room]);
        (room == text.len()).then_some(()).ok_or(fmt::Error)
    }
}

impl Mirror<'_> {
    /// The name of each construct type, and how many of it exist.
    pub fn construct_types(&self) -> Vec<(&'static str, usize)> {
        let types = ConstructInfo::all().iter().enumerate();
        (types.map(|(kind, info)| (info.name, self.constructs(kind).count()))).collect()
    }

    /// The constructs of a type, in the order in which their hooks run.
    pub fn constructs(&self, kind: usize) -> impl Iterator<Item = ConstructRef> {
        let name = ConstructInfo::all()[kind].name;
        (self.0.sim.constructs.keys(kind)).map(move |key| ConstructRef { name, key })
    }

    /// The fields of a construct, unless it is gone.
    pub fn construct(&mut self, construct: ConstructRef) -> Option<Vec<ConstructField>> {
        let mut fields = Vec::new();
        let mut shapes = ConstructInfo::all()[construct.key.kind]
            .shapes()
            .into_iter();
        let views =
            (self.0.sim.constructs).describe(construct.key, &mut |path, words, value| {
                let mut text = Clipped(String::new());
                let written = match value {
                    Some(value) => write!(text, "{value:?}"),
                    None => write!(text, "{words:x?}"),
                };
                text.0.extend(written.is_err().then_some('…'));
                fields.push(ConstructField {
                    path: path.to_string(),
                    shape: shapes
                        .next()
                        .flatten()
                        .filter(|shape| shape.words() == words.len()),
                    view: None,
                    words: words.to_vec(),
                    text: text.0,
                });
            })?;
        for field in &mut fields {
            field.view = views
                .iter()
                .find(|(path, _)| *path == field.path)
                .map(|view| view.1);
        }
        Some(fields)
    }

    /// Sets the field at place `field` of [`construct`](Self::construct)'s list.
    ///
    /// # Errors
    /// If the construct is gone, or has no such field with a shape of that size.
    pub fn set_construct(
        &mut self,
        construct: ConstructRef,
        field: usize,
        words: &[u32],
    ) -> Result<()> {
        let gone = || Error::StaleConstruct(format!("{construct:?}"));
        let fields = self.construct(construct).ok_or_else(gone)?;
        if fields
            .get(field)
            .and_then(|field| field.shape)
            .map(Shape::words)
            != Some(words.len())
        {
            let problem = format!("field {field} of {construct:?} cannot take that value");
            return Err(Error::Invalid(problem));
        }
        self.0.watch_construct(construct.key, false);
        (self.0.sim.constructs)
            .set_fields(construct.key, &[(field, words.to_vec())])
            .ok_or_else(gone)
    }
}

//! The types of a construct's fields, spelled out, so that two builds can compare theirs.

use std::any::TypeId;

use super::layout::spell;
use super::{FieldPath, Shape};

/// A longer spelling is cut here, and ends with the hash of all of it.
const MAX_SPELLING: usize = 200;

/// Appends one type to a spelling.
pub type Spell = fn(&mut Spelling);

/// Takes a field's path and what spells its type.
pub type TypeVisitor<'a> = &'a mut dyn FnMut(&FieldPath<'_>, Spell);

/// A type as text. It has all that gives words their meaning, and no names of structs or enums.
#[derive(Default)]
pub struct Spelling {
    text: String,
    /// The user's types that have been met. Each is spelled once, which also ends recursion.
    met: Vec<TypeId>,
    /// The field type that is all of it. Anything around one starts with text of its own.
    pub(crate) whole: Option<&'static Shape>,
    /// While this is `Some`, a type leaves its outline here, and no text.
    outline: Option<Outline>,
}

/// A variant's name, and its fields.
pub(crate) type VariantOutline = (String, Vec<(String, Spell)>);

/// The outermost layer of a type: enough to walk its words.
pub(crate) enum Outline {
    Field(&'static Shape),
    /// A type with no parts, by its name.
    Named(String),
    /// Rows that each have a value of these types, and how many if the type says so. The text starts
    /// its name.
    Rows(String, Vec<Spell>, Option<usize>),
    /// A user's type, and the words of its default.
    Variants(Vec<VariantOutline>, fn() -> Vec<u32>),
}

impl Outline {
    pub fn of(spell: Spell) -> Self {
        let mut spelling = Spelling {
            outline: Some(Self::Named(String::new())),
            ..Spelling::default()
        };
        spell(&mut spelling);
        spelling.outline.expect("an outline is only ever replaced")
    }
}

impl Spelling {
    /// Appends text.
    pub fn text(&mut self, text: &str) {
        match &mut self.outline {
            Some(outline) => *outline = Outline::Named(text.to_owned()),
            None => self.text.push_str(text),
        }
    }

    /// Appends a field type.
    pub fn shape(&mut self, shape: &'static Shape) {
        if let Some(outline) = &mut self.outline {
            return *outline = Outline::Field(shape);
        }
        self.whole = self.text.is_empty().then_some(shape);
        self.text(&spell(shape));
    }

    /// Appends `open`, the items with commas between them, and `close`.
    pub fn list(&mut self, open: &str, items: &[Spell], close: &str) {
        if let Some(outline) = &mut self.outline {
            let len = match open {
                "SyncVar<" => return items[0](self),
                "(" => Some(1),
                _ => close.trim_matches([';', ' ', ']']).parse().ok(),
            };
            return *outline = Outline::Rows(open.to_owned(), items.to_vec(), len);
        }
        self.text(open);
        for (at, item) in items.iter().enumerate() {
            self.text(if at == 0 { "" } else { ", " });
            item(self);
        }
        self.text(close);
    }

    /// Appends the user's type `T`: its variants, each with its fields. A struct has one, unnamed.
    pub fn variants<T: 'static>(
        &mut self,
        variants: &[(&str, &[(&str, Spell)])],
        blank: fn() -> Vec<u32>,
    ) {
        if let Some(outline) = &mut self.outline {
            let owned = variants.iter().map(|(variant, fields)| {
                let fields = fields.iter().map(|(name, it)| (name.to_string(), *it));
                (variant.to_string(), fields.collect())
            });
            return *outline = Outline::Variants(owned.collect(), blank);
        }
        if let Some(at) = self.met.iter().position(|met| *met == TypeId::of::<T>()) {
            return self.text(&format!("type {at}"));
        }
        self.met.push(TypeId::of::<T>());
        self.text("{");
        for (at, (variant, fields)) in variants.iter().enumerate() {
            self.text(if at == 0 { "" } else { " |" });
            self.text(if variant.is_empty() { "" } else { " " });
            self.text(variant);
            for (name, spell) in *fields {
                self.text(&format!(" {name}: "));
                spell(self);
                self.text(",");
            }
        }
        self.text(" }");
    }

    pub(crate) fn of(spell: Spell) -> String {
        let mut spelling = Self::default();
        spell(&mut spelling);
        let text = spelling.text;
        if text.len() <= MAX_SPELLING {
            return text;
        }
        let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
        let start = &text[..text.floor_char_boundary(MAX_SPELLING)];
        format!("{start}... #{hash:016x}")
    }
}

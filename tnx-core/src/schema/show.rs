//! Words as people read them: the path and the value of each innermost field.

use super::{Shape, read_text};
use crate::lanes::Lane;
use crate::{Angle, Color, EntityId, Fixed32, Fixed64, Unit32};

impl Shape {
    /// Gives each innermost field of a value, with its path below `path` and its words.
    pub(crate) fn each_leaf(
        &self,
        path: &str,
        words: &[u32],
        visit: &mut dyn FnMut(&str, &Shape, &[u32]),
    ) {
        let mut rest = words;
        let mut part = |path: String, shape: &Shape| {
            let (own, after) = rest.split_at(shape.words());
            shape.each_leaf(path.trim_start_matches('.'), own, visit);
            rest = after;
        };
        match *self {
            Self::Struct(shape) => shape
                .members
                .iter()
                .for_each(|member| part(format!("{path}.{}", member.name), member.shape)),
            Self::Array(element, len) => {
                (0..len).for_each(|at| part(format!("{path}[{at}]"), element))
            }
            Self::Vec3 => "xyz"
                .chars()
                .for_each(|axis| part(format!("{path}.{axis}"), &Self::Fixed32)),
            Self::Quat => "xyzw"
                .chars()
                .for_each(|axis| part(format!("{path}.{axis}"), &Self::Unit32)),
            _ => visit(path, self, words),
        }
    }

    /// The path and the value of the innermost field that holds word number `column`.
    pub(crate) fn show_leaf_at(&self, words: &[u32], column: usize) -> (String, String) {
        let mut start = 0;
        let mut found = Default::default();
        self.each_leaf("", words, &mut |path, leaf, words| {
            if (start..start + words.len()).contains(&column) {
                found = (path.to_owned(), leaf.show(words));
            }
            start += words.len();
        });
        found
    }

    /// A value as text.
    pub(crate) fn show(&self, words: &[u32]) -> String {
        fn debug<T: Lane + std::fmt::Debug>(words: &[u32]) -> String {
            format!("{:?}", T::from_words(0, &mut |at| words[at]))
        }
        match *self {
            Self::Bool => debug::<bool>(words),
            Self::Int { bits, signed } => match (bits, signed) {
                (64, true) => debug::<i64>(words),
                (64, false) => debug::<u64>(words),
                (_, true) => debug::<i32>(words),
                (_, false) => debug::<u32>(words),
            },
            Self::Fixed32 => debug::<Fixed32>(words),
            Self::Fixed64 => debug::<Fixed64>(words),
            Self::Unit32 => debug::<Unit32>(words),
            Self::Angle => debug::<Angle>(words),
            Self::TurnRate => debug::<crate::TurnRate>(words),
            Self::Text(_) => format!("{:?}", read_text(words)),
            Self::List(item, capacity) => {
                let items = 0..capacity.min(words[0] as usize);
                let items =
                    items.map(|at| item.show(&words[1 + at * item.words()..][..item.words()]));
                format!("[{}]", items.collect::<Vec<_>>().join(", "))
            }
            Self::Color => debug::<Color>(words),
            Self::Mesh => debug::<crate::Mesh>(words),
            Self::Float => debug::<f32>(words),
            Self::EntityId => debug::<EntityId>(words),
            Self::Handle { target, .. } => format!("{target}#{}v{}", words[0], words[1]),
            Self::Option(_) if words[0] == 0 => "None".to_owned(),
            Self::Option(inner) => format!("Some({})", inner.show(&words[1..])),
            Self::Enum(shape) => {
                let variant = shape
                    .variants
                    .iter()
                    .find(|variant| variant.word == words[0]);
                variant.unwrap_or(&shape.variants[0]).name.to_owned()
            }
            Self::Opaque { name, .. } => format!("{name}{words:x?}"),
            Self::Struct(_) | Self::Array(..) | Self::Vec3 | Self::Quat => {
                let mut leaves = Vec::new();
                self.each_leaf("", words, &mut |path, leaf, words| {
                    leaves.push(format!("{path}: {}", leaf.show(words)))
                });
                format!("{{ {} }}", leaves.join(", "))
            }
        }
    }
}

//! Values as a scene writes them.

use glam::{DQuat, EulerRot};
use tnx_core::reflect::{self, Lane, Name, Shape};
use tnx_core::{Mesh, Unit32};
use toml_writer::ToTomlValue;

/// Degrees in a step of an `Angle`.
const DEGREES: f64 = 360.0 / (1_u64 << 32) as f64;

/// Text as a TOML value.
pub fn quoted(text: &str) -> String {
    text.to_toml_value()
}

/// To a thousandth, with no zeros at its end.
pub(crate) fn number(value: f64) -> String {
    ((value * 1e3).round() / 1e3 + 0.0).to_string()
}

/// About X, Y and Z. Z applies first, and Y last.
pub(crate) fn degrees(rotation: DQuat) -> [f64; 3] {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
    [pitch, yaw, roll].map(f64::to_degrees)
}

pub(crate) fn rotation_of(words: &[u32]) -> DQuat {
    let parts = std::array::from_fn(|at| Unit32::from_bits(words[at] as i32).to_num());
    DQuat::from_vec4(glam::DVec4::from(parts).normalize_or(glam::DVec4::W))
}

/// The three parts of a vector, or the three angles of a rotation.
pub(crate) fn axes(shape: &Shape, words: &[u32]) -> Option<[String; 3]> {
    match shape {
        Shape::Vec3 => Some([0, 1, 2].map(|at| reflect::show(&Shape::Fixed32, &words[at..=at]))),
        Shape::Quat => Some(degrees(rotation_of(words)).map(number)),
        _ => None,
    }
}

/// A value as TOML, unless its words do not say how it was written, as with a handle.
pub fn written(shape: &Shape, words: &[u32]) -> Option<String> {
    let list = |item: &Shape, words: &[u32], count: usize| {
        let items = (0..count).map(|at| written(item, &words[at * item.words()..][..item.words()]));
        Some(format!(
            "[{}]",
            items.collect::<Option<Vec<_>>>()?.join(", ")
        ))
    };
    Some(match *shape {
        Shape::Int {
            bits: 64,
            signed: false,
        } if words[1] > i32::MAX as u32 => quoted(&reflect::show(shape, words)),
        Shape::Bool | Shape::Int { .. } | Shape::Fixed32 | Shape::Fixed64 | Shape::Unit32 => {
            reflect::show(shape, words)
        }
        Shape::Float => format!("{:?}", f32::from_bits(words[0])),
        Shape::Angle => number(f64::from(words[0] as i32) * DEGREES),
        Shape::TurnRate => {
            number((u64::from(words[1]) << 32 | u64::from(words[0])) as i64 as f64 * DEGREES)
        }
        Shape::Vec3 | Shape::Quat => format!("[{}]", axes(shape, words)?.join(", ")),
        Shape::Color => match words[0].swap_bytes() {
            rgba if rgba & 0xff == 0xff => format!("\"#{:06x}\"", rgba >> 8),
            rgba => format!("\"#{rgba:08x}\""),
        },
        Shape::Mesh => quoted(&Mesh::from_bits(words[0]).name()?),
        Shape::Opaque { name: "Name", .. } => {
            quoted(&Name::from_words(0, &mut |at| words[at]).text()?)
        }
        Shape::Enum(shape) => quoted(shape.variants.iter().find(|it| it.word == words[0])?.name),
        Shape::Text(_) => {
            let bytes = words[1..].iter().flat_map(|word| word.to_le_bytes());
            quoted(&String::from_utf8(bytes.take(words[0] as usize).collect()).ok()?)
        }
        Shape::Option(_) if words[0] == 0 => "[]".to_owned(),
        Shape::Option(inner) => written(inner, &words[1..])?,
        Shape::Array(item, count) => list(item, words, count)?,
        Shape::List(item, _) => list(item, &words[1..], words[0] as usize)?,
        Shape::Struct(shape) => {
            let mut rest = words;
            let members = shape.members.iter().map(|member| {
                let own = rest.split_off(..member.shape.words())?;
                Some(format!("{} = {}", member.name, written(member.shape, own)?))
            });
            format!("{{ {} }}", members.collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => return None,
    })
}

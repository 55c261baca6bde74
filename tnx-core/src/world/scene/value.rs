//! Fills a draft from TOML, led by the field's shape. What a table leaves out keeps its value.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::blend::{Blend, Variation, blends};
use super::draft::{Draft, Late, Recipe};
use super::names::same;
use super::node::{Checked, Node};
use super::{names, number};
use crate::base::text::quoted;
use crate::lanes::Lane;
use crate::schema::{EnumShape, Name, Shape, StructShape, write_text};
use crate::{Angle, Fixed32, Mesh, Quat, Unit32, Vec3};

/// A field that names an entity of the scene.
pub(super) struct Link<'a> {
    pub node: Node<'a>,
    /// The type that it must name, unless any will do.
    pub target: Option<&'static str>,
    /// Whether it is simulation state, which cannot name a local entity.
    pub simulated: bool,
}

/// A field of the value that is being filled.
#[derive(Clone, Copy)]
pub(crate) struct ValuePlace {
    shape: &'static Shape,
    column: usize,
    /// The hash of its path. Unlike its column, no other field changes that.
    stream: u32,
}

impl ValuePlace {
    pub fn whole(shape: &'static Shape) -> Self {
        Self {
            shape,
            column: 0,
            stream: 0,
        }
    }

    fn inner(self, name: &str, shape: &'static Shape, offset: usize) -> Self {
        Self {
            shape,
            column: self.column + offset,
            stream: xxh3_64_with_seed(name.as_bytes(), self.stream.into()) as u32,
        }
    }

    fn member(self, shape: &StructShape, at: usize) -> Self {
        let before = &shape.members[..at];
        let member = &shape.members[at];
        let offset = before.iter().map(|member| member.shape.words()).sum();
        self.inner(member.name, member.shape, offset)
    }

    fn axes(self) -> [Self; 3] {
        [0, 1, 2].map(|at| self.inner(["x", "y", "z"][at], &Shape::Fixed32, at))
    }
}

pub(super) struct Filler<'f, 'a> {
    draft: &'f mut Draft,
    links: &'f mut Vec<Link<'a>>,
    is_simulated: &'f dyn Fn(usize) -> bool,
    /// The columns that this table has given, to catch a second spelling of a key.
    given: Vec<bool>,
}

impl<'f, 'a> Filler<'f, 'a> {
    pub fn new(
        draft: &'f mut Draft,
        links: &'f mut Vec<Link<'a>>,
        is_simulated: &'f dyn Fn(usize) -> bool,
    ) -> Self {
        Self {
            given: vec![false; draft.words.len()],
            draft,
            links,
            is_simulated,
        }
    }

    pub fn fill(&mut self, place: ValuePlace, node: Node<'a>) -> Checked<()> {
        match *place.shape {
            Shape::Struct(shape) => self.fill_struct(place, shape, node),
            Shape::Array(element, len) => {
                let items = node.items().filter(|items| items.len() == len);
                let items = items.ok_or_else(|| node.expected(&format!("a list of {len}")))?;
                items.into_iter().enumerate().try_for_each(|(at, item)| {
                    let offset = at * element.words();
                    self.fill(place.inner(&at.to_string(), element, offset), item)
                })
            }
            Shape::List(item, capacity) => self.fill_list(place, item, capacity, node),
            Shape::Text(capacity) => {
                let text = node.text("text in quotes")?;
                if text.len() > capacity {
                    return Err(node.expected(&format!("text of at most {capacity} bytes")));
                }
                write_text(text, self.claim(place, node)?);
                Ok(())
            }
            Shape::Option(inner) => self.fill_option(place, inner, node),
            Shape::Vec3 => {
                let axes = place.axes().into_iter().zip(triple(place, node)?);
                axes.filter_map(|(axis, blend)| Some((axis, blend?)))
                    .try_for_each(|(axis, blend)| self.blend(axis, node, vec![blend]))
            }
            Shape::Quat => match whole_rotation(node)? {
                Some(rotation) => self.constant(place, node, rotation),
                None => {
                    let degrees = triple(place, node)?;
                    let degrees = degrees.map(|axis| axis.unwrap_or(Blend::Constant(0)));
                    self.blend(place, node, degrees.into())
                }
            },
            Shape::Color => {
                let channels = blends(node, place.stream, number::color)?;
                self.blend(place, node, channels.into())
            }
            Shape::Mesh => self.constant(place, node, mesh(node)?),
            Shape::Bool => self.constant(place, node, node.boolean()?),
            Shape::Enum(shape) => self.constant(place, node, variant(shape, node)?),
            Shape::Float if !node.is_table() => self.constant(place, node, number::float(node)?),
            Shape::Handle { target, .. } => self.link(place, node, Some(target)),
            Shape::EntityId => self.link(place, node, None),
            Shape::Opaque { name: "Name", .. } => {
                self.constant(place, node, Name::remembered(node.text("a name")?))
            }
            Shape::Opaque { name, .. } if name != "Rng" => Err(node.fault(format!(
                "a scene cannot give a `{name}`: set it in code, such as in `post_initialize`"
            ))),
            _ => self.blend(place, node, vec![scalar(place, node)?]),
        }
    }

    /// Fills the member that `entry` names. A misspelling may also be of one of `other_keys`.
    pub fn fill_member(
        &mut self,
        place: ValuePlace,
        shape: &StructShape,
        entry: Node<'a>,
        other_keys: &[&'static str],
    ) -> Checked<()> {
        let members = shape.members.iter();
        let found = names::find(entry.key, members.clone().map(|m| (m.name, m.was)));
        let Some(at) = found else {
            let known = members.map(|m| m.name).chain(other_keys.iter().copied());
            let lack = format!("`{}` has no field", shape.name);
            return Err(entry.fault(names::unknown(&lack, entry.key, known)));
        };
        self.fill(place.member(shape, at), entry)
    }

    fn fill_struct(
        &mut self,
        place: ValuePlace,
        shape: &StructShape,
        node: Node<'a>,
    ) -> Checked<()> {
        let len = shape.members.len();
        let first = shape.members.first();
        if first.is_some_and(|member| member.name == "0") && node.value.get("0").is_none() {
            if len == 1 {
                return self.fill(place.member(shape, 0), node);
            }
            if !node.is_table() {
                let items = node.items().filter(|items| items.len() == len);
                let items = items.ok_or_else(|| node.expected(&format!("a list of {len}")))?;
                let mut items = items.into_iter().enumerate();
                return items.try_for_each(|(at, item)| self.fill(place.member(shape, at), item));
            }
        }
        let mut entries = node.entries()?.into_iter();
        entries.try_for_each(|entry| self.fill_member(place, shape, entry, &[]))
    }

    fn fill_list(
        &mut self,
        place: ValuePlace,
        item: &'static Shape,
        capacity: usize,
        node: Node<'a>,
    ) -> Checked<()> {
        let items = node.items().filter(|items| items.len() <= capacity);
        let items = items.ok_or_else(|| node.expected(&format!("a list of at most {capacity}")))?;
        let words = self.claim(place, node)?;
        words.fill(0);
        words[0] = items.len() as u32;
        items.into_iter().enumerate().try_for_each(|(at, node)| {
            let place = place.inner(&at.to_string(), item, 1 + at * item.words());
            item.write_default(self.draft.reset(place.column, item));
            self.given[place.column..][..item.words()].fill(false);
            self.fill(place, node)
        })
    }

    fn fill_option(
        &mut self,
        place: ValuePlace,
        inner: &'static Shape,
        node: Node<'a>,
    ) -> Checked<()> {
        let is_variant = matches!(inner, Shape::Enum(shape) if variant(shape, node).is_ok());
        let is_text = matches!(inner, Shape::Text(_));
        let says_none = !is_text && node.text("").is_ok_and(|text| same(text, "none"));
        if says_none && !is_variant || node.exactly::<0>().is_some() {
            self.claim(place, node)?.fill(0);
            return Ok(());
        }
        let value = place.inner("", inner, 1);
        if std::mem::replace(&mut self.draft.words[place.column], 1) == 0 {
            inner.write_default(self.draft.reset(value.column, inner));
        }
        self.fill(value, node)
    }

    /// The words of a field that is given as a whole.
    fn claim(&mut self, place: ValuePlace, node: Node<'_>) -> Checked<&mut [u32]> {
        let given = &mut self.given[place.column..][..place.shape.words()];
        if given.contains(&true) {
            return Err(node.twice());
        }
        given.fill(true);
        Ok(self.draft.reset(place.column, place.shape))
    }

    fn constant(&mut self, place: ValuePlace, node: Node<'_>, value: impl Lane) -> Checked<()> {
        let words = self.claim(place, node)?;
        value.to_words(0, &mut |at, word| words[at] = word);
        Ok(())
    }

    fn blend(&mut self, place: ValuePlace, node: Node<'_>, blends: Vec<Blend>) -> Checked<()> {
        self.claim(place, node)?;
        let shape = place.shape;
        self.draft.set(place.column, Recipe { shape, blends });
        Ok(())
    }

    fn link(
        &mut self,
        place: ValuePlace,
        node: Node<'a>,
        target: Option<&'static str>,
    ) -> Checked<()> {
        self.claim(place, node)?.fill(0);
        if !same(node.text("the name of an entity")?, "none") {
            let link = Late::Link(self.links.len());
            self.draft.late.push((place.column, link));
            self.links.push(Link {
                node,
                target,
                simulated: (self.is_simulated)(place.column),
            });
        }
        Ok(())
    }
}

fn variant(shape: &EnumShape, node: Node<'_>) -> Checked<u32> {
    let typed = node.text(&format!("the name of a `{}`, in quotes", shape.name))?;
    let variants = shape.variants.iter();
    let found = names::find(typed, variants.clone().map(|v| (v.name, v.was)));
    found.map(|at| shape.variants[at].word).ok_or_else(|| {
        let lack = format!("`{}` has no variant", shape.name);
        node.fault(names::unknown(&lack, typed, variants.map(|v| v.name)))
    })
}

fn mesh(node: Node<'_>) -> Checked<Mesh> {
    let typed = node.text("a shape such as \"Cube\", or a model such as \"ship.glb\"")?;
    if typed.contains(['.', '/']) {
        let refused = |cause| node.fault(format!("{}: {cause}", quoted(typed)));
        return Mesh::checked_model(typed).map_err(refused);
    }
    let shapes = Mesh::BUILT_IN.into_iter();
    let found = shapes.clone().find(|(name, _)| same(name, typed));
    found.map(|(_, mesh)| mesh).ok_or_else(|| {
        let lack = "a model's file ends in `.glb` or `.gltf`, and there is no built-in shape";
        node.fault(names::unknown(lack, typed, shapes.map(|(name, _)| name)))
    })
}

fn scalar(place: ValuePlace, node: Node<'_>) -> Checked<Blend> {
    let read = |node| Ok([number::steps(node, place.shape)?]);
    let [blend] = blends(node, place.stream, read)?;
    Ok(blend)
}

/// The X, Y and Z of a vector or of a rotation's degrees. A table may leave some out.
fn triple(place: ValuePlace, node: Node<'_>) -> Checked<[Option<Blend>; 3]> {
    let axes = place.axes();
    let is_vector = matches!(place.shape, Shape::Vec3);
    let parts = |node| parts(node, is_vector);
    if Variation::is_meant(node) {
        let variation = Variation::read(node)?;
        // Between two plain numbers all axes move together, as a uniform scale needs.
        let uniform = !variation.values.iter().any(|end| end.value.is_array());
        let streams = axes.map(|axis| if uniform { place.stream } else { axis.stream });
        let blends = variation.blends(streams, |value| {
            let [x, y, z] = parts(value)?.map(|part| number::steps(part, &Shape::Fixed32));
            Ok([x?, y?, z?])
        })?;
        return Ok(blends.map(Some));
    }
    let given = if node.is_table() {
        let [x, y, z, ..] = node.settings(["x", "y", "z", "random", "gradient"])?;
        [x, y, z]
    } else {
        parts(node)?.map(Some)
    };
    let [x, y, z] = [0, 1, 2].map(|at| given[at].map(|part| scalar(axes[at], part)).transpose());
    Ok([x?, y?, z?])
}

fn parts(node: Node<'_>, is_vector: bool) -> Checked<[Node<'_>; 3]> {
    match node.exactly() {
        Some(parts) => Ok(parts),
        None if !is_vector => Err(node.expected("degrees, as { y = 90 } or [0, 90, 0]")),
        None if !node.value.is_array() && !node.is_table() => Ok([node; 3]),
        None => Err(node.expected("[x, y, z] or one number for all three")),
    }
}

/// A rotation given as `{ axis, degrees }` or as a quaternion's four components.
fn whole_rotation(node: Node<'_>) -> Checked<Option<Quat>> {
    if let Some(components) = node.exactly::<4>() {
        let [x, y, z, w] = components.map(number::fixed::<Unit32>);
        let rotation = Quat::new(x?, y?, z?, w?);
        if (rotation.length().to_bits() - Unit32::ONE.to_bits()).abs() > Unit32::ONE.to_bits() / 50
        {
            return Err(node.fault("four numbers are a quaternion, whose length must be 1"));
        }
        return Ok(Some(rotation.normalize()));
    }
    const KEYS: [&str; 2] = ["axis", "degrees"];
    if !node.is_table() || matches!(node.split(KEYS)?.0, [None, None]) {
        return Ok(None);
    }
    let [Some(axis), Some(degrees)] = node.settings(KEYS)? else {
        return Err(node.fault("`axis` and `degrees` go together: add the other"));
    };
    let parts = axis.exactly().ok_or_else(|| axis.expected("[x, y, z]"))?;
    let [x, y, z] = parts.map(number::fixed::<Fixed32>);
    let direction = Vec3::new(x?, y?, z?);
    if direction == Vec3::ZERO {
        return Err(axis.fault("an `axis` of zero has no direction"));
    }
    let angle = Angle::from_degrees(number::fixed(degrees)?);
    Ok(Some(Quat::from_axis_angle(direction, angle)))
}

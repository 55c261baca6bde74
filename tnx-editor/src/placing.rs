//! Moving, turning and scaling. While a drag lasts only the world changes, and at its end the text.

use glam::{DAffine3, DQuat, DVec3};
use rustc_hash::FxHashSet;
use tnx_core::reflect::{Lane, Mirror, Part, Shape};
use tnx_core::{EntityId, Fixed32, Look, Quat, Transform, Unit32, Vec3, World};

use crate::editor::{Editor, ItemId};
use crate::error::{Result, refuse};
use crate::fields::{column_of, path_in};
use crate::item::Kind;
use crate::stage::Shown;
use crate::table::{Key, Table, join};
use crate::value::{degrees, number, rotation_of};

/// A `Transform` in floats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: DVec3,
    /// Of length 1.
    pub rotation: DQuat,
}

/// What `from_num` gives but for ties, several times as fast: a drag converts every selected entity in each frame.
fn steps(value: f64, fraction_bits: u32) -> i32 {
    (value * f64::from(1 << fraction_bits) + 0.5_f64.copysign(value)) as i32
}

impl Pose {
    /// A vector in floats.
    pub fn floats(vector: Vec3) -> DVec3 {
        glam::IVec3::from([vector.x, vector.y, vector.z].map(Fixed32::to_bits)).as_dvec3()
            / f64::from(Fixed32::ONE.to_bits())
    }

    /// The nearest vector in fixed point.
    pub fn fixed(vector: DVec3) -> Vec3 {
        let [x, y, z] =
            (vector.to_array()).map(|axis| Fixed32::from_bits(steps(axis, Fixed32::FRACTION_BITS)));
        Vec3::new(x, y, z)
    }

    /// This, as seen from `frame`.
    fn within(self, frame: Self) -> Self {
        let back = DAffine3::from_rotation_translation(frame.rotation, frame.position).inverse();
        Self {
            position: back.transform_point3(self.position),
            rotation: frame.rotation.inverse() * self.rotation,
        }
    }
}

impl From<Transform> for Pose {
    fn from(Transform { position, rotation }: Transform) -> Self {
        let words =
            [rotation.x, rotation.y, rotation.z, rotation.w].map(|part| part.to_bits() as u32);
        Self {
            position: Self::floats(position),
            rotation: rotation_of(&words),
        }
    }
}

impl From<Pose> for Transform {
    fn from(pose: Pose) -> Self {
        let [x, y, z, w] = (pose.rotation.to_array())
            .map(|part| Unit32::from_bits(steps(part, Unit32::FRACTION_BITS)));
        Self {
            position: Pose::fixed(pose.position),
            rotation: Quat::new(x, y, z, w),
        }
    }
}

/// What a drag does to all that is selected. The default does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// Metres along the world's axes.
    pub shift: DVec3,
    /// About the selection's middle. A grid keeps its axes, and its entities turn where they are.
    pub turn: DQuat,
    /// Along each entity's own axes. If all three are equal, distances from the middle grow too.
    pub scale: DVec3,
}

impl Default for Change {
    fn default() -> Self {
        Self {
            shift: DVec3::ZERO,
            turn: DQuat::IDENTITY,
            scale: DVec3::ONE,
        }
    }
}

impl Change {
    /// Where `pose` goes, if it is part of something with this `centre`.
    fn of(&self, pose: Pose, centre: DVec3, pivot: DVec3) -> Pose {
        let spread = if self.scale == DVec3::splat(self.scale.x) {
            self.scale.x
        } else {
            1.0
        };
        Pose {
            position: pose.position - centre
                + pivot
                + self.turn * (centre - pivot) * spread
                + self.shift,
            rotation: self.turn * pose.rotation,
        }
    }
}

/// One thing that moves as a whole: a placed scene, an entity or a grid, as it was at the start.
struct Mover {
    item: ItemId,
    /// `None` for a placed scene.
    piece: Option<usize>,
    centre: DVec3,
    /// Its own pose, or its first entity's.
    pose: Pose,
}

/// A selection as it was when a drag began.
pub struct Gesture {
    movers: Vec<Mover>,
    /// Each entity's mover, pose and size.
    entities: Vec<(EntityId, usize, Pose, Option<Look>)>,
    /// The middle of the selection, turned as its last item is.
    pub pivot: Pose,
}

impl Editor {
    /// The items that `item` is attached to, directly or not.
    pub(crate) fn ancestors(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let parent = |item: &ItemId| {
            let first = self.stage.staged[*item].pieces.first()?;
            Some(first.parent?.item).filter(|_| self.kind(*item) == Kind::Entity)
        };
        std::iter::successors(parent(&item), parent)
    }

    /// Notes where `selection` is, if any of it has a place. What is attached to another part of it just follows.
    pub fn grab(&self, world: &World, selection: &[ItemId]) -> Option<Gesture> {
        let selected = FxHashSet::from_iter(selection);
        let mut movers = Vec::new();
        let mut entities = Vec::new();
        for &item in selection
            .iter()
            .filter(|item| self.kind(**item).is_listed())
        {
            let staged = &self.stage.staged[item];
            if self.ancestors(item).any(|above| selected.contains(&above)) {
                continue;
            }
            let frame = staged.frame.map(Pose::from);
            movers.extend(frame.map(|pose| Mover {
                item,
                piece: None,
                centre: pose.position,
                pose,
            }));
            let is_free =
                |(_, shown): &(usize, &Shown)| shown.parent.is_none_or(|it| it.item != item);
            for (number, shown) in staged.pieces.iter().enumerate().filter(is_free) {
                let first = entities.len();
                let mover = movers.len() - usize::from(frame.is_some());
                entities.extend(shown.entities.iter().filter_map(|&entity| {
                    let pose = world.component::<Transform>(entity)?.into();
                    Some((entity, mover, pose, world.component::<Look>(entity)))
                }));
                let own: &[(_, _, Pose, _)] = &entities[first..];
                if frame.is_none() && !own.is_empty() {
                    let centre =
                        own.iter().map(|it| it.2.position).sum::<DVec3>() / own.len() as f64;
                    movers.push(Mover {
                        item,
                        piece: Some(number),
                        centre,
                        pose: own[0].2,
                    });
                }
            }
        }
        let pivot = Pose {
            rotation: movers.last()?.pose.rotation,
            position: movers.iter().map(|it| it.centre).sum::<DVec3>() / movers.len() as f64,
        };
        Some(Gesture {
            movers,
            entities,
            pivot,
        })
    }

    /// Shows what [`release`](Self::release) would make of `change`. The default takes that back.
    pub fn preview(&mut self, world: &mut World, gesture: &Gesture, change: Change) {
        let pivot = gesture.pivot.position;
        self.is_scaling |= change.scale != DVec3::ONE;
        for &(entity, mover, pose, look) in &gesture.entities {
            let mover = &gesture.movers[mover];
            let mut new = change.of(pose, mover.centre, pivot);
            if mover.piece.is_none() {
                let offset = pose.position - mover.centre;
                new.position += change.turn * offset - offset;
            } else if let Some(look) = look.filter(|_| self.is_scaling) {
                let scale = Pose::fixed(Pose::floats(look.scale) * change.scale);
                Mirror(world).overwrite_component(entity, Look { scale, ..look });
            }
            Mirror(world).overwrite_component(entity, Transform::from(new));
        }
        // It spawns nothing, so it cannot fail.
        let _ = self.stage.follow_parents(world);
    }

    /// Ends a drag, and writes its `change` into the scene.
    ///
    /// # Errors
    /// If that takes something out of range, or would end the variety in a grid.
    pub fn release(&mut self, world: &mut World, gesture: &Gesture, change: Change) -> Result {
        self.release_each(world, gesture, |_| change)
    }

    /// As [`release`](Self::release), with a change for each item.
    ///
    /// # Errors
    /// As that.
    pub fn release_each(
        &mut self,
        world: &mut World,
        gesture: &Gesture,
        change: impl Fn(ItemId) -> Change,
    ) -> Result {
        self.is_scaling = false;
        // Floats would not bring back the very bits.
        for mover in &gesture.movers {
            let seed = self.stage.seed;
            let mut pieces = self.stage.staged[mover.item].pieces.iter_mut();
            pieces.try_for_each(|shown| shown.write(world, seed))?;
        }
        self.stage.follow_parents(world)?;
        let mut texts = Vec::new();
        for movers in gesture.movers.chunk_by(|a, b| a.item == b.item) {
            let item = movers[0].item;
            let change = change(item);
            let mut table = Table::new(&*self.items[item].text);
            for mover in movers {
                let new = change.of(mover.pose, mover.centre, gesture.pivot.position);
                let Some(piece) = mover.piece else {
                    write_pose(
                        &mut table,
                        &join(&[], ["scene", "transform"]),
                        mover.pose,
                        new,
                    );
                    continue;
                };
                let frame = self.stage.staged[item].pieces[piece]
                    .parent
                    .map(|it| it.pose);
                self.place(&mut table, [item, piece], new, frame)?;
                self.scale(&mut table, [item, piece], change.scale)?;
            }
            texts.push((item, table.text));
        }
        self.apply(world, texts)
    }

    /// The path of a piece's component that holds `column`.
    fn component(
        &self,
        table: &Table,
        [item, piece]: [usize; 2],
        column: usize,
    ) -> Option<Vec<Key>> {
        let shown = &self.stage.staged[item].pieces[piece];
        let info = shown.piece.info();
        let Shape::Struct(shape) = info.shape else {
            return None;
        };
        let holds = |((first, part), _): &((usize, &Part), _)| {
            (*first..first + part.words).contains(&column)
        };
        let (_, member) = info.columns().zip(shape.members).find(holds)?;
        let key = Key {
            name: member.name.to_owned(),
            was: member.was,
        };
        Some(path_in(table, &shown.root(self.kind(item))?, &[key]))
    }

    /// Writes that a piece's first entity is at `pose` in the world, if its parent is at `frame`.
    pub(crate) fn place(
        &self,
        table: &mut Table,
        at: [usize; 2],
        pose: Pose,
        frame: Option<Transform>,
    ) -> Result {
        let Shown { piece, earlier, .. } = &self.stage.staged[at[0]].pieces[at[1]];
        let column = piece.info().column_of::<Transform>();
        let Some((column, path)) = column.and_then(|it| Some((it, self.component(table, at, it)?)))
        else {
            return refuse(format!("a `{}` has no `Transform`", piece.info().name));
        };
        let words = piece.first_entity(self.stage.seed, *earlier);
        let old = Pose::from(Transform::from_words(column, &mut |at| words[at]));
        let mut new = pose.within(frame.unwrap_or_default().into());
        let grid = join(&[], ["entity", "grid"]);
        if table.has(&grid) {
            let center = join(&grid, ["center"]);
            let path = if table.has(&center) {
                center
            } else {
                join(&grid, ["origin"])
            };
            let written = |at: usize| {
                let text = table
                    .get(&join(&path, [at]))
                    .or(table.get(&path))
                    .unwrap_or("0");
                text.replace(['_', '"', '\''], "")
                    .trim()
                    .parse()
                    .unwrap_or(0.0)
            };
            let start = DVec3::from([0, 1, 2].map(written));
            write_vector(table, &path, start, start + new.position - old.position);
            new.position = old.position;
            if piece.varies(column + 3..column + 7) && is_turned(old, new) {
                return refuse("the rotation varies in this grid, so change it as text");
            }
        }
        write_pose(table, &path, old, new);
        Ok(())
    }

    /// Scales a piece's look, and its collider with that.
    fn scale(&self, table: &mut Table, [item, number]: [usize; 2], factors: DVec3) -> Result {
        if factors == DVec3::ONE {
            return Ok(());
        }
        let Shown { piece, earlier, .. } = &self.stage.staged[item].pieces[number];
        let words = piece.fields(self.stage.seed, *earlier);
        for (component, field) in [("Look", "scale"), ("Collider", "size")] {
            let Some(column) = column_of(piece.info().shape, &words, component, field) else {
                continue;
            };
            if piece.count() > 1 && piece.varies(column..column + 3) {
                return refuse(format!(
                    "the {field} varies in this grid, so change it as text"
                ));
            }
            let old = Pose::floats(Vec3::from_words(column, &mut |at| words[at]));
            if let Some(path) = self.component(table, [item, number], column) {
                write_vector(table, &join(&path, [field]), old, old * factors);
            }
        }
        Ok(())
    }
}

fn is_turned(old: Pose, new: Pose) -> bool {
    old.rotation.dot(new.rotation).abs() < 1.0 - 1e-11
}

fn write_vector(table: &mut Table, path: &[Key], old: DVec3, new: DVec3) {
    let parts = [0, 1, 2].map(|at| (number(new[at]), (new[at] - old[at]).abs() > 4e-4));
    if parts.iter().any(|(_, has_changed)| *has_changed) {
        table.set_axes(path, parts, false);
    }
}

/// Writes what differs of the `Transform` at `path`.
fn write_pose(table: &mut Table, path: &[Key], old: Pose, new: Pose) {
    write_vector(table, &join(path, ["position"]), old.position, new.position);
    if is_turned(old, new) {
        let parts = degrees(new.rotation).map(|angle| (number(angle), true));
        table.set_axes(&join(path, ["rotation"]), parts, true);
    }
}

//! Hulls, meshes and height fields. Like code, they belong to the program and not to a world: a
//! component holds only a name, and a body's state holds the hash of what that named.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use tnx::physics_backend::{Name, hash_words};
use tnx::{Error, Field, Fixed32, Result, Terrain, Vec3};

use crate::RANGE;
use crate::decomposition::decompose;
use crate::jolt::{SharedShape, check_corners, floats};
use crate::limits::Checked;

const MAX_TRIANGLES: usize = 1 << 20;
const MAX_HULL_POINTS: usize = 3 * MAX_TRIANGLES;
const MAX_SAMPLES_ACROSS: usize = 2048;

static REGISTRY: RwLock<BTreeMap<Name, &'static Registered>> = RwLock::new(BTreeMap::new());

type Supplier = Box<dyn Fn(Geometry) + Send>;

/// What registers a geometry when it is first needed, and those that it has been asked for.
static SUPPLIER: Mutex<Option<(Supplier, BTreeSet<Name>)>> = Mutex::new(None);

/// Names a hull, a mesh, a height field or a [`Terrain`], for [`Collider::of`](crate::Collider::of). A scene gives
/// the name as text.
///
/// Register each at start-up, on every peer. It then lasts as long as the process, for all worlds.
/// Registering the same data under the same name again costs little.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub struct Geometry(Name);

pub(crate) struct Registered {
    pub name: String,
    pub shape: SharedShape,
    pub hash: u64,
    /// Whether it has an inside.
    pub is_solid: bool,
    /// Its greatest coordinate.
    pub reach: Fixed32,
    /// Whether it is all one convex piece.
    pub is_convex: bool,
    /// What a unit of its shape is along X and Z: a terrain's spacing, or else 1.
    pub spacing: Fixed32,
    triangles: OnceLock<Vec<[Vec3; 3]>>,
}

impl Registered {
    /// All of its surface.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        self.triangles.get_or_init(|| {
            let mut limit = 1024;
            loop {
                let triangles = self.shape.triangles(limit);
                // Jolt gives them in batches, and leaves out a batch that might not fit.
                if 3 * triangles.len() < 2 * limit {
                    return triangles;
                }
                limit *= 8;
            }
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Hull,
    Mesh,
    HeightField,
    Decomposed,
    Terrain,
}

fn refuse<T>(name: &str, why: String) -> Result<T> {
    Err(Error::Invalid(format!(
        "the geometry `{name}` cannot be used: {why}"
    )))
}

fn coordinates(points: &[Vec3]) -> Vec<Fixed32> {
    points.iter().flat_map(|at| [at.x, at.y, at.z]).collect()
}

fn in_floats(points: &[Vec3]) -> Vec<[f32; 3]> {
    points.iter().copied().map(floats).collect()
}

impl Geometry {
    /// What is, or will be, registered as `name`.
    pub const fn named(name: &str) -> Self {
        Self(Name::of(name))
    }

    /// Has `supplier` asked, once each, to register the geometries that colliders name and nobody has registered. It
    /// takes the place of any earlier one.
    pub fn supply(supplier: impl Fn(Self) + Send + 'static) {
        *SUPPLIER.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((Box::new(supplier), BTreeSet::new()));
    }

    /// Registers the convex hull of 4 to 3,145,728 points. It keeps at most 256 of them.
    ///
    /// # Errors
    ///
    /// If they are too few or too many, enclose no volume, or `name` has other data already.
    pub fn hull(name: &str, points: &[Vec3]) -> Result<Self> {
        if !(4..=MAX_HULL_POINTS).contains(&points.len()) {
            let count = points.len();
            let why = format!("a hull has 4 to {MAX_HULL_POINTS} points, not {count}");
            return refuse(name, why);
        }
        Self::register(name, Kind::Hull, &coordinates(points), &[], || {
            SharedShape::hull(&in_floats(points))
        })
    }

    /// Registers up to 1,048,576 triangles, for static and kinematic bodies. Each is solid from the
    /// side on which its corners run counterclockwise. Those with no area are left out.
    ///
    /// # Errors
    ///
    /// If there are too many, none has an area, a corner is not a vertex, or `name` has other data.
    pub fn mesh(name: &str, vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::of_triangles(name, Kind::Mesh, vertices, triangles, || {
            SharedShape::mesh(&in_floats(vertices), triangles)
        })
    }

    /// Registers the solid that triangles enclose, as up to 48 convex hulls, so that a concave shape
    /// can be a dynamic body. Hollows under a fortieth of its length are filled.
    ///
    /// # Errors
    ///
    /// If there are none or over 1,048,576, a corner is not a vertex, or `name` has other data.
    pub fn decomposed(name: &str, vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::of_triangles(name, Kind::Decomposed, vertices, triangles, || {
            check_corners(vertices.len(), triangles)?;
            let corners = |own: &[u32; 3]| own.map(|corner| vertices[corner as usize]);
            let (pieces, cell) = decompose(triangles.iter().map(corners))
                .ok_or("it has no triangles, or they are all at one point")?;
            let pieces: Vec<_> = pieces.iter().map(|points| in_floats(points)).collect();
            SharedShape::hulls(&pieces, (cell.to_num::<f32>() / 4.0).max(0.01))
        })
    }

    fn of_triangles(
        name: &str,
        kind: Kind,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        make: impl FnOnce() -> Checked<SharedShape>,
    ) -> Result<Self> {
        if triangles.len().max(vertices.len() / 3) > MAX_TRIANGLES {
            let why = format!(
                "a mesh has at most {MAX_TRIANGLES} triangles, and three vertices for each"
            );
            return refuse(name, why);
        }
        Self::register(
            name,
            kind,
            &coordinates(vertices),
            triangles.as_flattened(),
            make,
        )
    }

    /// Registers terrain: rows of `columns` heights, from -X to +X and then from -Z to +Z. They are
    /// centred on the origin and a metre apart, which a collider's `size` scales.
    ///
    /// # Errors
    ///
    /// Unless there are 2 to 2,048 whole rows and columns, or if `name` has other data already.
    pub fn height_field(name: &str, columns: usize, heights: &[Fixed32]) -> Result<Self> {
        let count = heights.len();
        let rows = heights.len() / columns.max(1);
        let fits = |side| (2..=MAX_SAMPLES_ACROSS).contains(&side);
        if !fits(rows) || !fits(columns) || rows * columns != count {
            let why = format!(
                "a height field has 2 to {MAX_SAMPLES_ACROSS} whole rows and columns, not {count} heights in {columns} columns"
            );
            return refuse(name, why);
        }
        let half = Fixed32::from_num(rows.max(columns) / 2);
        let lengths: Vec<Fixed32> = heights.iter().copied().chain([half]).collect();
        Self::register(name, Kind::HeightField, &lengths, &[columns as u32], || {
            SharedShape::height_field(heights, columns as u32)
        })
    }

    fn register(
        name: &str,
        kind: Kind,
        lengths: &[Fixed32],
        numbers: &[u32],
        make: impl FnOnce() -> Checked<SharedShape>,
    ) -> Result<Self> {
        let reach = lengths.iter().map(|it| it.abs()).max().unwrap_or_default();
        if reach > RANGE {
            return refuse(name, format!("it reaches past {RANGE} m"));
        }
        let mut words = vec![kind as u32, lengths.len() as u32];
        words.extend(lengths.iter().map(|length| length.to_bits() as u32));
        words.extend(numbers);
        let geometry = Self::named(name);
        let hash = hash_words(&words);
        let registered = match geometry.registered() {
            Some(registered) => registered,
            None => {
                let new = Registered {
                    name: name.to_owned(),
                    shape: make().or_else(|why| refuse(name, why))?,
                    hash,
                    is_solid: matches!(kind, Kind::Hull | Kind::Decomposed),
                    reach,
                    is_convex: kind == Kind::Hull,
                    spacing: if kind == Kind::Terrain {
                        lengths[0]
                    } else {
                        Fixed32::ONE
                    },
                    triangles: OnceLock::new(),
                };
                let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
                *registry
                    .entry(geometry.0)
                    .or_insert_with(|| Box::leak(Box::new(new)))
            }
        };
        if registered.hash != hash {
            let taken = format!(
                "`{}` is registered with other data: choose another name",
                registered.name
            );
            return refuse(name, taken);
        }
        Ok(geometry)
    }

    /// A terrain needs no call here, so that a peer which only restores a snapshot finds it too.
    pub(crate) fn find(self) -> Option<&'static Registered> {
        self.registered().or_else(|| {
            let Some(terrain) = Terrain::find(self.0) else {
                return self.supplied();
            };
            let heights = Vec::from_iter(terrain.points().map(|(point, _)| point.y));
            let lengths = [&[terrain.spacing()][..], &terrain.reach(), &heights].concat();
            let registered = Self::register(terrain.name(), Kind::Terrain, &lengths, &[], || {
                SharedShape::height_field(&heights, terrain.size()[0])
            });
            registered.ok()?.registered()
        })
    }

    pub(crate) fn text(self) -> Option<String> {
        self.0.text()
    }

    fn supplied(self) -> Option<&'static Registered> {
        // Held meanwhile, so that no other thread finds it missing.
        let mut supplier = SUPPLIER.lock().unwrap_or_else(PoisonError::into_inner);
        let (supplier, asked) = supplier.as_mut()?;
        if asked.insert(self.0) {
            supplier(self);
        }
        self.registered()
    }

    fn registered(self) -> Option<&'static Registered> {
        let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
        registry.get(&self.0).copied()
    }
}

//! Shapes: those that are built once and shared, and the description of any.

use std::ffi::CStr;

use tnx::{Fixed32, Vec3};

use super::ffi::{self, Span};
use super::plain::{Float3, ShapeKind, ShapeSpec, vector};
use super::start::start;
use crate::limits::Checked;

/// Fails unless every corner is one of `count` vertices.
pub(crate) fn check_corners(count: usize, triangles: &[[u32; 3]]) -> Checked {
    let mut corners = triangles.as_flattened().iter();
    match corners.find(|corner| **corner as usize >= count) {
        Some(corner) => Err(format!(
            "a triangle names vertex {corner}, but there are {count}"
        )),
        None => Ok(()),
    }
}

/// One or several hulls, a mesh or a height field.
pub(crate) struct SharedShape(ffi::Shape);

// SAFETY: a Jolt shape never changes once it is built, and its reference count is atomic.
unsafe impl Send for SharedShape {}
// SAFETY: as above.
unsafe impl Sync for SharedShape {}

impl SharedShape {
    fn build(make: impl FnOnce(&mut ffi::Reason) -> Option<ffi::Shape>) -> Checked<Self> {
        start()?;
        let mut reason = [0; _];
        make(&mut reason).map(Self).ok_or_else(|| {
            let text = CStr::from_bytes_until_nul(&reason).unwrap_or_default();
            text.to_string_lossy().into_owned()
        })
    }

    pub fn hull(points: &[Float3]) -> Checked<Self> {
        // SAFETY: Jolt has started, and refuses any points that make no hull.
        Self::build(|reason| unsafe { ffi::tnx_hull(Span::of(points), reason) })
            .map_err(|why| format!("it encloses no volume ({why})"))
    }

    /// The hull of each piece. One that is flat gets a `thickness`.
    pub fn hulls(pieces: &[Vec<Float3>], thickness: f32) -> Checked<Self> {
        let pieces: Vec<_> = pieces.iter().map(|points| Span::of(points)).collect();
        // SAFETY: Jolt has started, and refuses any points that make no hull.
        Self::build(|reason| unsafe { ffi::tnx_hulls(Span::of(&pieces), thickness, reason) })
            .map_err(|why| format!("it encloses no volume ({why})"))
    }

    pub fn mesh(vertices: &[Float3], triangles: &[[u32; 3]]) -> Checked<Self> {
        check_corners(vertices.len(), triangles)?;
        // SAFETY: Jolt has started, and every corner is a vertex.
        Self::build(|reason| unsafe {
            ffi::tnx_mesh(Span::of(vertices), Span::of(triangles), reason)
        })
    }

    pub fn height_field(heights: &[Fixed32], columns: u32) -> Checked<Self> {
        let heights: Vec<f32> = heights.iter().map(|height| height.to_num()).collect();
        // SAFETY: Jolt has started, and the shim reads only whole rows.
        Self::build(|reason| unsafe {
            ffi::tnx_height_field(Span::of(&heights), columns.max(1), reason)
        })
    }

    /// Its first triangles, up to about `limit`.
    pub fn triangles(&self, limit: usize) -> Vec<[Vec3; 3]> {
        let mut corners = vec![[0.0; 3]; 3 * limit];
        // SAFETY: the shape is alive, and the shim writes no more than the length given.
        let written = unsafe { ffi::tnx_triangles(self.0, corners.as_mut_ptr(), corners.len()) };
        let triangles = corners[..written].as_chunks().0;
        triangles.iter().map(|own| own.map(vector)).collect()
    }
}

impl Drop for SharedShape {
    fn drop(&mut self) {
        // SAFETY: this holds one reference.
        unsafe { ffi::tnx_release_shape(self.0) }
    }
}

impl ShapeSpec {
    /// A geometry is never dropped, so this may be kept. With one, `kind` is not read.
    pub fn new(
        kind: ShapeKind,
        geometry: Option<&'static SharedShape>,
        size: Float3,
        offset: Float3,
    ) -> Self {
        const CUSTOM: u32 = 4;
        Self {
            geometry: geometry.map(|shared| shared.0),
            kind: geometry.map_or(kind as u32, |_| CUSTOM),
            size,
            offset,
        }
    }
}

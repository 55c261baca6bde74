//! The shim's functions, but for those that `System` only forwards to. `shim/` documents them.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::plain::{
    BodySpec, Bounds, Float3, Hit, Opaque, Part, Pose, Query, ShapeSpec, SweptBody, Touch,
};

pub(super) type System = NonNull<Opaque>;
pub(super) type Shape = NonNull<Opaque>;
pub(super) type Reason = [u8; 128];

/// A slice, either way across the border.
#[repr(C)]
pub(super) struct Span<'a, T> {
    items: *const T,
    count: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> Span<'a, T> {
    pub fn of(items: &'a [T]) -> Self {
        Self {
            items: items.as_ptr(),
            count: items.len(),
            borrow: PhantomData,
        }
    }

    pub fn items(self) -> &'a [T] {
        if self.count == 0 {
            return &[];
        }
        // SAFETY: it is a slice's, or one that the shim keeps for the `'a` that its caller chose.
        unsafe { std::slice::from_raw_parts(self.items, self.count) }
    }
}

unsafe extern "C" {
    pub fn tnx_start() -> bool;

    pub fn tnx_hull(points: Span<'_, Float3>, reason: &mut Reason) -> Option<Shape>;
    pub fn tnx_hulls(
        pieces: Span<'_, Span<'_, Float3>>,
        thickness: f32,
        reason: &mut Reason,
    ) -> Option<Shape>;
    pub fn tnx_mesh(
        vertices: Span<'_, Float3>,
        triangles: Span<'_, [u32; 3]>,
        reason: &mut Reason,
    ) -> Option<Shape>;
    pub fn tnx_height_field(
        heights: Span<'_, f32>,
        columns: u32,
        reason: &mut Reason,
    ) -> Option<Shape>;
    pub fn tnx_release_shape(shape: Shape);
    pub fn tnx_triangles(shape: Shape, out: *mut Float3, room: usize) -> usize;

    pub fn tnx_new_system(body_room: u32, contact_room: u32, dt: f32, gravity: &Float3) -> System;
    pub fn tnx_delete_system(system: System);
    pub fn tnx_body_count(system: System) -> u32;
    pub fn tnx_load_contacts(system: System, words: Span<'_, u32>);
    pub fn tnx_save_contacts<'a>(system: System) -> Span<'a, u32>;
    pub fn tnx_begin_step(system: System, threads: u32);
    pub fn tnx_step(system: System) -> bool;
    pub fn tnx_help(system: System);
    pub fn tnx_awake<'a>(system: System, with_fallen_asleep: bool) -> Span<'a, u32>;
    pub fn tnx_touches<'a>(system: System) -> Span<'a, Touch>;
    pub fn tnx_take_other_touches<'a>(system: System) -> Span<'a, Touch>;
    pub fn tnx_hold_crowded<'a>(system: System, round: u32) -> Span<'a, u32>;

    pub fn tnx_meet_thin_movers(system: System, awake: Span<'_, u32>);
    pub fn tnx_sweeps<'a>(system: System) -> Span<'a, SweptBody>;
    pub fn tnx_within<'a>(system: System, bounds: &Bounds) -> Span<'a, u32>;

    pub fn tnx_create_body(
        system: System,
        index: u32,
        spec: &BodySpec,
        pose: &Pose,
        parts: Span<'_, Part>,
    );
    pub fn tnx_commit(system: System);
    pub fn tnx_destroy_bodies(system: System, indices: Span<'_, u32>) -> bool;

    pub fn tnx_query<'a>(
        system: System,
        query: &Query,
        shape: Option<&ShapeSpec>,
        ignored: Span<'_, u32>,
    ) -> Span<'a, Hit>;
}

//! Follows the entities whose models have lights, which are blended as the entities are.

use std::collections::BTreeMap;

use glam::{I64Vec3, Quat, Vec3, Vec4};
use tnx_core::publish::{Frame, LaneList, Page};

use super::census::{Census, MESH_COLUMN, SCALE_COLUMN};
use crate::camera_view::metres;
use crate::shot::{PlacedLamp, Shot};
use crate::timeline::Step;

const ROTATION_COLUMN: usize = 3;

/// Of one model, and the same number of its lamps in all.
const MAX_BEARERS: usize = 4096;

#[derive(Clone, Copy)]
struct Bearer {
    page: usize,
    lane: usize,
    position: I64Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl Bearer {
    fn read(contents: &Page, page: usize, lane: usize) -> Self {
        let word = |column: usize| contents.columns[column][lane] as i32;
        let triple = |first: usize| I64Vec3::from([0, 1, 2].map(|at| i64::from(word(first + at))));
        let rotation = Vec4::from([0, 1, 2, 3].map(|at| word(ROTATION_COLUMN + at) as f32));
        Self {
            page,
            lane,
            position: triple(0),
            rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
            scale: metres(triple(SCALE_COLUMN)),
        }
    }
}

/// By the word of their mesh, and then in the order of their slots.
#[derive(Default)]
pub(super) struct Bearers {
    previous: BTreeMap<u32, Vec<Bearer>>,
    newest: BTreeMap<u32, Vec<Bearer>>,
    lanes: LaneList,
}

impl Bearers {
    pub fn push(
        &mut self,
        frame: &Frame,
        census: &Census,
        step: Step,
        is_lit: impl Fn(u32) -> bool,
    ) {
        if step != Step::Revision {
            std::mem::swap(&mut self.previous, &mut self.newest);
        }
        self.newest.clear();
        for (page, uses) in census.pages.iter().enumerate() {
            for kinds in uses
                .chunk_by(|a, b| a.0 == b.0)
                .filter(|kinds| is_lit(kinds[0].0))
            {
                let (word, contents) = (kinds[0].0, frame.page(page));
                let bearers = self.newest.entry(word).or_default();
                let found = (self.lanes.of(&contents.active).iter())
                    .map(|lane| usize::from(*lane))
                    .filter(|lane| contents.columns[MESH_COLUMN][*lane] == word)
                    .take(MAX_BEARERS - bearers.len());
                bearers.extend(found.map(|lane| Bearer::read(contents, page, lane)));
            }
        }
    }

    pub fn light<'a>(
        &self,
        shot: &mut Shot,
        lamps_of: impl Fn(u32) -> Option<&'a [tnx_model::Lamp]>,
    ) {
        let lag = 1.0 - shot.blend.fraction;
        for (word, bearers) in &self.newest {
            let lamps = lamps_of(*word).unwrap_or_default();
            let earlier = self.previous.get(word).map_or(&[][..], Vec::as_slice);
            for bearer in bearers.iter().take(MAX_BEARERS / lamps.len().max(1)) {
                let slot = |bearer: &Bearer| (bearer.page, bearer.lane);
                let before = (earlier.binary_search_by_key(&slot(bearer), slot).ok())
                    .map(|at| &earlier[at])
                    .filter(|it| {
                        metres(it.position - bearer.position).length() <= shot.blend.snap_distance
                    })
                    .unwrap_or(bearer);
                let back = metres(before.position - bearer.position) * lag;
                let rotation = bearer.rotation.lerp(before.rotation, lag);
                shot.lamps.extend(lamps.iter().map(|lamp| PlacedLamp {
                    origin: bearer.position,
                    lamp: tnx_model::Lamp {
                        position: back + rotation * (lamp.position * bearer.scale),
                        direction: (rotation * (lamp.direction * bearer.scale)).normalize_or_zero(),
                        ..*lamp
                    },
                }));
            }
        }
    }
}

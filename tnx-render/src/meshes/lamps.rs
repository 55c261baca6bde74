//! Follows the entities whose models have lights, which are blended as the entities are.

use std::collections::BTreeMap;

use glam::{I64Vec3, Quat, Vec3, Vec4};
use tnx_core::publish::{Frame, LaneList, Page};

use super::usage::{MESH_COLUMN, MeshUsage, SCALE_COLUMN};
use crate::camera_view::metres;
use crate::scene_params::{PlacedLamp, SceneParams};
use crate::timeline::Step;

const ROTATION_COLUMN: usize = 3;

/// Of one model, and the same number of its lamps in all.
const MAX_LAMP_INSTANCES: usize = 4096;

#[derive(Clone, Copy)]
struct LampInstance {
    page: usize,
    lane: usize,
    position: I64Vec3,
    rotation: Quat,
    scale: Vec3,
}

impl LampInstance {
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
pub(super) struct LampInstances {
    previous: BTreeMap<u32, Vec<LampInstance>>,
    newest: BTreeMap<u32, Vec<LampInstance>>,
    lanes: LaneList,
}

impl LampInstances {
    pub fn push(
        &mut self,
        frame: &Frame,
        usage: &MeshUsage,
        step: Step,
        is_lit: impl Fn(u32) -> bool,
    ) {
        if step != Step::Revision {
            std::mem::swap(&mut self.previous, &mut self.newest);
        }
        self.newest.clear();
        for (page, uses) in usage.pages.iter().enumerate() {
            for kinds in uses
                .chunk_by(|a, b| a.0 == b.0)
                .filter(|kinds| is_lit(kinds[0].0))
            {
                let word = kinds[0].0;
                let contents = frame.page(page);
                let lamp_instances = self.newest.entry(word).or_default();
                let found = (self.lanes.of(&contents.active).iter())
                    .map(|lane| usize::from(*lane))
                    .filter(|lane| contents.columns[MESH_COLUMN][*lane] == word)
                    .take(MAX_LAMP_INSTANCES - lamp_instances.len());
                lamp_instances.extend(found.map(|lane| LampInstance::read(contents, page, lane)));
            }
        }
    }

    pub fn light<'a>(
        &self,
        params: &mut SceneParams,
        lamps_of: impl Fn(u32) -> Option<&'a [tnx_model::Lamp]>,
    ) {
        let lag = 1.0 - params.blend.fraction;
        for (word, lamp_instances) in &self.newest {
            let lamps = lamps_of(*word).unwrap_or_default();
            let earlier = self.previous.get(word).map_or(&[][..], Vec::as_slice);
            for instance in lamp_instances
                .iter()
                .take(MAX_LAMP_INSTANCES / lamps.len().max(1))
            {
                let slot = |instance: &LampInstance| (instance.page, instance.lane);
                let before = (earlier.binary_search_by_key(&slot(instance), slot).ok())
                    .map(|at| &earlier[at])
                    .filter(|it| {
                        metres(it.position - instance.position).length()
                            <= params.blend.snap_distance
                    })
                    .unwrap_or(instance);
                let back = metres(before.position - instance.position) * lag;
                let rotation = instance.rotation.lerp(before.rotation, lag);
                params.lamps.extend(lamps.iter().map(|lamp| PlacedLamp {
                    has_shadows: false,
                    origin: instance.position,
                    lamp: tnx_model::Lamp {
                        position: back + rotation * (lamp.position * instance.scale),
                        direction:
                            (rotation * (lamp.direction * instance.scale)).normalize_or_zero(),
                        ..*lamp
                    },
                }));
            }
        }
    }
}

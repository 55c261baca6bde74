//! The lights of one view, as its shaders read them. Lamps are sorted into tiles of the screen
//! here, so that a pixel pays only for those that may reach it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use tnx_core::{Sky, Sun};
use tnx_model::Reach;

use super::shadows::{Cascade, MAX_CASCADES};
use super::view::{Projection, in_metres};
use crate::camera_view::{CameraView, metres, steps};
use crate::color::linear;
use crate::scene_params::PlacedLamp;

/// In one view. With more in sight, the nearest are kept.
const MAX_LAMPS: usize = 128;

/// The shadow maps of lamps in one view. A cone takes one, and any other lamp six.
const LAMP_MAPS: usize = 16;

/// The cosine of the widest cone that one map holds.
const WIDEST_CONE: f32 = 0.35;

/// One shadow map of a lamp.
pub(super) struct LampView {
    /// From the camera's eye.
    pub position: Vec3,
    pub range: f32,
    pub projection: Projection,
}

/// Across a view, and down it.
const TILES: usize = 16;

/// As `Lamp` in `light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampUniform {
    position: Vec3,
    range: f32,
    light: Vec3,
    /// 1 for a lamp that asks for shadows, until it is given its maps.
    shadow: f32,
    /// Its dot product with the way from the lamp, extended by 1, is how fully a point is in the cone.
    cone: Vec4,
}

impl LampUniform {
    fn of(
        PlacedLamp {
            origin,
            lamp,
            has_shadows,
        }: &PlacedLamp,
        camera: &CameraView,
    ) -> Self {
        /// A directional light is a lamp this many metres away.
        const FAR: f32 = 1e6;
        let sphere = |range| Self {
            position: metres(*origin - camera.eye) + lamp.position,
            range,
            light: lamp.color,
            shadow: f32::from(*has_shadows),
            cone: Vec4::W,
        };
        match lamp.reach {
            Reach::Sphere { range } => sphere(range),
            Reach::Cone {
                range,
                inner,
                outer,
            } => Self {
                cone: lamp.direction.extend(-outer.cos()) / (inner.cos() - outer.cos()).max(1e-3),
                ..sphere(range)
            },
            Reach::Everywhere => Self {
                position: -lamp.direction * FAR,
                light: lamp.color * FAR * FAR,
                ..sphere(100.0 * FAR)
            },
        }
    }
}

/// As `Lighting` in `light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lighting {
    pub to_sun: Vec3,
    cascades: u32,
    sun: Vec3,
    pub shadow_range: f32,
    zenith: Vec3,
    haze: f32,
    horizon: Vec3,
    exposure: f32,
    ground: Vec3,
    has_lamps: u32,
    ambient: Vec3,
    shadow_step: f32,
    rect: [f32; 4],
    shadow_texels: [f32; MAX_CASCADES],
    shadow_ends: [f32; MAX_CASCADES],
    shadow_from_eye: [Mat4; MAX_CASCADES],
    pub bloom: Vec4,
    shadow_from_lamp: [Mat4; LAMP_MAPS],
    lamps: [LampUniform; MAX_LAMPS],
    tiles: [[u32; MAX_LAMPS / 32]; TILES * TILES],
}

impl Lighting {
    /// With no shadows yet. `shadow_range` is zero if there are to be none.
    pub fn new(camera: &CameraView, sun: &Sun, sky: &Sky, lamps: &[PlacedLamp]) -> Self {
        let positive = |value: tnx_core::Fixed32| value.to_num::<f32>().max(0.0);
        let brightness = positive(sun.brightness);
        let haze = positive(sky.haze);
        let mut lighting = Self {
            to_sun: metres(steps(sun.direction)).normalize_or(Vec3::Y),
            sun: linear(sun.color) * brightness,
            shadow_range: if brightness > 0.0 {
                positive(sun.shadow_range)
            } else {
                0.0
            },
            zenith: linear(sky.zenith),
            haze: if haze > 0.0 { haze.recip() } else { 0.0 },
            horizon: linear(sky.horizon),
            exposure: positive(sky.exposure),
            ground: linear(sky.ground),
            ambient: linear(sky.ambient),
            rect: camera.rect().map(|pixels| pixels as f32),
            ..Self::zeroed()
        };
        let lamps = lamps.iter().map(|lamp| LampUniform::of(lamp, camera));
        lighting.add_lamps(&Projection::of(camera), lamps);
        lighting
    }

    pub fn add_shadows(&mut self, cascades: &[Cascade], side: u32) {
        (self.cascades, self.shadow_step) = (cascades.len() as u32, (side as f32).recip());
        self.shadow_ends = [f32::MAX; MAX_CASCADES];
        for (at, cascade) in cascades.iter().enumerate() {
            self.shadow_ends[at] = cascade.end;
            self.shadow_texels[at] = cascade.texel;
            self.shadow_from_eye[at] = cascade.projection.matrix();
        }
    }

    /// Gives maps to the nearest lamps that ask for shadows, and lists them.
    pub fn add_lamp_shadows(&mut self) -> Vec<LampView> {
        let mut views = Vec::new();
        for lamp in self.lamps.iter_mut().filter(|lamp| lamp.shadow != 0.0) {
            let axis = lamp.cone.truncate();
            let cosine = -lamp.cone.w / axis.length();
            let is_cone = cosine >= WIDEST_CONE;
            let sides = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
            let (forwards, tangent, sign) = match is_cone {
                true => (
                    &[axis.normalize()][..],
                    cosine.min(0.9999).acos().tan(),
                    -1.0,
                ),
                false => (&sides[..], 1.0, 1.0),
            };
            if views.len() + forwards.len() > LAMP_MAPS {
                lamp.shadow = 0.0;
                continue;
            }
            lamp.shadow = sign * (views.len() + 1) as f32;
            for forward in forwards {
                // The margin is for the shader's filter.
                let projection = Projection::toward(*forward, tangent * 1.02);
                self.shadow_from_lamp[views.len()] = projection.matrix();
                views.push(LampView {
                    position: lamp.position,
                    range: lamp.range,
                    projection,
                });
            }
        }
        views
    }

    fn add_lamps(&mut self, projection: &Projection, lamps: impl Iterator<Item = LampUniform>) {
        let reaches =
            |lamp: &LampUniform, plane: Vec4| plane.dot(lamp.position.extend(1.0)) > -lamp.range;
        let bounds = projection.bounds();
        let mut lamps: Vec<_> = lamps
            .filter(|lamp| lamp.range > 0.0 && lamp.light != Vec3::ZERO)
            .filter(|lamp| bounds.iter().all(|plane| reaches(lamp, *plane)))
            .collect();
        let remoteness = |lamp: &LampUniform| lamp.position.length() - lamp.range;
        lamps.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));

        // The planes between tiles, facing right and down.
        let [columns, rows] = [projection.x, -projection.y].map(|axis| {
            let edge = |nth: usize| 2.0 * nth as f32 / TILES as f32 - 1.0;
            std::array::from_fn::<_, { TILES + 1 }, _>(|nth| {
                in_metres(axis - projection.w * edge(nth))
            })
        });
        for (at, lamp) in lamps.iter().take(MAX_LAMPS).enumerate() {
            let spans = |edges: &[Vec4], nth: usize| {
                reaches(lamp, edges[nth]) && reaches(lamp, -edges[nth + 1])
            };
            for row in (0..TILES).filter(|row| spans(&rows, *row)) {
                for column in (0..TILES).filter(|column| spans(&columns, *column)) {
                    self.tiles[row * TILES + column][at / 32] |= 1 << (at % 32);
                }
            }
            (self.lamps[at], self.has_lamps) = (*lamp, 1);
        }
    }
}

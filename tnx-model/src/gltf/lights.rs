//! The lights of `KHR_lights_punctual`, in tnx's units.

use std::f32::consts::PI;

use glam::{DMat4, DVec3, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual::{Light, Type};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use super::checked::{Read, item};
use crate::lamp::{Lamp, Reach};

/// The lux that show a white surface as white. Blender writes 683 lumens for a watt, so a scene
/// looks as it did there.
const WHITE_LUX: f32 = 683.0 * PI;

/// A lamp with no range ends where it adds this much.
const FAINTEST: f32 = 1.0 / 512.0;

pub(super) fn lamp(root: &Root, index: Index<Light>, transform: DMat4) -> Read<Lamp> {
    let lights = (root.extensions.as_ref()).and_then(|all| all.khr_lights_punctual.as_ref());
    let light = item(lights.map_or(&[], |all| &all.lights[..]), index, "light")?;
    let color = (Vec3::from(light.color) * light.intensity / WHITE_LUX).max(Vec3::ZERO);
    let range = (light.range).unwrap_or((color.max_element() / FAINTEST).sqrt());
    let reach = match (light.type_, &light.spot) {
        (Checked::Valid(Type::Directional), _) => Reach::Everywhere,
        (Checked::Valid(Type::Point), _) => Reach::Sphere { range },
        (Checked::Valid(Type::Spot), Some(spot)) => Reach::Cone {
            range,
            inner: spot.inner_cone_angle,
            outer: spot.outer_cone_angle,
        },
        _ => return Err(format!("light {} is of no known type", index.value())),
    };
    let direction = transform.transform_vector3(DVec3::NEG_Z);
    Ok(Lamp {
        position: transform.w_axis.truncate().as_vec3(),
        direction: direction.normalize_or(DVec3::NEG_Z).as_vec3(),
        color,
        reach,
    })
}

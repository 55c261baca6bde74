// What the drawing shaders share: the visible list, and one sun with light from sky and ground.
// All colours are linear; the target's sRGB view encodes them.

@group(0) @binding(1) var<storage, read> draws: array<Draw>;
@group(0) @binding(2) var<storage, read> visible: array<Visible>;

const TO_SUN = vec3(-0.3, 0.8124, 0.5);
const SUN_LIGHT = vec3(0.80, 0.73, 0.62);
const SKY_LIGHT = vec3(0.24, 0.29, 0.38);
const GROUND_LIGHT = vec3(0.10, 0.09, 0.08);

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn albedo(entity: Visible) -> vec3f {
    return vec3(unpack2x16unorm(entity.red_green), unpack2x16unorm(entity.blue_alpha).x);
}

fn light(normal: vec3f) -> vec3f {
    let ambient = mix(GROUND_LIGHT, SKY_LIGHT, normal.y * 0.5 + 0.5);
    return ambient + SUN_LIGHT * max(dot(normal, TO_SUN), 0.0);
}

fn project(entity: Visible, local: vec3f) -> vec4f {
    let position = entity.position + rotate(entity.rotation, local * entity.scale);
    return view.clip_from_eye * vec4(position, 1.0);
}

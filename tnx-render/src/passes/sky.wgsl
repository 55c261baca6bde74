// The background: one triangle over the whole picture, shaded by how far each ray rises.

const ZENITH = vec3(0.05, 0.14, 0.40);
const HORIZON = vec3(0.30, 0.40, 0.55);
const NADIR = vec3(0.006, 0.009, 0.020);

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Ray {
    let at = vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4(at, 0.0, 1.0), (view.forward + at.x * view.right + at.y * view.up).xyz);
}

@fragment
fn fragment(ray: Ray) -> @location(0) vec4f {
    let rise = normalize(ray.direction).y;
    // Haze gathers at the horizon, and thins faster below it, to set off what is drawn there.
    let depth = rise * select(7.0, 4.0, rise > 0.0);
    let haze = 1.0 / (1.0 + depth * depth);
    return vec4(mix(select(NADIR, ZENITH, rise > 0.0), HORIZON, haze), 1.0);
}

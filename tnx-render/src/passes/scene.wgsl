// The types that all passes share. Float positions are metres from the eye, on the world's axes.
// A shadow's view keeps the eye of its camera.

struct View {
    clip_from_eye: mat4x4f,
    // The planes that bound it, facing in.
    bounds: array<vec4f, 6>,
    // The sky shows, at a point of the picture, what lies along forward + x * right + y * up.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    // A fixed-point position near the eye.
    anchor: vec3i,
    // The length of each column of an instance buffer.
    slots: u32,
    // The eye, in metres from the anchor.
    eye: vec3f,
    blend: f32,
    // One of the camera's pixels covers x + y * distance metres.
    pixel: vec2f,
    snap_distance: f32,
    // Whether any entity has an error offset.
    has_offsets: u32,
    // Whether every line of sight is `forward`.
    is_parallel: u32,
    is_shadow: u32,
    // An entity must have a larger radius than this to be drawn.
    smallest: f32,
}

// An entity that passed the predicate, interpolated and ready to draw.
struct Visible {
    position: vec3f,
    // sRGB bytes, and alpha.
    color: u32,
    rotation: vec4f,
    scale: vec3f,
    // Bytes of metallic and roughness, then glow in 256ths.
    material: u32,
}

@group(0) @binding(0) var<uniform> view: View;

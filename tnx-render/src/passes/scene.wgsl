// The types that all passes share. Float positions are metres from the eye, on the world's axes.
// A shadow's view keeps the eye of its camera.

const PAGE_SLOTS = 1024u;

struct View {
    clip_from_eye: mat4x4f,
    // The planes that bound it, facing in.
    bounds: array<vec4f, 13>,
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
    // The picture shows the time `ticks_behind` before this tick.
    tick: u32,
    ticks_behind: f32,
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

// At a slot: its bucket, and its rank there. At a place in the visible list: the slot of an entity with a rig or a material.
struct Ticket {
    bucket: u32,
    rank: u32,
    shown_slot: u32,
}

// A frame of a rig, by its first entry, and its share of a pose.
struct Share {
    frame: u32,
    weight: f32,
}

struct Pose {
    // The root motion to take away.
    drift: vec3f,
    // How many of `body` count. With none it is at rest.
    count: u32,
    // What the upper body has in place of as much of those.
    layer: array<Share, 2>,
    body: array<Share, 8>,
}

@group(0) @binding(0) var<uniform> view: View;

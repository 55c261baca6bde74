// The types that all passes share. Float positions are metres from the eye, on the world's axes.

struct View {
    clip_from_eye: mat4x4f,
    // The inward normals of the four planes through the eye that bound the picture.
    sides: array<vec4f, 4>,
    // The ray through a point of the picture is forward + x * right + y * up.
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
    snap_distance: f32,
    // Whether any entity has an error offset.
    has_offsets: u32,
}

// An entity that passed the predicate, interpolated and ready to draw.
struct Visible {
    position: vec3f,
    // Linear colour, 16 bits a channel.
    red_green: u32,
    rotation: vec4f,
    scale: vec3f,
    blue_alpha: u32,
}

// The arguments of one mesh's indexed indirect draw, then its range of the visible list.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // How many entities one instance draws.
    batch: u32,
    first_visible: u32,
    visible_count: u32,
}

@group(0) @binding(0) var<uniform> view: View;

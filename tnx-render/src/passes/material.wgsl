// What a game's own material is given.

@group(0) @binding(4) var<storage, read> newest: array<i32>;
// For each page, those of its animators and of its material parameters.
@group(0) @binding(5) var<storage, read> extra_pages: array<vec2u>;

struct MaterialInput {
    // In the model's own space, once it is posed.
    position: vec3f,
    // There too in `custom_vertex`. In `custom_surface` it is on the world's axes.
    normal: vec3f,
    uv: vec2f,
    // Seconds of the game. It starts again at 2,048.
    time: f32,
    params: array<f32, 8>,
}

fn material_input(slot: u32, position: vec3f, normal: vec3f, uv: vec2f) -> MaterialInput {
    let time = (f32(view.tick % (2048u * 512u)) - view.ticks_behind) / 512.0;
    var input = MaterialInput(position, normal, uv, time, array<f32, 8>());
    let page = extra_pages[slot / PAGE_SLOTS].y;
    if page != 0xffffffffu {
        for (var at = 0u; at < 8u; at++) {
            input.params[at] = f32(newest[at * view.slots + page * PAGE_SLOTS + slot % PAGE_SLOTS]) / 16384.0;
        }
    }
    return input;
}

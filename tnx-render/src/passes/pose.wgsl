// Turns each `Animator` into the baked frames that its pose is a mix of. `animator.rs` in tnx-core describes its words.

struct ClipRow {
    travel: vec3f,
    mesh: u32,
    id: u32,
    first: u32,
    frames: u32,
    stride: u32,
}

// For each page, those of its animators and of its material parameters.
@group(0) @binding(2) var<storage, read> extra_pages: array<vec2u>;
// Sorted by mesh and id. Each mesh has a rest pose, whose id is 0.
@group(0) @binding(3) var<storage, read> clips: array<ClipRow>;
@group(0) @binding(4) var<storage, read_write> poses: array<Pose>;

const NO_PAGE = 0xffffffffu;
const MAIN = 0u;
const FADED = 5u;
const LAYER = 10u;
const ONCE = 1u;
const IN_PLACE = 2u;
const ROUND = 1u << 30u;

// The last row that is not after this mesh and id.
fn row_before(mesh: u32, id: u32) -> ClipRow {
    var low = 0u;
    var high = arrayLength(&clips);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if clips[middle].mesh < mesh || (clips[middle].mesh == mesh && clips[middle].id <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return clips[low];
}

// A clip that the mesh lacks is its rest pose.
fn find_clip(mesh: u32, word: u32) -> ClipRow {
    let row = row_before(mesh, word >> 8u);
    if row.id == word >> 8u {
        return row;
    }
    return row_before(mesh, 0u);
}

fn ticks_since(start: i32) -> f32 {
    return f32(i32(view.tick) - start) - view.ticks_behind;
}

fn progress(clip: u32, start: i32, phase: i32, rate: i32) -> f32 {
    let per_tick = f32(rate) / f32(ROUND);
    if (clip & ONCE) != 0u {
        return saturate(f32(phase) / f32(ROUND) + ticks_since(start) * per_tick);
    }
    // In integers, so that it is as smooth after a week as at first.
    let at_tick = u32(phase + (i32(view.tick) - start) * rate) % ROUND;
    return fract(f32(at_tick) / f32(ROUND) - view.ticks_behind * per_tick);
}

// How far a clip's fade has come after these ticks, eased.
fn fade(clip: u32, ticks: f32) -> f32 {
    return smoothstep(0.0, max(f32((clip >> 2u) & 63u) * 16.0, 1e-3), ticks);
}

fn frames_around(clip: ClipRow, share: f32, weight: f32) -> array<Share, 2> {
    let at = share * f32(clip.frames - 1u);
    let frame = u32(at);
    return array(
        Share(clip.first + frame * clip.stride, weight * (1.0 - fract(at))),
        Share(clip.first + min(frame + 1u, clip.frames - 1u) * clip.stride, weight * fract(at)),
    );
}

var<private> count: u32;
var<private> drift: vec3f;

fn add_clip(slot: u32, clip: ClipRow, flags: u32, share: f32, weight: f32) {
    if weight > 0.0 {
        let frames = frames_around(clip, share, weight);
        poses[slot].body[count] = frames[0];
        poses[slot].body[count + 1u] = frames[1];
        count += 2u;
        drift += clip.travel * select(0.0, share * weight, (flags & IN_PLACE) != 0u);
    }
}

fn add_track(slot: u32, mesh: u32, own: u32, track: u32, weight: f32) {
    let clip = u32(newest_word(track, own));
    let share = progress(clip, newest_word(track + 1u, own), newest_word(track + 2u, own), newest_word(track + 3u, own));
    let partner = u32(newest_word(track + 4u, own));
    let blend = f32(partner & 255u) / 255.0;
    add_clip(slot, find_clip(mesh, clip), clip, share, weight * (1.0 - blend));
    if blend > 0.0 {
        add_clip(slot, find_clip(mesh, partner), clip, share, weight * blend);
    }
}

fn layer_of(mesh: u32, own: u32) -> array<Share, 2> {
    let clip = u32(newest_word(LAYER, own));
    let start = newest_word(LAYER + 1u, own);
    let rate = newest_word(LAYER + 2u, own);
    let row = find_clip(mesh, clip);
    if row.id == 0u {
        return array<Share, 2>();
    }
    let ticks = ticks_since(start);
    var weight = select(fade(clip, ticks), 1.0, (clip & IN_PLACE) != 0u);
    if (clip & ONCE) != 0u {
        weight *= 1.0 - fade(clip, ticks - f32(ROUND) / f32(max(rate, 1)));
    }
    return frames_around(row, progress(clip, start, 0, rate), weight);
}

@compute @workgroup_size(256)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if !flag(ACTIVE_PLANE, slot) {
        return;
    }
    let page = extra_pages[slot / PAGE_SLOTS].x;
    let mesh = u32(newest_word(MESH, slot));
    if page == NO_PAGE || row_before(mesh, 0u).mesh != mesh {
        poses[slot].count = 0u;
        return;
    }
    let own = page * PAGE_SLOTS + slot % PAGE_SLOTS;
    var weight = 1.0;
    // The first clip has nothing to fade from.
    if newest_word(FADED, own) != 0 {
        weight = fade(u32(newest_word(MAIN, own)), ticks_since(newest_word(FADED + 1u, own)));
    }
    add_track(slot, mesh, own, MAIN, weight);
    if weight < 1.0 {
        add_track(slot, mesh, own, FADED, 1.0 - weight);
    }
    poses[slot].drift = drift;
    poses[slot].count = count;
    poses[slot].layer = layer_of(mesh, own);
}

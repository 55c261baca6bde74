// Turns fixed-point columns into a dense list of visible entities, sorted by bucket, and the draws
// for it. `predicate` gives each survivor a bucket and a rank in it, `allot` gives each bucket its
// range of the list, and `compact` fills it. `meshes/table.rs` says what a bucket is.

struct MeshRow {
    extent: vec3f,
    word: u32,
    half_size: vec3f,
    // Bits that say whether it has a rig, and a material.
    flags: u32,
    // The size on screen below which each level is drawn. Zero for the first, and for any it lacks.
    below_pixels: array<vec4f, 2>,
}

struct Bucket {
    ranks: atomic<u32>,
    first: u32,
    count: u32,
}

// The arguments of an indexed indirect draw, then what it draws.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    // How many entities one instance draws.
    batch: u32,
    bucket: u32,
    first_visible: u32,
    visible_count: u32,
}

@group(0) @binding(2) var<storage, read> previous: array<i32>;
@group(0) @binding(3) var<storage, read_write> tickets: array<Ticket>;
@group(0) @binding(4) var<storage, read_write> buckets: array<Bucket>;
@group(0) @binding(5) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(6) var<storage, read_write> visible: array<Visible>;
@group(0) @binding(8) var<storage, read> meshes: array<MeshRow>;

const METRES_PER_STEP = 1.0 / 16384.0;
const KINDS = 4u;
const RIGGED = 1u;
const BUCKETS_PER_MESH = 5u * KINDS;
const CULLED = 0xffffffffu;

fn newest_triple(column: u32, slot: u32) -> vec3i {
    let at = column * view.slots + slot;
    return vec3(newest[at], newest[at + view.slots], newest[at + 2u * view.slots]);
}

fn previous_triple(column: u32, slot: u32) -> vec3i {
    let at = column * view.slots + slot;
    return vec3(previous[at], previous[at + view.slots], previous[at + 2u * view.slots]);
}

// Subtracts in integers, so that only the difference is rounded, and in two halves, so that points
// at opposite ends of the world do not overflow.
fn metres_between(start: vec3i, end: vec3i) -> vec3f {
    let high = (end >> vec3(8u)) - (start >> vec3(8u));
    let low = (end & vec3(255)) - (start & vec3(255));
    return (vec3f(high) * 256.0 + vec3f(low)) * METRES_PER_STEP;
}

struct Placement {
    position: vec3f,
    scale: vec3f,
    // The share of the previous frame: zero for an entity that is not interpolated.
    lag: f32,
    // Where its error offsets are.
    entry: u32,
}

fn place(slot: u32) -> Placement {
    let position = newest_triple(POSITION, slot);
    var placed = Placement(
        metres_between(view.anchor, position) - view.eye,
        vec3f(newest_triple(SCALE, slot)) * METRES_PER_STEP,
        0.0,
        find_entry(slot),
    );
    var offset_back = vec3(0.0);
    if placed.entry != NO_ENTRY {
        let offset = read_offset(placed.entry + NEWEST_OFFSET).position;
        placed.position += offset;
        offset_back = read_offset(placed.entry + PREVIOUS_OFFSET).position - offset;
    }
    if view.blend < 1.0 && !flag(TELEPORTED_PLANE, slot) {
        let back = metres_between(position, previous_triple(POSITION, slot)) + offset_back;
        if length(back) <= view.snap_distance {
            placed.lag = 1.0 - view.blend;
            placed.position += back * placed.lag;
            let scale = vec3f(previous_triple(SCALE, slot)) * METRES_PER_STEP;
            // A sign flips at once, as the bucket does.
            let signs = select(vec3(1.0), vec3(-1.0), placed.scale < vec3(0.0));
            placed.scale = signs * mix(abs(placed.scale), abs(scale), placed.lag);
        }
    }
    return placed;
}

fn orient(slot: u32, lag: f32, entry: u32) -> vec4f {
    var rotation = vec4f(vec4(newest_triple(ROTATION, slot), newest_word(ROTATION + 3u, slot)));
    if entry != NO_ENTRY {
        rotation = turned(rotation, read_offset(entry + NEWEST_OFFSET));
    }
    if lag > 0.0 {
        let w = previous[(ROTATION + 3u) * view.slots + slot];
        var before = vec4f(vec4(previous_triple(ROTATION, slot), w));
        if entry != NO_ENTRY {
            before = turned(before, read_offset(entry + PREVIOUS_OFFSET));
        }
        // A quaternion and its negative are one rotation: take the short way round.
        rotation = mix(rotation, select(before, -before, dot(before, rotation) < 0.0), lag);
    }
    if dot(rotation, rotation) < 1.0 {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    return normalize(rotation);
}

// The row of a mesh's word, or else the last, which is the placeholder's.
fn find_mesh(word: u32) -> u32 {
    let last = arrayLength(&meshes) - 1u;
    var low = 0u;
    var high = last;
    while low < high {
        let middle = (low + high) / 2u;
        if meshes[middle].word < word {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return select(last, low, meshes[low].word == word);
}

fn in_view(centre: vec3f, radius: f32) -> bool {
    var least = 0.0;
    for (var at = 0u; at < 13u; at++) {
        least = min(least, dot(view.bounds[at], vec4(centre, 1.0)));
    }
    return least > -radius;
}

fn choose_bucket(slot: u32) -> u32 {
    let alpha = u32(newest_word(COLOR, slot)) >> 24u;
    // What is see-through casts no shadow.
    if !flag(ACTIVE_PLANE, slot) || alpha < select(1u, 255u, view.is_shadow != 0u) {
        return CULLED;
    }
    let placed = place(slot);
    let row = find_mesh(u32(newest_word(MESH, slot)));
    let radius = length(meshes[row].extent * placed.scale);
    if radius <= view.smallest || !in_view(placed.position, radius) {
        return CULLED;
    }
    // The mesh that holds a lamp would hide it.
    if view.is_shadow != 0u && view.is_parallel == 0u && length(placed.position) < 0.02 {
        return CULLED;
    }
    var pixel = view.pixel.x + view.pixel.y * length(placed.position);
    let size = vec4(2.0 * length(meshes[row].half_size * placed.scale));
    // A character's shadow is soft, and has little detail to lose. That of a near one keeps its limbs.
    if view.is_shadow != 0u && (meshes[row].flags & RIGGED) != 0u {
        pixel = select(3.0 * pixel, min(3.0 * pixel, size.x / 32.0), size.x > 64.0 * pixel);
    }
    let below = meshes[row].below_pixels;
    let level = dot(vec4u(size < below[0] * pixel) + vec4u(size < below[1] * pixel), vec4(1u));
    let signs = newest_triple(SCALE, slot);
    let is_mirrored = (signs.x ^ signs.y ^ signs.z) < 0;
    return row * BUCKETS_PER_MESH + KINDS * level + 2u * u32(is_mirrored) + u32(alpha < 255u);
}

@compute @workgroup_size(256)
fn predicate(@builtin(global_invocation_id) id: vec3u) {
    let bucket = choose_bucket(id.x);
    tickets[id.x].bucket = bucket;
    if bucket != CULLED {
        tickets[id.x].rank = atomicAdd(&buckets[bucket].ranks, 1u);
    }
}

const ALLOTTERS = 64u;
var<workgroup> shares: array<u32, ALLOTTERS>;

// Each thread takes every 64th bucket, and its ranges follow those of the threads before it.
@compute @workgroup_size(ALLOTTERS)
fn allot(@builtin(local_invocation_index) thread: u32) {
    var share = 0u;
    for (var at = thread; at < arrayLength(&buckets); at += ALLOTTERS) {
        buckets[at].count = atomicExchange(&buckets[at].ranks, 0u);
        share += buckets[at].count;
    }
    shares[thread] = share;
    workgroupBarrier();
    var first = 0u;
    for (var other = 0u; other < thread; other++) {
        first += shares[other];
    }
    for (var at = thread; at < arrayLength(&buckets); at += ALLOTTERS) {
        buckets[at].first = first;
        first += buckets[at].count;
    }
    storageBarrier();
    for (var at = thread; at < arrayLength(&draws); at += ALLOTTERS) {
        let bucket = draws[at].bucket;
        draws[at].first_visible = buckets[bucket].first;
        draws[at].visible_count = buckets[bucket].count;
        draws[at].instance_count = (buckets[bucket].count + draws[at].batch - 1u) / draws[at].batch;
    }
}

@compute @workgroup_size(256)
fn compact(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    let bucket = tickets[slot].bucket;
    if bucket == CULLED {
        return;
    }
    let at = buckets[bucket].first + tickets[slot].rank;
    let flags = meshes[bucket / BUCKETS_PER_MESH].flags;
    if flags != 0u {
        tickets[at].shown_slot = slot;
    }
    var placed = place(slot);
    // The coarser level that casts its shadow would stick out of it, and shade it.
    if view.is_shadow != 0u && (flags & RIGGED) != 0u {
        let away = select(normalize(placed.position), view.forward.xyz, view.is_parallel != 0u);
        let size = length(meshes[bucket / BUCKETS_PER_MESH].half_size * placed.scale);
        placed.position += away * min(10.0 * (view.pixel.x + view.pixel.y * length(placed.position)), size / 2.0);
    }
    visible[at] = Visible(
        placed.position,
        u32(newest_word(COLOR, slot)),
        orient(slot, placed.lag, placed.entry),
        placed.scale,
        u32(newest_word(MATERIAL, slot)),
    );
}

// Turns fixed-point columns into a dense list of visible entities, sorted by mesh, and the draws
// for it. `predicate` gives each survivor a ticket, `allot` gives each mesh its range of the list,
// and `compact` fills it.

@group(0) @binding(1) var<storage, read> newest: array<i32>;
@group(0) @binding(2) var<storage, read> previous: array<i32>;
// For each slot: its mesh above RANK_BITS and its place among that mesh's entities below.
@group(0) @binding(3) var<storage, read_write> tickets: array<u32>;
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(6) var<storage, read_write> visible: array<Visible>;

const POSITION = 0u;
const ROTATION = 3u;
const MESH = 7u;
const SCALE = 8u;
const COLOR = 11u;
const COLUMNS = 12u;
const ACTIVE_PLANE = 0u;
const WARPED_PLANE = 1u;

const METRES_PER_STEP = 1.0 / 16384.0;
const RANK_BITS = 22u;
const CULLED = 0xffffffffu;

fn flag(plane: u32, slot: u32) -> bool {
    let word = newest[COLUMNS * view.slots + (plane * view.slots + slot) / 32u];
    return ((word >> (slot % 32u)) & 1) != 0;
}

fn newest_word(column: u32, slot: u32) -> i32 {
    return newest[column * view.slots + slot];
}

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
    if view.blend < 1.0 && !flag(WARPED_PLANE, slot) {
        let back = metres_between(position, previous_triple(POSITION, slot)) + offset_back;
        if length(back) <= view.snap_distance {
            placed.lag = 1.0 - view.blend;
            placed.position += back * placed.lag;
            let scale = vec3f(previous_triple(SCALE, slot)) * METRES_PER_STEP;
            placed.scale = mix(placed.scale, scale, placed.lag);
        }
    }
    placed.scale = abs(placed.scale);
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

fn in_view(placed: Placement) -> bool {
    let p = placed.position;
    let inside = min(
        min(dot(view.sides[0].xyz, p), dot(view.sides[1].xyz, p)),
        min(dot(view.sides[2].xyz, p), dot(view.sides[3].xyz, p)),
    );
    // Every mesh fits in the unit cube.
    let radius = length(placed.scale) / 2.0;
    return min(inside, dot(view.forward.xyz, p)) > -radius;
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    let curve = pow((color + 0.055) / 1.055, vec3(2.4));
    return select(curve, color / 12.92, color <= vec3(0.04045));
}

@compute @workgroup_size(256)
fn predicate(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    var ticket = CULLED;
    if flag(ACTIVE_PLANE, slot) && in_view(place(slot)) {
        let named = u32(newest_word(MESH, slot));
        // A mesh that does not exist shows as a cube.
        let mesh = select(0u, named, named < arrayLength(&draws));
        ticket = (mesh << RANK_BITS) | atomicAdd(&counts[mesh], 1u);
    }
    tickets[slot] = ticket;
}

@compute @workgroup_size(1)
fn allot() {
    var first = 0u;
    for (var mesh = 0u; mesh < arrayLength(&draws); mesh++) {
        let count = atomicExchange(&counts[mesh], 0u);
        let batch = draws[mesh].batch;
        draws[mesh].instance_count = (count + batch - 1u) / batch;
        draws[mesh].first_visible = first;
        draws[mesh].visible_count = count;
        first += count;
    }
}

@compute @workgroup_size(256)
fn compact(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    let ticket = tickets[slot];
    if ticket == CULLED {
        return;
    }
    let placed = place(slot);
    let srgb = unpack4x8unorm(u32(newest_word(COLOR, slot)));
    let color = linear_from_srgb(srgb.rgb);
    let rank = ticket & ((1u << RANK_BITS) - 1u);
    visible[draws[ticket >> RANK_BITS].first_visible + rank] = Visible(
        placed.position,
        pack2x16unorm(color.rg),
        orient(slot, placed.lag, placed.entry),
        placed.scale,
        pack2x16unorm(vec2(color.b, srgb.a)),
    );
}

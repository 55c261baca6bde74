// Moves a vertex to its entity's pose. `rig.rs` in tnx-model describes the table.

@group(0) @binding(2) var<storage, read> tickets: array<Ticket>;
@group(0) @binding(3) var<storage, read> poses: array<Pose>;
@group(1) @binding(11) var<storage, read> rig: array<vec4u>;

override IS_RIGGED = false;
override HAS_MATERIAL = false;

const UPPER = 1u << 15u;

fn rig_floats(at: u32) -> vec4f {
    return bitcast<vec4f>(rig[at]);
}

// Each column is a row of the joint's transform, so a point goes on its left.
fn joint_in(frame: u32, place: u32) -> mat3x4f {
    return mat3x4(rig_floats(frame + place), rig_floats(frame + place + 1u), rig_floats(frame + place + 2u));
}

fn body_joint(slot: u32, place: u32) -> mat3x4f {
    let count = poses[slot].count;
    if count == 0u {
        return joint_in(rig[0].x, place);
    }
    var sum = mat3x4f();
    for (var at = 0u; at < count; at++) {
        let share = poses[slot].body[at];
        sum += joint_in(share.frame, place) * share.weight;
    }
    return sum;
}

fn linear_part(joint: mat3x4f) -> mat3x3f {
    return mat3x3(joint[0].xyz, joint[1].xyz, joint[2].xyz);
}

// The inverse times the determinant, transposed: it turns normals.
fn cofactors(rows: mat3x3f) -> mat3x3f {
    return mat3x3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
}

// `inner`, and then `outer`.
fn chain(inner: mat3x4f, outer: mat3x4f) -> mat3x4f {
    return mat4x4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

fn undone(joint: mat3x4f) -> mat3x4f {
    let back = transpose(cofactors(linear_part(joint))) * (1.0 / determinant(linear_part(joint)));
    let shift = -vec3(joint[0].w, joint[1].w, joint[2].w) * back;
    return mat3x4(vec4(back[0], shift.x), vec4(back[1], shift.y), vec4(back[2], shift.z));
}

fn joint_of(slot: u32, joint: u32) -> mat3x4f {
    let place = joint % UPPER;
    let body = body_joint(slot, place);
    if (joint & UPPER) == 0u || poses[slot].count == 0u {
        return body;
    }
    let layer = poses[slot].layer;
    let weight = layer[0].weight + layer[1].weight;
    if weight <= 0.0 {
        return body;
    }
    // The layer's upper body sits on the waist of the other clips.
    let later = layer[1].weight / weight;
    let own = joint_in(layer[0].frame, place) * (1.0 - later) + joint_in(layer[1].frame, place) * later;
    let waist = joint_in(layer[0].frame, 0u) * (1.0 - later) + joint_in(layer[1].frame, 0u) * later;
    return chain(chain(own, undone(waist)), body_joint(slot, 0u)) * weight + body * (1.0 - weight);
}

fn morph_weights(slot: u32, place: u32) -> vec4f {
    var sum = select(vec4(0.0), rig_floats(rig[0].x + place), poses[slot].count == 0u);
    for (var at = 0u; at < poses[slot].count; at++) {
        let share = poses[slot].body[at];
        sum += rig_floats(share.frame + place) * share.weight;
    }
    return sum;
}

// It is known only where a rig or a material needs it.
fn slot_of(vertex: Vertex) -> u32 {
    if IS_RIGGED || HAS_MATERIAL {
        return tickets[vertex.range.x + vertex.instance].shown_slot;
    }
    return 0u;
}

fn posed(source: Vertex) -> Vertex {
    var vertex = source;
    if IS_RIGGED {
        vertex = skinned(source);
    }
    if HAS_MATERIAL {
        vertex.position = custom_vertex(material_input(slot_of(vertex), vertex.position, vertex.normal, vertex.uvs.xy));
    }
    return vertex;
}

fn skinned(source: Vertex) -> Vertex {
    var vertex = source;
    let slot = slot_of(vertex);
    let binding = rig[vertex.binding];
    for (var morph = 0u; morph < binding.w; morph++) {
        let at = vertex.binding + 1u + 2u * morph;
        let weight = morph_weights(slot, rig[at].w)[rig[at + 1u].w];
        vertex.position += rig_floats(at).xyz * weight;
        vertex.normal += rig_floats(at + 1u).xyz * weight;
    }
    let joints = vec4(binding.x & 0xffffu, binding.x >> 16u, binding.y & 0xffffu, binding.y >> 16u);
    let weights = unpack4x8unorm(binding.z) / dot(unpack4x8unorm(binding.z), vec4(1.0));
    var skin = mat3x4f();
    // The heaviest come first.
    for (var nth = 0u; nth < 4u && weights[nth] > 0.0; nth++) {
        skin += joint_of(slot, joints[nth]) * weights[nth];
    }
    vertex.position = vec4(vertex.position, 1.0) * skin - select(poses[slot].drift, vec3(0.0), poses[slot].count == 0u);
    vertex.normal = vertex.normal * cofactors(linear_part(skin));
    vertex.tangent = vec4(vertex.tangent.xyz * linear_part(skin), vertex.tangent.w);
    return vertex;
}

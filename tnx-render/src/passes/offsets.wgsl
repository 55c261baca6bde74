// Finds the error offsets of a corrected entity. The buffer starts with the word at which each
// page's entries begin, and one more for the end. An entry is a slot, its offset in the previous
// frame and its offset in the newest. Entries are sorted by slot.

@group(0) @binding(7) var<storage, read> offsets: array<u32>;

const ENTRY_WORDS = 11u;
const PREVIOUS_OFFSET = 1u;
const NEWEST_OFFSET = 6u;
const NO_ENTRY = 0u;

struct Offset {
    position: vec3f,
    rotation: vec4f,
}

// The word at which the slot's entry starts.
fn find_entry(slot: u32) -> u32 {
    if view.has_offsets == 0u {
        return NO_ENTRY;
    }
    var first = offsets[slot / PAGE_SLOTS];
    var count = (offsets[slot / PAGE_SLOTS + 1u] - first) / ENTRY_WORDS;
    while count > 0u {
        let half = count / 2u;
        let middle = first + half * ENTRY_WORDS;
        if offsets[middle] == slot {
            return middle;
        }
        if offsets[middle] < slot {
            first = middle + ENTRY_WORDS;
            count -= half + 1u;
        } else {
            count = half;
        }
    }
    return NO_ENTRY;
}

fn read_offset(at: u32) -> Offset {
    return Offset(
        bitcast<vec3f>(vec3(offsets[at], offsets[at + 1u], offsets[at + 2u])),
        vec4(unpack2x16snorm(offsets[at + 3u]), unpack2x16snorm(offsets[at + 4u])),
    );
}

// `rotation`, and then the offset's.
fn turned(rotation: vec4f, offset: Offset) -> vec4f {
    let a = offset.rotation;
    let b = select(rotation, vec4(0.0, 0.0, 0.0, 1073741824.0), all(rotation == vec4(0.0)));
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

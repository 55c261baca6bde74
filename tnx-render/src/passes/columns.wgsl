// Reads the newest instance buffer, as `upload/layout.rs` lays it out.

@group(0) @binding(1) var<storage, read> newest: array<i32>;

const POSITION = 0u;
const ROTATION = 3u;
const MESH = 7u;
const SCALE = 8u;
const COLOR = 11u;
const MATERIAL = 12u;
const COLUMNS = 13u;
const ACTIVE_PLANE = 0u;
const TELEPORTED_PLANE = 1u;

fn flag(plane: u32, slot: u32) -> bool {
    let word = newest[COLUMNS * view.slots + (plane * view.slots + slot) / 32u];
    return ((word >> (slot % 32u)) & 1) != 0;
}

fn newest_word(column: u32, slot: u32) -> i32 {
    return newest[column * view.slots + slot];
}

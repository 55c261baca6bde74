// Spreads a packet of changed slots over an instance buffer, one workgroup to a page.
// `pack.rs` describes the packet and `layout.rs` the buffer.

@group(0) @binding(0) var<storage, read> packet: array<u32>;
@group(0) @binding(1) var<storage, read_write> instances: array<u32>;

const BLOCK_SLOTS = 1024u;
const PAGE_WORDS = 13u * BLOCK_SLOTS + 2u * 32u;
const THREADS = 32u;

@compute @workgroup_size(THREADS)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slots = arrayLength(&instances) / PAGE_WORDS * BLOCK_SLOTS;
    let header = group.x * 4u;
    let page = packet[header];
    let columns = packet[header + 1u];
    let count = packet[header + 2u];
    let body = packet[header + 3u];
    for (var item = thread; item < count; item += THREADS) {
        var source = body + item;
        let slot = page * BLOCK_SLOTS + packet[source];
        for (var left = columns; left != 0u; left &= left - 1u) {
            source += count;
            instances[firstTrailingBit(left) * slots + slot] = packet[source];
        }
    }
}

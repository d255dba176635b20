// A copy of every STRIDE-th word, so that neighbouring threads ask for words that lie so far apart.

@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> destination: array<u32>;

// src/gpu/copy.rs has the same sizes.
const WORKGROUP = 256u;
// A thread asks for all its words before it waits for any, as one of the plain copy does.
const THREAD_WORDS = 4u;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let first = (group.y * groups.x + group.x) * WORKGROUP * THREAD_WORDS + thread;
    let at = (first + WORKGROUP * vec4u(0u, 1u, 2u, 3u)) * STRIDE;
    if at.w < arrayLength(&source) {
        let words = vec4u(source[at.x], source[at.y], source[at.z], source[at.w]);
        destination[at.x] = words.x;
        destination[at.y] = words.y;
        destination[at.z] = words.z;
        destination[at.w] = words.w;
    }
}

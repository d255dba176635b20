// A plain copy: the most that memory can do for a kernel that reads and writes every byte once.

@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> destination: array<vec4u>;

// src/gpu/copy.rs has the same size.
const WORKGROUP = 256u;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = thread.y * groups.x * WORKGROUP + thread.x;
    if index < arrayLength(&source) {
        destination[index] = source[index];
    }
}

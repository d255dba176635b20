// Adds the present fields to their sums over time: ux, uy and the pressure at each site of a rectangle of whole rows.
//
// The sums are in the case's units and in f64, as the host would keep them. src/gpu/kept.rs writes the numbers that
// come before them.

alias Output = f64;

const VELOCITY_UNIT = 0u;
const PRESSURE_UNIT = 1u;
// The level of pressure at the first site, and its rise from one column and from one row to the next.
const LEVEL = 2u;
const RISE_IN_X = 3u;
const RISE_IN_Y = 4u;
const FIRST_SUM = 5u;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let rectangle = enter_rectangle(0u);
    let index = group_index(group, groups) * WORKGROUP + thread;
    let place = vec2u(index % NX, index / NX);
    let site = index_of(place.x, rectangle.y + place.y);
    if place.y >= rectangle.w || (flags_at(site) & SOLID) != 0u {
        return;
    }
    let moments = vec3<f64>(flow_moments(site_at(site)));
    let level = destination[LEVEL] + (f64(place.x) * destination[RISE_IN_X] + f64(place.y) * destination[RISE_IN_Y]);
    let first = FIRST_SUM + 3u * index;
    destination[first] += moments.y * destination[VELOCITY_UNIT];
    destination[first + 1u] += moments.z * destination[VELOCITY_UNIT];
    destination[first + 2u] += moments.x * destination[PRESSURE_UNIT] + level;
}

// Finds the pieces that are near each tile, a thread for each, and lists the tiles that a pass must compute again.
//
// The pass has been taken as if no body moved. What a surface changes spreads by a site a step, so the tiles within
// that distance are wrong. To get those right, the earlier steps need the tiles round them too.

alias Word = u32;
alias Output = u32;

// From a site to its furthest neighbour.
const STRIDE = 1.4143;
// Rows wrap round the domain in a halo, even at a side.
const WRAPS = vec2(PERIODIC_IN_X, PERIODIC_IN_Y || ROWS_WRAP);

// To the circle or the rectangle round a piece, and below zero within that. It changes no faster than the point does.
fn distance_to(piece: Piece, point: Vector) -> Real {
    if is_kind(piece, IS_CIRCLE) {
        return sqrt(dot(point, point)) - piece.half_size.x;
    }
    let beyond = max(abs(point) - piece.half_size, Vector());
    return sqrt(dot(beyond, beyond));
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = group_index(group, groups) * WORKGROUP + thread;
    if tile >= TILES {
        return;
    }
    let half_side = Real(0.5 * f32(TILE_SIDE - 1u));
    let middle = point_of(corner_of(tile)) + half_side;
    let tile_radius = STRIDE * half_side;
    let near = tile_radius + LINK_REACH;
    let spread = STRIDE * Real(stage.steps - 1u);
    let furthest = near + 2.0 * (spread + tile_radius);
    var nearest = furthest;
    var bits = 0u;
    for (var index = 0u; index < PIECES; index++) {
        let piece = piece_at(index);
        let placement = bodies.placements[piece.body];
        let reach = furthest + placement.travel;
        let images = images_of(piece, placement.whole, placement.before, middle, reach, WRAPS);
        var is_near = is_kind(piece, IS_INVERTED);
        for (var y = images.first.y; y <= images.last.y; y++) {
            for (var x = images.first.x; x <= images.last.x; x++) {
                let distance = distance_to(piece, seen_in(piece, placement.before, offset_of(images, vec2i(x, y))));
                is_near |= distance - placement.travel <= near;
                nearest = min(nearest, abs(distance) - placement.travel);
            }
        }
        bits |= u32(is_near) << (index % 32u);
        if index % 32u == 31u || index + 1u == PIECES {
            bodies.tile_words[FIRST_PIECE_WORD + tile * PIECE_WORDS + index / 32u] = bits;
            bits = 0u;
        }
    }
    var steps = min(u32(ceil((furthest - nearest) / STRIDE)), stage.steps - 1u);
    if nearest <= near + spread {
        steps = stage.steps;
    }
    if steps > 0u {
        let entry = ENTRY_WORDS * atomicAdd(&counters[LISTED], 1u);
        bodies.tile_words[entry] = tile;
        bodies.tile_words[entry + 1u] = steps;
    }
}

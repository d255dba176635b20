// What one site sees of the moving bodies in one step. src/motion/sight.rs has the same.
//
// A step waits for its slowest thread, which is the one with the most edges near it. So an edge is met without a
// branch, along all four lines of links at once, and no array has an index that is not a constant.

// No body has this number.
const NOBODY = 0xffffffffu;

struct Neighbour {
    body: u32,
    // From its pivot to the site.
    arm: Vector,
}

struct Cut {
    neighbour: Neighbour,
    q: Real,
    length: Real,
}

struct Sight {
    covering: Neighbour,
    passing: Neighbour,
    // As a site's flags.
    cut_links: u32,
}

// Of the last look, by the population that would arrive along the link.
var<private> cuts: array<Cut, FLOW_WIDTH>;
var<private> sight: Sight;

fn link_bit(i: u32) -> u32 {
    return (1u << i) >> 1u;
}

fn placement_of(body: u32) -> Placement {
    return bodies.placements[stage.level * BODIES + body];
}

// A number for each line of links: east, north, north-east and south-east.
alias ByLine = vec4<Real>;

// The nearest places at which the lines meet one piece, to one side of the site.
struct Meetings {
    q: ByLine,
    facing: ByLine,
}

fn nearer(known: Meetings, q: ByLine, facing: ByLine, is_met: vec4<bool>) -> Meetings {
    let is_nearer = is_met & (q < known.q);
    return Meetings(select(known.q, q, is_nearer), select(known.facing, facing, is_nearer));
}

fn look_at(piece: Piece, placement: Placement, axes: Axes, offset: Vector) {
    let own = seen_in(piece, axes, offset);
    let neighbour = Neighbour(piece.body, offset - axes.part);
    let east = turned_back(axes.turn, Vector(1.0, 0.0));
    let north = leftwards(east);
    let xs = ByLine(east.x, north.x, east.x + north.x, east.x - north.x);
    let ys = ByLine(east.y, north.y, east.y + north.y, east.y - north.y);
    // The way that the site takes through the body's axes.
    let way = seen_in(piece, placement.after, offset) - own;

    var behind = Meetings(ByLine(1.0), ByLine(0.0));
    var ahead = behind;
    var is_passed = false;
    var winding = 0;
    if is_kind(piece, IS_CIRCLE) {
        let radius = piece.half_size.x;
        let beyond = dot(own, own) - radius * radius;
        winding = i32(beyond < 0.0);
        let lengths_squared = xs * xs + ys * ys;
        let outwards = xs * own.x + ys * own.y;
        let discriminants = outwards * outwards - lengths_squared * beyond;
        let roots = sqrt(max(discriminants, ByLine(0.0)));
        let way_discriminant = dot(own, way) * dot(own, way) - dot(way, way) * beyond;
        let way_root = sqrt(max(way_discriminant, Real(0.0)));
        for (var side = 0u; side < 2u; side++) {  // unrolled
            let sense = select(Real(1.0), Real(-1.0), side == 0u);
            let along = (sense * roots - outwards) / lengths_squared;
            behind = nearer(behind, -along, roots / radius, (discriminants > ByLine(0.0)) & (along < ByLine(0.0)));
            ahead = nearer(ahead, along, roots / radius, (discriminants > ByLine(0.0)) & (along >= ByLine(0.0)));
            let way_along = (sense * way_root - dot(own, way)) / dot(way, way);
            is_passed |= way_discriminant > 0.0 && way_along >= 0.0 && way_along < 1.0;
        }
    } else {
        let bin = bin_at(piece, piece.for_links, own);
        winding = bin.winding;
        // Each edge is fetched while the one before it is met.
        var next = numbers_at(bin.first_edge);
        for (var edge = bin.first_edge; edge < bin.end_edge; edge++) {
            let ends = next - own.xyxy;
            winding += winding_gained(next - bin.anchor.xyxy, own - bin.anchor);
            next = numbers_at(min(edge + 1u, bin.end_edge - 1u));
            let from_sides = xs * ends.y - ys * ends.x;
            let to_sides = xs * ends.w - ys * ends.z;
            let is_met = (from_sides > ByLine(0.0)) != (to_sides > ByLine(0.0));
            let along = across(ends.xy, ends.zw) / (to_sides - from_sides);
            let span = ends.zw - ends.xy;
            let facing = abs(to_sides - from_sides) / sqrt(dot(span, span));
            behind = nearer(behind, -along, facing, is_met & (along < ByLine(0.0)));
            ahead = nearer(ahead, along, facing, is_met & (along >= ByLine(0.0)));
            is_passed |= winding_gained(ends, way) != 0;
        }
    }

    if is_solid_at(piece, winding) && sight.covering.body == NOBODY {
        sight.covering = neighbour;
    }
    if is_passed && sight.passing.body == NOBODY {
        sight.passing = neighbour;
    }
    for (var line = 0u; line < 4u; line++) {  // unrolled
        // A population arrives from behind.
        const forwards = 2u * line + 1u;
        if behind.q[line] < cuts[forwards].q {
            cuts[forwards] = Cut(neighbour, behind.q[line], behind.facing[line]);
        }
        if ahead.q[line] < cuts[forwards + 1u].q {
            cuts[forwards + 1u] = Cut(neighbour, ahead.q[line], ahead.facing[line]);
        }
    }
}

// Fills `sight` and `cuts`, from a `point` of `tile`, at the start or the end of the step.
fn look(tile: u32, point: Vector, is_after: bool) {
    sight = Sight(Neighbour(NOBODY, Vector()), Neighbour(NOBODY, Vector()), 0u);
    for (var i = 1u; i < FLOW_WIDTH; i++) {  // unrolled
        cuts[i].q = 1.0;
    }
    for (var word = 0u; word < PIECE_WORDS; word++) {
        for (var bits = piece_word(tile, word); bits != 0u; bits &= bits - 1u) {
            let piece = piece_at(32u * word + firstTrailingBit(bits));
            let placement = placement_of(piece.body);
            var axes = placement.before;
            if is_after {
                axes = placement.after;
            }
            let images = images_of(piece, placement.whole, axes, point, LINK_REACH, PERIODIC);
            for (var y = images.first.y; y <= images.last.y; y++) {
                for (var x = images.first.x; x <= images.last.x; x++) {
                    look_at(piece, placement, axes, offset_of(images, vec2i(x, y)));
                }
            }
        }
    }
    for (var i = 1u; i < FLOW_WIDTH; i++) {  // unrolled
        sight.cut_links |= select(0u, link_bit(i), cuts[i].q < 1.0);
    }
}

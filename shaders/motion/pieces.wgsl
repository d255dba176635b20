// The shapes of the moving bodies, which are the kernels' `work`. src/motion/figure/piece.rs has the same.
//
// A piece takes two items, as does the head of a grid of edges. A bin, an edge and a probe take one each. Points are
// from the piece's centre, in its body's axes.

const IS_CIRCLE = 1u;
const IS_INVERTED = 2u;
const IS_EVEN_ODD = 4u;
// A bin's last word has its winding number above the number of its edges.
const EDGE_COUNT_BITS = 20u;
// The longest link, and a little more.
const LINK_REACH = 1.5;
const TINY = 1e-20;

struct Piece {
    centre: Vector,
    half_size: Vector,
    body: u32,
    kind: u32,
    // The items of its two grids.
    for_links: u32,
    for_contacts: u32,
}

struct Bin {
    anchor: Vector,
    winding: i32,
    first_edge: u32,
    end_edge: u32,
    clearance: Real,
}

fn numbers_at(item: u32) -> vec4<Real> {
    return vec4<Real>(bitcast<vec4f>(work[item]));
}

// The fixed walls follow the last piece.
fn piece_at(index: u32) -> Piece {
    let place = numbers_at(2u * index);
    let words = work[2u * index + 1u];
    return Piece(place.xy, place.zw, words.x, words.y, words.z, words.w);
}

fn is_kind(piece: Piece, kind: u32) -> bool {
    return (piece.kind & kind) != 0u;
}

fn radius_of(piece: Piece) -> Real {
    return select(sqrt(dot(piece.half_size, piece.half_size)), piece.half_size.x, is_kind(piece, IS_CIRCLE));
}

// It is empty beyond the grid.
fn bin_at(piece: Piece, grid: u32, point: Vector) -> Bin {
    let head = numbers_at(grid);
    let counts = work[grid + 1u];
    let place = floor((point - head.xy) / head.z);
    if !all((place >= Vector()) & (place < Vector(counts.xy))) {
        let beyond = abs(point) - piece.half_size;
        return Bin(Vector(), 0, 0u, 0u, max(max(beyond.x, beyond.y), head.w));
    }
    let item = counts.z + u32(place.y) * counts.x + u32(place.x);
    let words = work[item];
    let count = extractBits(words.w, 0u, EDGE_COUNT_BITS);
    let anchor = numbers_at(item).xy;
    // An empty bin needs no anchor, and has its clearance there.
    return Bin(anchor, bitcast<i32>(words.w) >> EDGE_COUNT_BITS, words.z, words.z + count, select(head.w, anchor.x, count == 0u));
}

// What the winding number gains at an edge, on the `way` from the point that its `ends` are measured from.
fn winding_gained(ends: vec4<Real>, way: Vector) -> i32 {
    let from_side = across(way, ends.xy);
    let to_side = across(way, ends.zw);
    let along = across(ends.xy, ends.zw) / (to_side - from_side);
    let is_met = ((from_side > 0.0) != (to_side > 0.0)) & (along >= 0.0) & (along < 1.0);
    return select(0, select(-1, 1, from_side > 0.0), is_met);
}

// Whether a point with this winding number is in the piece.
fn is_solid_at(piece: Piece, winding: i32) -> bool {
    return (select(winding, winding & 1, is_kind(piece, IS_EVEN_ODD)) != 0) != is_kind(piece, IS_INVERTED);
}

fn contains(piece: Piece, point: Vector) -> bool {
    var winding = i32(dot(point, point) < piece.half_size.x * piece.half_size.x);
    if !is_kind(piece, IS_CIRCLE) {
        let bin = bin_at(piece, piece.for_links, point);
        winding = bin.winding;
        for (var edge = bin.first_edge; edge < bin.end_edge; edge++) {
            winding += winding_gained(numbers_at(edge) - bin.anchor.xyxy, point - bin.anchor);
        }
    }
    return is_solid_at(piece, winding);
}

struct Gap {
    width: Real,
    normal: Vector,
}

fn gap_to(piece: Piece, point: Vector) -> Gap {
    if is_kind(piece, IS_CIRCLE) {
        let from_centre = max(sqrt(dot(point, point)), TINY);
        let outwards = select(Real(1.0), Real(-1.0), is_kind(piece, IS_INVERTED));
        return Gap(outwards * (from_centre - piece.half_size.x), point * (outwards / from_centre));
    }
    let bin = bin_at(piece, piece.for_contacts, point);
    var nearest = Vector();
    var width_squared = bin.clearance * bin.clearance;
    for (var edge = bin.first_edge; edge < bin.end_edge; edge++) {
        let ends = numbers_at(edge);
        let span = ends.zw - ends.xy;
        let from_start = point - ends.xy;
        let offset = from_start - span * clamp(dot(from_start, span) / max(dot(span, span), TINY), Real(0.0), Real(1.0));
        if dot(offset, offset) < width_squared {
            width_squared = dot(offset, offset);
            nearest = offset;
        }
    }
    let width = sqrt(width_squared);
    return Gap(width, nearest / max(width, TINY));
}

// The copies of a piece that may come within `reach` of a point, as whole periods from `offset`.
struct Images {
    // From the whole part of the pivot to the point, for the nearest copy.
    offset: Vector,
    first: vec2i,
    last: vec2i,
}

// More copies than this would cover the domain many times over, and a pose that is no number must still give few.
const MOST_PERIODS = 8;

fn images_of(piece: Piece, whole: Vector, axes: Axes, point: Vector, reach: Real, wraps: vec2<bool>) -> Images {
    // What is outside a form has no end, and so no copies.
    let repeats = wraps & vec2(!is_kind(piece, IS_INVERTED));
    let offset = nearest_offset(point - whole, repeats);
    let from_centre = offset - axes.part - turned(axes.turn, piece.centre);
    let first = vec2i(ceil((from_centre - (radius_of(piece) + reach)) / DOMAIN));
    let last = vec2i(floor((from_centre + (radius_of(piece) + reach)) / DOMAIN));
    let nearest = select(vec2i(), vec2i(round(from_centre / DOMAIN)), repeats);
    return Images(
        offset,
        select(nearest, max(first, nearest - MOST_PERIODS), repeats),
        select(nearest, min(last, nearest + MOST_PERIODS), repeats),
    );
}

// From the whole part of the pivot of the copy so many `periods` away.
fn offset_of(images: Images, periods: vec2i) -> Vector {
    return images.offset - Vector(periods) * DOMAIN;
}

fn seen_in(piece: Piece, axes: Axes, offset: Vector) -> Vector {
    return turned_back(axes.turn, offset - axes.part) - piece.centre;
}

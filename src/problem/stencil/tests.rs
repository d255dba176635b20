use super::*;
use crate::geometry::shape::Shape;
use crate::geometry::{Boundaries, Part, SideKind, Span};
use crate::grid::{Grid, Point, centre};

#[test]
fn a_quadratic_is_exact_in_the_fluid_on_a_body_and_on_a_side() {
    let grid = Grid { nx: 30, ny: 30, periodic: [false; 2] };
    let sides = [(); 4].map(|()| vec![Span::new(SideKind::Wall, [0.0, 30.0])]);
    let shape = Shape::Circle { centre: [15.0, 15.0], radius: 6.0 };
    let parts = vec![Part { body: 0, entry: 0, shape, invert: false, angular_velocity: 0.0 }];
    let boundaries = Boundaries { grid, sides, bodies: vec!["body".into()], parts, interpolation: Default::default() };
    let quadratic = |[x, y]: Point| 1.0 + 0.3 * x - 0.02 * x * y + 0.01 * y * y;
    let value = |point: Point| Stencil::for_points(&boundaries, &[point])[0].apply(|site| [quadratic(centre(site))])[0];
    for point in [[4.3, 5.9], [9.0, 15.0], [19.3, 19.2], [0.0, 12.0], [29.9, 3.0]] {
        assert!((value(point) - quadratic(point)).abs() < 1e-9, "at {point:?}");
    }
    assert_eq!(value([15.0, 15.0]), 0.0);
}

//! However a grid is divided, and among however many threads, every number comes out the same.

use std::sync::Arc;

use super::division::{Division, Residence};
use super::solver::{divided_solver, thread_pool};
use crate::case::Case;
use crate::problem::Problem;
use crate::reference::ReferenceSolver;
use crate::solver::{Layout, Precision, Reading, Settings, Solver, Wait, initialise};

/// Two calls, of which neither is a whole number of passes at any depth.
const STEPS: [u64; 2] = [13, 17];

/// Each side of the grid, and bodies that lie across the cuts between panels and bands.
const BOUNDARIES: [&str; 4] = [
    "boundary.all = 'periodic'",
    r#"boundary = { left = { type = "inlet", velocity = ["0.03*(1 + 0.2*sin(t/4))", 0] }, right = "outlet", all = "slip" }"#,
    r#"boundary = { bottom = { type = "inlet", velocity = [0, "0.02*cos(x/9 + t/7)"] }, top = "outlet", all = "periodic" }"#,
    r#"boundary = { left = "pressure", top = { type = "wall", velocity = [0.03, 0] }, all = "wall" }"#,
];

fn problem([nx, ny]: [usize; 2], boundary: &str) -> Arc<Problem> {
    let middle = nx as f64 / 2.0;
    let case = format!(
        r#"
        domain.cells = [{nx}, {ny}]
        fluid = {{ tau = 0.7, acceleration = ["1e-4*sin(2*pi*y/{ny})*cos(t/3)", "5e-5*cos(2*pi*x/{nx})"] }}
        initial.velocity = ["0.03*sin(y/4) + 0.01*cos(x/3)", "0.02*cos(x/5 + y/7)"]
        run.steps = 30
        {boundary}
        probe = [{{ name = "probe", at = [{middle}, 3.2] }}]
        body = [
            {{ shape = "circle", center = [{middle}, 20.6], radius = 9.2, angular_velocity = 0.002 }},
            {{ shape = "rectangle", min = [0, 30], max = [19, 37] }},
        ]
        "#
    );
    Arc::new(Case::from_toml("case", &case).unwrap().plan().unwrap().problem().unwrap())
}

struct Outcome {
    state: Vec<f64>,
    reading: Reading,
}

fn outcome(solver: &mut dyn Solver, problem: &Problem) -> Outcome {
    initialise(solver, problem, &Default::default()).unwrap();
    for steps in STEPS {
        solver.advance(steps).unwrap();
        solver.request_reading().unwrap();
    }
    let reading = solver.readings(Wait::ForAll).unwrap().pop().unwrap();
    Outcome { state: solver.read_rows(0..problem.grid().ny).unwrap(), reading }
}

fn divided_outcome(problem: &Arc<Problem>, settings: &Settings, threads: usize, residence: Residence) -> Outcome {
    let mut division = Division::new(problem, settings, threads);
    assert_eq!(division.threads, threads);
    division.residence = residence;
    let pool = thread_pool(settings).unwrap();
    outcome(divided_solver(Arc::clone(problem), settings, division, pool).unwrap().as_mut(), problem)
}

#[test]
fn no_division_changes_a_bit_and_all_agree_with_the_reference() {
    // In f64, the second grid has three panels.
    for cells in [[333, 47], [523, 43]] {
        for boundary in BOUNDARIES {
            let problem = problem(cells, boundary);
            let settings =
                |depth| Settings { precision: Precision::F64, steps_per_pass: Some(depth), ..Settings::default() };
            let plain = divided_outcome(&problem, &settings(1), 1, Residence::Cache);
            let expected = outcome(&mut ReferenceSolver::new(Arc::clone(&problem)), &problem);
            let worst = plain.state.iter().zip(&expected.state).map(|(found, expected)| (found - expected).abs());
            assert!(worst.max_by(f64::total_cmp).unwrap() < 1e-14, "{cells:?}, {boundary}");

            for (depth, threads, residence, layout) in [
                (1, 5, Residence::Cache, Layout::Soa),
                (2, 3, Residence::Cache, Layout::Soa),
                (1, 2, Residence::Memory, Layout::Soa),
                (5, 1, Residence::Memory, Layout::Soa),
                (8, 2, Residence::Memory, Layout::Soa),
                (12, 5, Residence::Memory, Layout::Soa),
                (4, 2, Residence::Packed, Layout::Aos),
                (3, 3, Residence::Packed, Layout::Soa),
            ] {
                let found = divided_outcome(&problem, &Settings { layout, ..settings(depth) }, threads, residence);
                let context = format!("{cells:?} at depth {depth} on {threads} threads, {residence:?}: {boundary}");
                assert!(found.state == plain.state, "{context}");
                assert_eq!(format!("{:?}", found.reading), format!("{:?}", plain.reading), "{context}");
            }
        }
    }
}

#[test]
fn half_precision_does_not_depend_on_the_threads() {
    let problem = problem([333, 47], BOUNDARIES[1]);
    let settings = Settings { precision: Precision::F16, steps_per_pass: Some(4), ..Settings::default() };
    let state = |threads| divided_outcome(&problem, &settings, threads, Residence::Packed).state;
    assert!(state(1) == state(4));
}

#[test]
fn a_band_with_an_outlet_along_it_gets_fewer_rows() {
    let problem = problem([400, 200], BOUNDARIES[2]);
    let division = Division::new(&problem, &Settings::default(), 3);
    let rows: Vec<usize> = division.bands.iter().map(|band| band.own.len()).collect();
    assert_eq!(rows.iter().sum::<usize>(), 200);
    assert!(rows.len() == 3 && rows[2] < rows[1] - 20, "{rows:?}");
}

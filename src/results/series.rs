//! The history of a run: a column for each quantity at each place, in the case's units.

use super::place::Place;
use crate::analysis::statistics::History;
use crate::case::Plan;
use crate::physics::quantities::{CD, CL, Column, Declaration, Dimension, KINETIC_ENERGY, MASS, MAX_SPEED, Quantity};

/// The values of one quantity at one place, a row each.
#[derive(Clone, Debug)]
pub struct SeriesColumn {
    pub quantity: &'static str,
    pub dimension: Dimension,
    pub presence: Column,
    pub values: Vec<f64>,
}

/// The columns of one place.
#[derive(Clone, Debug)]
pub struct PlaceSeries {
    pub place: Place,
    pub columns: Vec<SeriesColumn>,
}

impl PlaceSeries {
    fn new(place: Place, declared: &[SeriesColumn]) -> PlaceSeries {
        PlaceSeries { place, columns: declared.to_vec() }
    }

    pub fn column(&self, quantity: &str) -> Option<&[f64]> {
        let column = self.columns.iter().find(|column| column.quantity == quantity)?;
        Some(&column.values)
    }

    /// For a quantity that every flow has at such a place.
    pub fn of<Source>(&self, quantity: Quantity<Source>) -> &[f64] {
        self.column(quantity.name).expect("every physics reports the quantities of the fluid")
    }

    /// The heading of one of its columns in `series.csv`.
    fn heading(&self, column: &SeriesColumn) -> String {
        match self.place {
            Place::Domain => column.quantity.to_owned(),
            _ => self.place.dotted(column.quantity),
        }
    }
}

/// A row has the step, the time, and then the columns of each place in the order of these fields.
#[derive(Clone, Debug)]
pub struct Series {
    step: Vec<f64>,
    time: Vec<f64>,
    pub domain: PlaceSeries,
    pub bodies: Vec<PlaceSeries>,
    pub probes: Vec<PlaceSeries>,
    pub sides: Vec<PlaceSeries>,
}

/// The name of a column in `series.csv`, and whether a file may lack it.
pub struct Heading {
    pub name: String,
    pub presence: Column,
}

fn empty_columns(quantities: &[Declaration]) -> Vec<SeriesColumn> {
    let recorded = quantities.iter().filter(|quantity| quantity.column.is_written());
    recorded
        .map(|quantity| SeriesColumn {
            quantity: quantity.name,
            dimension: quantity.dimension,
            presence: quantity.column,
            values: Vec::new(),
        })
        .collect()
}

impl Series {
    /// With no rows.
    pub fn new(plan: &Plan) -> Series {
        let quantities = &plan.physics.quantities;
        let of_body = |body: usize| empty_columns(&Declaration::of_all(&plan.body_quantities(body)));
        let of_probe = empty_columns(&quantities.at_probes());
        let of_side = |gauge: usize| empty_columns(&Declaration::of_all(&plan.side_quantities(gauge)));
        let bodies = plan.boundaries.bodies.iter().map(|name| Place::Body(name.clone()));
        let probes = plan.outputs.probes.iter().map(|probe| Place::Probe(probe.name.clone()));
        let sides = plan.gauges.iter().map(|gauge| Place::Side(gauge.name.clone()));
        Series {
            step: Vec::new(),
            time: Vec::new(),
            domain: PlaceSeries::new(Place::Domain, &empty_columns(&Declaration::of_all(&quantities.domain))),
            bodies: bodies.enumerate().map(|(body, place)| PlaceSeries::new(place, &of_body(body))).collect(),
            probes: probes.map(|place| PlaceSeries::new(place, &of_probe)).collect(),
            sides: sides.enumerate().map(|(gauge, place)| PlaceSeries::new(place, &of_side(gauge))).collect(),
        }
    }

    fn places(&self) -> impl Iterator<Item = &PlaceSeries> {
        std::iter::once(&self.domain).chain(&self.bodies).chain(&self.probes).chain(&self.sides)
    }

    pub fn at(&self, place: &Place) -> Option<&PlaceSeries> {
        self.places().find(|series| series.place == *place)
    }

    pub fn headings(&self) -> Vec<Heading> {
        let mut headings = Vec::new();
        for name in ["step", "time"] {
            headings.push(Heading { name: name.to_owned(), presence: Column::Always });
        }
        for place in self.places() {
            for column in &place.columns {
                headings.push(Heading { name: place.heading(column), presence: column.presence });
            }
        }
        headings
    }

    /// `row` has a value for each of the headings.
    pub fn push(&mut self, row: &[f64]) {
        let places =
            std::iter::once(&mut self.domain).chain(&mut self.bodies).chain(&mut self.probes).chain(&mut self.sides);
        let of_places = places.flat_map(|place| &mut place.columns).map(|column| &mut column.values);
        let columns = [&mut self.step, &mut self.time].into_iter().chain(of_places);
        for (column, value) in columns.zip(row) {
            column.push(*value);
        }
    }

    pub fn row(&self, index: usize) -> impl Iterator<Item = f64> {
        let of_places = self.places().flat_map(|place| &place.columns).map(move |column| column.values[index]);
        [self.step[index], self.time[index]].into_iter().chain(of_places)
    }

    pub fn rows(&self) -> usize {
        self.time.len()
    }

    pub fn time(&self) -> &[f64] {
        &self.time
    }

    pub fn mass(&self) -> &[f64] {
        self.domain.of(MASS)
    }

    pub fn energy(&self) -> &[f64] {
        self.domain.of(KINETIC_ENERGY)
    }

    pub fn peak_speed(&self) -> &[f64] {
        self.domain.of(MAX_SPEED)
    }

    /// The first `rows` rows of a body's coefficients.
    pub fn history(&self, body: usize, rows: usize) -> History<'_> {
        let body = &self.bodies[body];
        History { time: &self.time[..rows], cd: &body.of(CD)[..rows], cl: &body.of(CL)[..rows], at_rest: [0.0; 2] }
    }
}

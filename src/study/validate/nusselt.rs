//! Published Nusselt numbers of one flow, and the chart of ours against them.

use super::checks::Expected;
use super::published::{PublishedTable, published};
use super::trial::{EndedRun, Trial};
use crate::render::chart::{Chart, Mark};

pub struct NusseltCurve {
    table: PublishedTable,
    /// What the flows differ in, such as `Ra`.
    parameter: &'static str,
    computed: Vec<[f64; 2]>,
    published: Vec<[f64; 2]>,
}

impl NusseltCurve {
    /// `case` names rows of `heat.csv`.
    pub fn new(case: &str, parameter: &'static str) -> NusseltCurve {
        let table = published!("heat").rows_where("case", case);
        NusseltCurve { table, parameter, computed: Vec::new(), published: Vec::new() }
    }

    pub fn published_at(&self, parameter: &str) -> f64 {
        self.table.rows_where("parameter", parameter).first_in("value")
    }

    /// Checks that `nusselt` is within a `share` of what is published where the parameter is `at`.
    pub fn check(&mut self, trial: &mut Trial, ended: &EndedRun, at: &str, nusselt: Option<f64>, share: f64) {
        let nusselt = nusselt.unwrap_or(f64::NAN);
        let published = self.published_at(at);
        trial.check(
            ended,
            &format!("nusselt at {} {at}", self.parameter),
            nusselt,
            Expected::near(&[published], share),
        );
        let place = at.parse().unwrap_or(f64::NAN);
        self.computed.push([place, nusselt]);
        self.published.push([place, published]);
    }

    pub fn plot(self, trial: &mut Trial, title: &str) {
        let chart = Chart::new(title, self.parameter, "Nusselt number")
            .logarithmic_x()
            .curve("Ninefold", Mark::Dots, self.computed)
            .curve("published", Mark::Line, self.published);
        trial.plot(chart);
    }
}

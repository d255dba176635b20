//! What only the run itself can show to be wrong with its results.

use std::ops::Range;

use super::course::Run;
use crate::case::{Hold, rounded_force};
use crate::geometry::SideKind;
use crate::lattice::SOUND_SPEED;
use crate::results::{Status, Summary};
use crate::solver::Precision;
use crate::text::{rounded, short};
use crate::warning::{Code, Warning};

/// The end of the run that its results come from, as a share of its time. The jolt of the start is before it.
const LATE: f64 = 0.1;
const RISKY_MACH: f64 = 0.35;
/// Of the density, between two sides, with the compressible equilibrium.
const RISKY_COMPRESSION: f64 = 0.05;
/// Of the flow: how much may go into compressing the fluid.
const IMBALANCE: f64 = 0.02;
/// In cells a step, for each unit of excess density: a flow that is slower drowns in the rounding of f32.
const SLOWEST_FLOW: f64 = 2e-5;

fn percent(share: f64) -> String {
    format!("{}%", short(rounded(100.0 * share, 2)))
}

fn rms(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}

impl Run {
    /// Those that the plan has warned of already are left out.
    pub(super) fn late_warnings(&self, summary: &Summary) -> Vec<Warning> {
        let mut warnings = self.unsettled(summary);
        if self.mean.as_ref().is_some_and(|mean| mean.count == 0) && summary.status == Status::Steady {
            let finding = "the flow was steady before run.average_from, so there is no mean.h5";
            warnings.push(Warning::new(Code::Output, finding, "use fields.h5, which holds the same"));
        }
        if matches!(summary.status, Status::Diverged | Status::Interrupted) {
            return warnings;
        }
        let found =
            [self.too_fast(), self.compression(), self.imbalance(summary), self.echo(summary), self.round_off()];
        for warning in found.into_iter().flatten() {
            if self.plan.warnings.iter().chain(&warnings).all(|known| known.code != warning.code) {
                warnings.push(warning);
            }
        }
        warnings
    }

    fn unsettled(&self, summary: &Summary) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let unsettled = summary.bodies.iter().find(|(_, body)| body.signal == "not_settled");
        if let (Some((name, _)), Status::Finished | Status::NotSteady) = (unsettled, summary.status) {
            let finding = format!("the forces on `{name}` have not settled, so there are no statistics");
            warnings.push(Warning::new(
                Code::NotSettled,
                finding,
                "run for longer, with output.series_every well below a period",
            ));
        }
        if summary.status == Status::NotSteady {
            warnings.extend(self.steady.as_ref().and_then(|steady| steady.doubt).map(|doubt| doubt.warning()));
        }
        warnings
    }

    /// The rows of the series that the results stand for: only the last, if the flow is steady.
    fn late_rows(&self) -> Range<usize> {
        let from = if self.is_steady { self.time() } else { (1.0 - LATE) * self.time() };
        self.series.time().partition_point(|time| *time < from).min(self.series.rows().saturating_sub(1))
            ..self.series.rows()
    }

    /// In cells a step.
    fn late_peak_speed(&self) -> f64 {
        self.series.peak_speed()[self.late_rows()].iter().copied().fold(0.0, f64::max) / self.plan.units.velocity()
    }

    fn too_fast(&self) -> Option<Warning> {
        let peak = self.late_peak_speed();
        let finding = format!("the flow reached {} cells a step, where compressibility spoils the result", short(peak));
        let mach = peak / SOUND_SPEED;
        (mach > RISKY_MACH).then(|| Warning::new(Code::Compressibility, finding, self.plan.slower()).measured(mach))
    }

    /// The largest difference of density between two sides, at the end.
    fn density_range(&self) -> f64 {
        let open = self.last.sides.iter().filter(|side| side.sites > 0.0);
        let densities = || open.clone().map(|side| side.excess_density / side.sites);
        densities().reduce(f64::max).unwrap_or(0.0) - densities().reduce(f64::min).unwrap_or(0.0)
    }

    fn compression(&self) -> Option<Warning> {
        let range = self.density_range();
        let finding = format!("the pressure drop changed the density by {}, and the velocity with it", percent(range));
        (self.plan.physics.flow().is_compressible() && range > RISKY_COMPRESSION)
            .then(|| Warning::new(Code::Compressibility, finding, self.plan.slower()).measured(range))
    }

    /// What flows in and not out, whether that is sound which rings or fluid that is being compressed.
    fn imbalance(&self, summary: &Summary) -> Option<Warning> {
        let rates = |row: usize| self.series.sides().iter().map(move |[rate, _]| rate[row]);
        let through = |row: usize| rates(row).map(f64::abs).sum::<f64>() / 2.0;
        // Rows from before a resumed run had sides are not numbers.
        let rows = self.late_rows().filter(|row| through(*row).is_finite());
        let net: Vec<f64> = rows.map(|row| rates(row).sum()).collect();
        // A flow that swings may pass through zero at the end, and one that has stopped has no scale of its own.
        let later_half = (self.series.rows() / 2..self.series.rows()).map(through).fold(0.0, f64::max);
        let noticeable = 1e-3
            * self.late_peak_speed().max(self.plan.lattice_velocity())
            * self.plan.units.velocity()
            * self.plan.units.dx;
        let share = rms(&net) / later_half.max(noticeable);
        if share.is_nan() || share <= IMBALANCE || summary.sides.is_empty() || later_half < noticeable {
            return None;
        }
        let reversals = net.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        let warning = if reversals >= 2 && self.reflects_sound() {
            let finding =
                format!("sound rings between the sides, where the flow in and out differ by {}", percent(share));
            Warning::new(
                Code::Reflection,
                finding,
                "start the flow smoothly, as with tanh(t), run for longer, or let it leave through one `outlet`",
            )
        } else {
            let finding = format!(
                "what flows in and out differ by {} at the end, so the fluid is still being compressed",
                percent(share)
            );
            Warning::new(Code::MassBalance, finding, format!("run for longer, or {}", self.plan.slower()))
        };
        Some(warning.measured(share))
    }

    /// Whether no side lets sound leave.
    fn reflects_sound(&self) -> bool {
        let has_outlet = self.plan.boundaries.sides.iter().flatten().any(|span| span.kind == SideKind::Outlet);
        !has_outlet || self.plan.hold == Hold::Firm
    }

    /// A wake that sheds makes sound, which can lock on to the shedding if it cannot leave.
    fn echo(&self, summary: &Summary) -> Option<Warning> {
        let has_exit = self.plan.boundaries.sides.iter().flatten().any(|span| span.kind == SideKind::Pressure);
        let (name, body) = summary.bodies.iter().find(|(_, body)| body.strouhal.is_some())?;
        // A force that swings while nothing prescribed does is that of a wake.
        let sheds = self.plan.schedule.is_empty();
        let finding = format!("`{name}` sheds vortices into a `pressure` side, which sends them and their sound back");
        (has_exit && sheds && self.reflects_sound()).then(|| {
            Warning::new(Code::Reflection, finding, "drive the flow with an inlet, and make that side an `outlet`")
                .measured(body.cd_rms.unwrap_or(0.0))
        })
    }

    fn round_off(&self) -> Option<Warning> {
        let (precision, speed) = (self.solver.execution().precision, self.late_peak_speed());
        let drowned = || {
            let ratio = speed / self.density_range();
            let finding =
                format!("the flow is only {} cells a step, which {precision} rounds beside its pressure", short(speed));
            (precision != Precision::F64 && ratio < SLOWEST_FLOW)
                .then(|| Warning::new(Code::RoundOff, finding, "use --precision f64").measured(ratio))
        };
        rounded_force(self.plan.push, speed, precision).or_else(drowned)
    }
}

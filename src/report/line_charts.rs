//! The charts of the flow along a line.

use std::path::Path;

use super::columns::Columns;
use crate::case::{ComparedField, Comparison, Plan, PlannedLine};
use crate::error::Result;
use crate::physics::quantities::{Dimension, FieldShape, SCALAR, UX, UY, difference_name};
use crate::picture::PictureField;
use crate::render::chart::{Chart, Mark};
use crate::results::Number;
use crate::text::{Named, significant};

struct Profile<'a> {
    plan: &'a Plan,
    line: &'a PlannedLine,
    columns: Columns,
}

/// From the line's table at `path`: one for each field that it is compared by, or else for all that the flow has.
/// `numbers` are the line's in the summary.
pub fn line_charts(plan: &Plan, line: &PlannedLine, numbers: &[Number], path: &Path) -> Result<Vec<Chart>> {
    let mut names = vec![line.abscissa().name()];
    names.extend(plan.physics.quantities.fields.iter().map(|quantity| quantity.name));
    let profile = Profile { plan, line, columns: Columns::read(path, &names)? };
    let Some(comparison) = &line.comparison else { return Ok(profile.all_fields()) };
    Ok(comparison.fields.iter().map(|compared| profile.compared(comparison, compared, numbers)).collect())
}

impl Profile<'_> {
    fn chart(&self, name: &str, dimension: Dimension) -> Chart {
        let units = &self.plan.outputs.unit_labels;
        let x_title = units.titled(self.line.abscissa().name(), Dimension::LENGTH);
        Chart::new(&format!("{}: {name}", self.line.name), &x_title, &units.titled(name, dimension))
    }

    fn name_of(&self, field: PictureField) -> &str {
        match &self.plan.scalar {
            Some(scalar) if field == PictureField::Stored(SCALAR) => &scalar.label,
            _ => field.name(),
        }
    }

    fn points(&self, field: PictureField) -> Vec<[f64; 2]> {
        let value = |row: usize| field.value_from(|quantity| self.columns.get(quantity.name)[row]);
        let places = self.columns.get(self.line.abscissa().name()).iter().enumerate();
        places.map(|(row, place)| [*place, value(row).unwrap_or(f64::NAN)]).collect()
    }

    /// A line of one point has no curve.
    fn mark(&self) -> Mark {
        if self.line.count > 1 { Mark::Line } else { Mark::Dots }
    }

    fn all_fields(&self) -> Vec<Chart> {
        let mut velocity = self.chart("velocity", Dimension::VELOCITY);
        for component in [UX, UY] {
            velocity = velocity.curve(component.name, self.mark(), self.points(PictureField::Stored(component)));
        }
        let mut charts = vec![velocity];
        for quantity in self.plan.physics.quantities.fields.iter().filter(|field| field.shape == FieldShape::Scalar) {
            let field = PictureField::Stored(*quantity);
            charts.push(self.chart(self.name_of(field), quantity.dimension).curve("", self.mark(), self.points(field)));
        }
        charts
    }

    fn compared(&self, comparison: &Comparison, compared: &ComparedField, numbers: &[Number]) -> Chart {
        let field = compared.field;
        let mut source = comparison.source.clone();
        if let Some(difference) = Number::find(numbers, &difference_name(field.name())) {
            let size = self.plan.outputs.unit_labels.measure(&significant(difference, 2), field.dimension());
            source += &format!(", at most {size} away");
        }
        self.chart(self.name_of(field), field.dimension()).curve("Ninefold", self.mark(), self.points(field)).curve(
            &source,
            Mark::Rings,
            compared.points.iter().copied(),
        )
    }
}

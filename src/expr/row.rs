//! Evaluates an expression along a whole row of sites at once.

use super::parameter::Moment;
use super::tree::{Expr, Variable};

/// The values of an expression along a row of sites.
enum RowValues {
    Same(f64),
    Each(Vec<f64>),
}

impl RowValues {
    fn at(&self, site: usize) -> f64 {
        match self {
            RowValues::Same(value) => *value,
            RowValues::Each(values) => values[site],
        }
    }
}

impl Expr {
    /// The values at each of `xs`. Parts without x are evaluated once, which makes large grids start quickly.
    pub fn eval_row<'a>(&self, xs: &[f64], y: f64, moment: impl Into<Moment<'a>>) -> Vec<f64> {
        match self.row_values(xs, y, moment.into()) {
            RowValues::Same(value) => vec![value; xs.len()],
            RowValues::Each(values) => values,
        }
    }

    fn row_values(&self, xs: &[f64], y: f64, moment: Moment) -> RowValues {
        match self {
            Expr::Number(value) => RowValues::Same(*value),
            Expr::Variable(Variable::X) => RowValues::Each(xs.to_vec()),
            Expr::Variable(Variable::Y) => RowValues::Same(y),
            Expr::Variable(Variable::T) => RowValues::Same(moment.t),
            Expr::Parameter(_) => RowValues::Same(self.eval([0.0; 2], moment)),
            Expr::Call(function, arguments) => {
                let rows: Vec<RowValues> =
                    arguments.iter().map(|argument| argument.row_values(xs, y, moment)).collect();
                let value_at = |site: usize| function.apply(|index| rows[index].at(site));
                if rows.iter().all(|row| matches!(row, RowValues::Same(_))) {
                    RowValues::Same(value_at(0))
                } else {
                    RowValues::Each((0..xs.len()).map(value_at).collect())
                }
            }
        }
    }
}

//! Evaluates an expression along a whole row of sites at once.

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
    pub fn eval_row(&self, xs: &[f64], y: f64, t: f64) -> Vec<f64> {
        match self.row_values(xs, y, t) {
            RowValues::Same(value) => vec![value; xs.len()],
            RowValues::Each(values) => values,
        }
    }

    fn row_values(&self, xs: &[f64], y: f64, t: f64) -> RowValues {
        match self {
            Expr::Number(value) => RowValues::Same(*value),
            Expr::Variable(Variable::X) => RowValues::Each(xs.to_vec()),
            Expr::Variable(Variable::Y) => RowValues::Same(y),
            Expr::Variable(Variable::T) => RowValues::Same(t),
            Expr::Call(function, arguments) => {
                let rows: Vec<RowValues> = arguments.iter().map(|argument| argument.row_values(xs, y, t)).collect();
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

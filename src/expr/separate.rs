//! Splits an expression into profiles in space times amplitudes in time.
//!
//! The profiles go to the solver once, and each step then costs a few numbers instead of one
//! evaluation for every link or site. A parameter goes into an amplitude where it can, and else shapes a profile.

use super::function::Function;
use super::tree::Expr;

/// Past this many products, evaluating the expression afresh is no dearer.
const MAX_TERMS: usize = 6;

/// The product profile(x, y) amplitude(t).
#[derive(Clone, Debug)]
pub struct SeparatedTerm {
    pub profile: Expr,
    pub amplitude: Expr,
}

/// A sum of terms. No two share an amplitude.
#[derive(Clone, Debug, Default)]
pub struct Separated {
    pub terms: Vec<SeparatedTerm>,
}

impl Expr {
    /// `None` where space and time are too entangled, as in `tanh(y - t)`.
    pub fn separate(&self) -> Option<Separated> {
        let as_profile = || Separated::of(vec![SeparatedTerm { profile: self.clone(), amplitude: Expr::ONE }]);
        if !self.may_change() {
            return as_profile();
        }
        if !self.varies_in_space() {
            return Separated::of(vec![SeparatedTerm { profile: Expr::ONE, amplitude: self.clone() }]);
        }
        let separated = self.separate_call();
        if self.varies_in_time() { separated } else { separated.or_else(as_profile) }
    }

    fn separate_call(&self) -> Option<Separated> {
        let Expr::Call(function, arguments) = self else { return None };
        match (function, &arguments[..]) {
            (Function::Negate, [a]) => Some(a.separate()?.negated()),
            (Function::Add, [a, b]) => a.separate()?.plus(b.separate()?),
            (Function::Subtract, [a, b]) => a.separate()?.plus(b.separate()?.negated()),
            (Function::Multiply, [a, b]) => a.separate()?.times(&b.separate()?),
            (Function::Divide, [a, b]) => a.separate()?.divided_by(&b.separate()?),
            (Function::Sin | Function::Cos, [angle]) => angle.separate()?.wave(*function),
            (Function::If, [condition, then, otherwise]) => separate_branches(condition, then, otherwise),
            _ => None,
        }
    }
}

/// if(c, a, b) = if(c, a, 0) + if(c, 0, b), where c joins the amplitudes or the profiles, whichever it varies with.
fn separate_branches(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Separated> {
    if condition.varies_in_time() && condition.varies_in_space() {
        return None;
    }
    let mut where_true = then.separate()?;
    for term in &mut where_true.terms {
        let factor = term.factor_varying_like(condition);
        *factor = Expr::call(Function::If, vec![condition.clone(), factor.clone(), Expr::ZERO]);
    }
    let mut where_false = otherwise.separate()?;
    for term in &mut where_false.terms {
        let factor = term.factor_varying_like(condition);
        *factor = Expr::call(Function::If, vec![condition.clone(), Expr::ZERO, factor.clone()]);
    }
    where_true.plus(where_false)
}

impl SeparatedTerm {
    fn factor_varying_like(&mut self, other: &Expr) -> &mut Expr {
        if other.may_change() && !other.varies_in_space() { &mut self.amplitude } else { &mut self.profile }
    }
}

impl Separated {
    /// Drops the terms that are zero, and merges those of one amplitude. `None` if too many are left.
    fn of(terms: Vec<SeparatedTerm>) -> Option<Separated> {
        let mut merged: Vec<SeparatedTerm> = Vec::new();
        for term in terms.into_iter().filter(|term| !term.profile.is_zero() && !term.amplitude.is_zero()) {
            match merged.iter_mut().find(|earlier| earlier.amplitude == term.amplitude) {
                Some(earlier) => earlier.profile = earlier.profile.clone() + term.profile,
                None => merged.push(term),
            }
        }
        if merged.len() > MAX_TERMS {
            return None;
        }
        Some(Separated { terms: merged })
    }

    fn negated(mut self) -> Separated {
        for term in &mut self.terms {
            term.profile = term.profile.scaled(-1.0);
        }
        self
    }

    fn plus(mut self, other: Separated) -> Option<Separated> {
        self.terms.extend(other.terms);
        Separated::of(self.terms)
    }

    fn times(&self, other: &Separated) -> Option<Separated> {
        let mut products = Vec::new();
        for left in &self.terms {
            for right in &other.terms {
                products.push(SeparatedTerm {
                    profile: left.profile.clone() * right.profile.clone(),
                    amplitude: left.amplitude.clone() * right.amplitude.clone(),
                });
            }
        }
        Separated::of(products)
    }

    /// `None` unless the divisor is one term.
    fn divided_by(self, divisor: &Separated) -> Option<Separated> {
        let [divisor] = &divisor.terms[..] else { return None };
        let divided = |term: SeparatedTerm| SeparatedTerm {
            profile: Expr::call(Function::Divide, vec![term.profile, divisor.profile.clone()]),
            amplitude: Expr::call(Function::Divide, vec![term.amplitude, divisor.amplitude.clone()]),
        };
        Separated::of(self.terms.into_iter().map(divided).collect())
    }

    /// The sine or cosine f of phase(x, y) + shift(t), which is f(phase) cos(shift) + f'(phase) sin(shift).
    fn wave(self, function: Function) -> Option<Separated> {
        let mut phase = Expr::ZERO;
        let mut shift = Expr::ZERO;
        for SeparatedTerm { profile, amplitude } in self.terms {
            if amplitude.may_change() && !profile.varies_in_space() {
                shift = shift + profile * amplitude;
            } else if !amplitude.varies_in_time() {
                phase = phase + profile * amplitude;
            } else {
                return None;
            }
        }
        let value = Expr::call(function, vec![phase.clone()]);
        let slope = if function == Function::Sin {
            Expr::call(Function::Cos, vec![phase])
        } else {
            Expr::call(Function::Sin, vec![phase]).scaled(-1.0)
        };
        Separated::of(vec![
            SeparatedTerm { profile: value, amplitude: Expr::call(Function::Cos, vec![shift.clone()]) },
            SeparatedTerm { profile: slope, amplitude: Expr::call(Function::Sin, vec![shift]) },
        ])
    }
}

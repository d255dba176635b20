use proptest::prelude::*;

use super::function::Function;
use super::separate::SeparatedTerm;
use super::tree::Expr;
use crate::testing::seeded;

fn value(text: &str) -> f64 {
    Expr::parse(text).unwrap().eval([2.0, 3.0], 5.0)
}

fn complaint(text: &str) -> String {
    Expr::parse(text).unwrap_err().to_string()
}

#[test]
fn precedence_is_that_of_mathematics() {
    for (text, expected) in [
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2^-1*4", 2.0),
        ("1 - 2 - 3", -4.0),
        ("12/3/2", 2.0),
        ("-x*y + t", -1.0),
        ("2**3", 8.0),
        ("1 + 1 < 3", 1.0),
        ("if(x < y && y < t, 1e1, .5)", 10.0),
        ("MAX(X, 1.) + cos(Pi)", 1.0),
        ("mod(-1, t)", 4.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn functions_have_their_names_and_operators_have_none() {
    let names = "sin cos tan asin acos atan atan2 sinh cosh tanh exp ln log log10 log2 sqrt pow abs sign floor ceil \
                 round min max hypot mod clamp if";
    assert_eq!(Function::names().join(" "), names);
    for name in Function::names() {
        let count = name.parse::<Function>().unwrap().argument_count();
        let arguments = vec!["0.5"; count].join(", ");
        assert!(value(&format!("{name}({arguments})")).is_finite(), "{name}");
    }
    assert!(complaint("add(1, 2)").contains("unknown function"));
}

#[test]
fn mistakes_name_their_cause() {
    for (text, expected) in [
        ("sine(x)", "did you mean `sin`"),
        ("2*z", "unknown variable `z`"),
        ("0,5", "decimal comma"),
        ("2x", "with `*`"),
        ("(1", "expected `)`"),
        ("", "found the end"),
        ("min(1)", "takes 2"),
        ("0 < x < 1", "cannot be chained"),
        (&"(".repeat(500), "nested deeper"),
        (&"1+".repeat(5000), "limit"),
    ] {
        assert!(complaint(text).contains(expected), "{}", complaint(text));
    }
}

#[test]
fn the_longest_expression_is_safe_to_use() {
    let expr = Expr::parse(&format!("{}t", "x+".repeat(1999))).unwrap();
    assert_eq!(expr.eval_row(&[1.0], 0.0, 1.0), [2000.0]);
    assert_eq!(expr.separate().unwrap().terms.len(), 2);
}

#[test]
fn ramps_and_waves_separate() {
    let terms = |text| Expr::parse(text).unwrap().separate().map(|sum| sum.terms.len());
    assert_eq!(terms("6*y*(1-y)*min(t,1)/0.41^2"), Some(1));
    assert_eq!(terms("sin(2*(y - t))"), Some(2));
    assert_eq!(terms("tanh(y - t)"), None);
}

fn formula() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["x", "y", "t", "0", "1.5", "pi"]).prop_map(str::to_owned);
    leaf.prop_recursive(4, 24, 3, |inner| {
        (inner.clone(), inner, 0..8).prop_map(|(a, b, form)| match form {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b})"),
            2 => format!("({a} * {b})"),
            3 => format!("({a} / (2 + t))"),
            4 => format!("sin({a})"),
            5 => format!("-cos({a})"),
            6 => format!("if(t < 1, {a}, {b})"),
            _ => format!("if(y < 1, {a}, {b})"),
        })
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn every_way_to_evaluate_agrees(text in formula(), x in 0.0..2.0, y in 0.0..2.0, t in 0.0..2.0) {
        let expr = Expr::parse(&text).unwrap();
        let direct = expr.eval([x, y], t);
        prop_assert_eq!(expr.eval_row(&[x], y, t)[0], direct);
        if let Some(sum) = expr.separate() {
            let product = |term: &SeparatedTerm| term.profile.eval([x, y], f64::NAN) * term.amplitude.eval([f64::NAN; 2], t);
            let total: f64 = sum.terms.iter().map(product).sum();
            prop_assert!((total - direct).abs() < 1e-9 * (1.0 + direct.abs()));
        }
    }

    #[test]
    fn any_text_parses_or_gets_advice(text in "[-+*/^(),.<=&e0-9xyt πsin]{0,24}") {
        if let Err(error) = Expr::parse(&text) {
            prop_assert!(error.to_string().contains("help: "));
        }
    }
}

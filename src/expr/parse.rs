//! Text to an expression, by precedence climbing.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::function::Function;
use super::operator::{Operator, Precedence};
use super::tree::{Expr, Variable};
use crate::error::{Error, Result};
use crate::text::suggestion;

/// In bytes. A long sum is a deep tree, and whatever walks the tree recurses, so this bounds the stack.
const MAX_LENGTH: usize = 4000;
/// The parser recurses at each bracket and sign, so this bounds its own stack.
const MAX_NESTING: usize = 100;

/// The names that a case adds to expressions, in lower case, and what each stands for.
pub type Definitions = BTreeMap<String, Expr>;

/// Text pasted from a paper brings these with it.
const TYPESET_MINUS: char = '\u{2212}';
const GREEK_PI: char = '\u{3c0}';

fn continues_a_name(next: char) -> bool {
    next.is_alphanumeric() || next == '_'
}

/// Whether an expression would read all of `text` as one name, and as it is written.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(continues_a_name) && !text.contains(GREEK_PI)
}

/// Whether every expression knows this `name`, which is in lower case.
pub fn is_built_in(name: &str) -> bool {
    ["x", "y", "t", "pi"].contains(&name) || name.parse::<Function>().is_ok()
}

impl Expr {
    pub fn parse(text: &str) -> Result<Expr> {
        Expr::parse_with(text, &Definitions::new())
    }

    pub fn parse_with(text: &str, definitions: &Definitions) -> Result<Expr> {
        if text.len() > MAX_LENGTH {
            let cause = format!("the expression has {} characters; the limit is {MAX_LENGTH}", text.len());
            return Err(Error::input(cause).help("shorten it"));
        }
        let text = text.replace(TYPESET_MINUS, "-").replace(GREEK_PI, "pi");
        let mut parser = ExprParser { text: &text, rest: &text, nesting: 0, definitions, expanded: 0 };
        let expr = parser.expression(Precedence::LOOSEST)?;
        if parser.peek().is_some() {
            return Err(parser.unexpected("an operator"));
        }
        Ok(expr)
    }
}

struct ExprParser<'a> {
    text: &'a str,
    /// The end of `text` that is still to be read.
    rest: &'a str,
    nesting: usize,
    definitions: &'a Definitions,
    /// The operations that the definitions have brought in.
    expanded: usize,
}

impl<'a> ExprParser<'a> {
    /// Reads operands and the operators between them, up to the first operator that is looser than `loosest`.
    fn expression(&mut self, loosest: Precedence) -> Result<Expr> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let cause = format!("the expression is nested deeper than the limit of {MAX_NESTING}");
            return Err(Error::input(cause).help("write it with fewer brackets"));
        }
        let mut left = self.operand()?;
        let mut left_is_comparison = false;
        while let Some(operator) = self.take_operator(loosest) {
            let is_comparison = operator.precedence == Precedence::Comparison;
            if left_is_comparison && is_comparison {
                let cause = format!("comparisons cannot be chained in \"{}\"", self.text);
                return Err(Error::input(cause).help("write `a < x && x < b`"));
            }
            let right = self.expression(operator.precedence.of_right_operand())?;
            left = Expr::call(operator.function, vec![left, right]);
            left_is_comparison = is_comparison;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        if self.take("-") {
            let negated = self.expression(Precedence::Sign)?;
            return Ok(Expr::call(Function::Negate, vec![negated]));
        }
        if self.take("+") {
            return self.expression(Precedence::Sign);
        }
        if self.take("(") {
            let inner = self.expression(Precedence::LOOSEST)?;
            self.require(")", "`)`")?;
            return Ok(inner);
        }
        match self.peek() {
            Some(next) if next.is_ascii_digit() || next == '.' => self.number(),
            Some(next) if next.is_alphabetic() => self.name(),
            _ => Err(self.unexpected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let start = self.rest;
        self.take_while(|next| next.is_ascii_digit() || next == '.');
        self.take_exponent();
        let literal = &start[..start.len() - self.rest.len()];
        match literal.parse() {
            Ok(value) => Ok(Expr::Number(value)),
            Err(_) => {
                Err(Error::input(format!("`{literal}` is not a number")).help("write numbers like 2, 0.5 or 1e-3"))
            }
        }
    }

    /// An `e` that no digits follow is no exponent, and is left.
    fn take_exponent(&mut self) {
        let Some(exponent) = self.rest.strip_prefix(['e', 'E']) else { return };
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digits.starts_with(|next: char| next.is_ascii_digit()) {
            self.rest = digits;
            self.take_while(|next| next.is_ascii_digit());
        }
    }

    /// A variable, a constant or a call.
    fn name(&mut self) -> Result<Expr> {
        let name = self.take_while(continues_a_name).to_lowercase();
        match name.as_str() {
            "x" => Ok(Expr::Variable(Variable::X)),
            "y" => Ok(Expr::Variable(Variable::Y)),
            "t" => Ok(Expr::Variable(Variable::T)),
            "pi" => Ok(Expr::Number(PI)),
            _ => match self.definitions.get(&name) {
                Some(definition) => self.expand(definition),
                None => self.call(&name),
            },
        }
    }

    /// Parameters that are made of others could double an expression's size at each remove.
    fn expand(&mut self, definition: &Expr) -> Result<Expr> {
        self.expanded += definition.operations();
        if self.expanded + self.text.len() > MAX_LENGTH {
            let cause = format!("with its parameters written out, the expression is past the limit of {MAX_LENGTH}");
            return Err(Error::input(cause).help("build it from fewer parameters"));
        }
        Ok(definition.clone())
    }

    fn call(&mut self, name: &str) -> Result<Expr> {
        let Ok(function) = name.parse::<Function>() else { return Err(self.unknown(name)) };
        self.require("(", &format!("`(` after `{name}`"))?;
        let mut arguments = vec![self.expression(Precedence::LOOSEST)?];
        while self.take(",") {
            arguments.push(self.expression(Precedence::LOOSEST)?);
        }
        self.require(")", "`,` or `)`")?;
        let needed = function.argument_count();
        if arguments.len() != needed {
            return Err(Error::input(format!("`{name}` takes {needed} argument(s), not {}", arguments.len()))
                .help("commas separate arguments; a decimal comma must be a point, as in 0.5"));
        }
        Ok(Expr::call(function, arguments))
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.skip_spaces();
        self.rest.chars().next()
    }

    /// Passes over `symbol` if it comes next, and tells whether it did.
    fn take(&mut self, symbol: &str) -> bool {
        self.skip_spaces();
        let Some(rest) = self.rest.strip_prefix(symbol) else { return false };
        self.rest = rest;
        true
    }

    /// Passes over `symbol`, or fails with what was `expected`.
    fn require(&mut self, symbol: &str, expected: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn take_operator(&mut self, loosest: Precedence) -> Option<Operator> {
        self.skip_spaces();
        let operator = Operator::at_start_of(self.rest)?;
        if operator.precedence < loosest {
            return None;
        }
        self.rest = &self.rest[operator.symbol.len()..];
        Some(operator)
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|next| !is_wanted(next)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn unknown(&mut self, name: &str) -> Error {
        if self.peek() == Some('(') {
            Error::input(format!("unknown function `{name}`")).help(suggestion(name, &Function::names()))
        } else {
            let defined: Vec<&str> = self.definitions.keys().map(String::as_str).collect();
            let mut help = "an expression can use x, y, t, pi and the names under [parameters]".to_owned();
            if !defined.is_empty() {
                help = format!("{help}; {}", suggestion(name, &defined));
            }
            Error::input(format!("unknown variable `{name}`")).help(help)
        }
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let next = self.peek();
        let already_read = &self.text[..self.text.len() - self.rest.len()];
        let found = match next {
            Some(next) => format!("`{next}` at character {}", already_read.chars().count() + 1),
            None => "the end".to_owned(),
        };
        let fix = match next {
            Some(',') => "a decimal comma must be a point, as in 0.5",
            Some('=') => "write `==` to compare",
            Some(next) if next.is_alphanumeric() || next == '(' => "write every product with `*`, as in 2*x",
            _ => "write an expression like \"4*y*(1-y) * min(t, 1)\"",
        };
        Error::input(format!("expected {expected} but found {found} of \"{}\"", self.text)).help(fix)
    }
}

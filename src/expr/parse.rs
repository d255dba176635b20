//! Text to an expression, by precedence climbing.

use super::function::{Function, NAMED};
use super::{Expr, Variable};
use crate::error::{Error, Result};
use crate::text::suggestion;

const MAX_LENGTH: usize = 4000;
const MAX_NESTING: usize = 100;

/// A sign binds tighter than `*` and looser than `^`, so that -2^2 is -4.
const SIGN_PRECEDENCE: u8 = 6;

/// A symbol comes before any other that it starts with.
const OPERATORS: [(&str, Function, u8); 14] = [
    ("||", Function::Or, 1),
    ("&&", Function::And, 2),
    ("<=", Function::LessOrEqual, 3),
    (">=", Function::GreaterOrEqual, 3),
    ("==", Function::Equal, 3),
    ("!=", Function::NotEqual, 3),
    ("<", Function::Less, 3),
    (">", Function::Greater, 3),
    ("+", Function::Add, 4),
    ("-", Function::Subtract, 4),
    ("**", Function::Power, 7),
    ("*", Function::Multiply, 5),
    ("/", Function::Divide, 5),
    ("^", Function::Power, 7),
];
const COMPARISON_PRECEDENCE: u8 = 3;

impl Expr {
    pub fn parse(text: &str) -> Result<Expr> {
        if text.len() > MAX_LENGTH {
            return Err(Error::input(format!(
                "the expression has {} characters; the limit is {MAX_LENGTH}",
                text.len()
            ))
            .help("shorten it"));
        }
        // Text pasted from a paper brings these with it.
        let text = text.replace('\u{2212}', "-").replace('\u{3c0}', "pi");
        let mut parser = Parser { text: &text, rest: &text, nesting: 0 };
        let expr = parser.expression(0)?;
        if parser.peek().is_some() { Err(parser.unexpected("an operator")) } else { Ok(expr) }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expression(&mut self, lowest_precedence: u8) -> Result<Expr> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Error::input(format!("the expression is nested deeper than the limit of {MAX_NESTING}"))
                .help("write it with fewer brackets"));
        }
        let mut left = self.operand()?;
        let mut compared = false;
        loop {
            self.peek();
            let next = OPERATORS.iter().find(|(symbol, ..)| self.rest.starts_with(symbol));
            let Some(&(symbol, function, precedence)) =
                next.filter(|(.., precedence)| *precedence >= lowest_precedence)
            else {
                break;
            };
            if compared && precedence == COMPARISON_PRECEDENCE {
                return Err(Error::input(format!("comparisons cannot be chained in \"{}\"", self.text))
                    .help("write `a < x && x < b`"));
            }
            compared = precedence == COMPARISON_PRECEDENCE;
            self.take(symbol);
            let right = self.expression(if function == Function::Power { SIGN_PRECEDENCE } else { precedence + 1 })?;
            left = Expr::call(function, vec![left, right]);
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        if self.take("-") {
            return Ok(Expr::call(Function::Negate, vec![self.expression(SIGN_PRECEDENCE)?]));
        }
        if self.take("+") {
            return self.expression(SIGN_PRECEDENCE);
        }
        if self.take("(") {
            let inner = self.expression(0)?;
            return if self.take(")") { Ok(inner) } else { Err(self.unexpected("`)`")) };
        }
        match self.peek() {
            Some(c) if c.is_ascii_digit() || c == '.' => self.number(),
            Some(c) if c.is_alphabetic() => self.name(),
            _ => Err(self.unexpected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.rest = digits;
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        let literal = &start[..start.len() - self.rest.len()];
        literal
            .parse()
            .map(Expr::Number)
            .map_err(|_| Error::input(format!("`{literal}` is not a number")).help("write numbers like 2, 0.5 or 1e-3"))
    }

    fn name(&mut self) -> Result<Expr> {
        let name = self.take_while(|c| c.is_alphanumeric() || c == '_').to_lowercase();
        let function = NAMED.iter().find(|(known, ..)| *known == name);
        match (name.as_str(), function) {
            ("x", _) => Ok(Expr::Variable(Variable::X)),
            ("y", _) => Ok(Expr::Variable(Variable::Y)),
            ("t", _) => Ok(Expr::Variable(Variable::T)),
            ("pi", _) => Ok(Expr::Number(std::f64::consts::PI)),
            (_, Some(&(_, function, arity))) => self.arguments(&name, arity).map(|given| Expr::call(function, given)),
            _ if self.peek() == Some('(') => Err(Error::input(format!("unknown function `{name}`"))
                .help(suggestion(&name, &NAMED.map(|(known, ..)| known)))),
            _ => Err(Error::input(format!("unknown variable `{name}`"))
                .help("an expression can use x, y, t and pi; write other values as numbers")),
        }
    }

    fn arguments(&mut self, name: &str, arity: usize) -> Result<Vec<Expr>> {
        if !self.take("(") {
            return Err(self.unexpected(&format!("`(` after `{name}`")));
        }
        let mut arguments = vec![self.expression(0)?];
        while self.take(",") {
            arguments.push(self.expression(0)?);
        }
        if !self.take(")") {
            return Err(self.unexpected("`,` or `)`"));
        }
        if arguments.len() != arity {
            return Err(Error::input(format!("`{name}` takes {arity} argument(s), not {}", arguments.len()))
                .help("commas separate arguments; a decimal comma must be a point, as in 0.5"));
        }
        Ok(arguments)
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let found = self.peek();
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        let what = found.map_or("the end".to_owned(), |c| format!("`{c}` at character {column}"));
        Error::input(format!("expected {expected} but found {what} of \"{}\"", self.text)).help(match found {
            Some(',') => "a decimal comma must be a point, as in 0.5",
            Some('=') => "write `==` to compare",
            Some(c) if c.is_alphanumeric() || c == '(' => "write every product with `*`, as in 2*x",
            _ => "write an expression like \"4*y*(1-y) * min(t, 1)\"",
        })
    }
}

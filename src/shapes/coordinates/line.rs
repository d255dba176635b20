//! What one line of a file of coordinates holds: numbers, a header, a spoilt row or prose.

/// A row has at most x, y and one spare column.
const MAX_COLUMNS: usize = 3;
/// One more than the four that two numbers with decimal commas can split into. A longer line is no row in any case.
const MAX_NUMBERS: usize = 5;
/// No coordinate is this large. Products of smaller ones stay finite.
const MAX_MAGNITUDE: f64 = 1e30;
/// A message quotes this many characters of a line, so that it fits a terminal.
const QUOTED_CHARACTERS: usize = 60;
/// What programs write in place of a number that they lack.
const MISSING: [&str; 9] = ["nan", "inf", "-inf", "infinity", "n/a", "#n/a", "na", "null", "none"];

/// What the commas of a file are for.
#[derive(Clone, Copy, PartialEq)]
pub enum CommaUse {
    Separator,
    Decimal,
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    /// From 1, as an editor counts.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> TextLine<'a> {
    /// Its numbers, if it holds nothing else but a comment after them.
    pub fn numbers(self, commas: CommaUse) -> Option<Vec<f64>> {
        let without_comment = self.text.split(['#', '!']).next().unwrap_or(self.text);
        // A comma between two quoted cells separates them, even where the others are decimal.
        let text = without_comment.replace("\",\"", " ");
        let is_separator = |character: char| match character {
            ',' => commas == CommaUse::Separator,
            ';' | '|' | '"' | '(' | ')' => true,
            _ => character.is_whitespace(),
        };
        let words = text.split(is_separator).map(|word| word.trim_matches(',')).filter(|word| !word.is_empty());
        words.take(MAX_NUMBERS).map(number).collect()
    }

    pub fn starts_with_number(self) -> bool {
        let digits = self.text.trim_start_matches(['-', '+', '.', '"']);
        digits.starts_with(|first: char| first.is_ascii_digit())
    }

    /// Whether it names the columns x and y, in either order.
    pub fn is_header(self) -> bool {
        matches!(self.axis_names().as_str(), "xy" | "yx")
    }

    /// Whether it is a header that starts with y.
    pub fn names_y_first(self) -> bool {
        let first_letter = self.text.chars().find(|character| character.is_alphabetic());
        matches!(first_letter, Some('y' | 'Y')) && self.axis_names() == "yx"
    }

    /// Some sites append the camber line and the chord as tables of their own, under these titles.
    pub fn starts_other_table(self) -> bool {
        let text = self.text.to_lowercase();
        text.starts_with("camber line") || text.starts_with("chord line")
    }

    /// A few cells of which one is a number, such as `n/a,0.25`, unlike a comment or prose.
    pub fn looks_like_row(self) -> bool {
        let cells = self.cells();
        let has_number = cells.iter().any(|cell| cell.parse::<f64>().is_ok());
        !self.is_comment() && cells.len() <= MAX_COLUMNS && has_number
    }

    /// Whether a cell is empty or stands for a missing number. This tells a spoilt row at an end of the table from a
    /// title such as `NACA 2412`.
    pub fn lacks_a_number(self) -> bool {
        self.text.starts_with([',', ';']) || self.cells().into_iter().any(is_missing)
    }

    /// Its start, for a message.
    pub fn excerpt(self) -> String {
        self.text.chars().take(QUOTED_CHARACTERS).collect()
    }

    /// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, start as comments do.
    fn is_comment(self) -> bool {
        let first_cell_is_error = self.cells().first().is_some_and(|cell| cell.ends_with('!'));
        self.text.starts_with(['#', '!']) && !self.text.starts_with("#N/A") && !first_cell_is_error
    }

    fn cells(self) -> Vec<&'a str> {
        let cells = self.text.split([' ', '\t', ',', ';']).filter(|cell| !cell.is_empty());
        cells.map(|cell| cell.trim_matches('"')).collect()
    }

    /// Its words `x` and `y`, joined in their order.
    fn axis_names(self) -> String {
        let text = self.text.to_lowercase();
        let words = text.split(|character: char| !character.is_alphabetic());
        words.filter(|word| matches!(*word, "x" | "y")).collect()
    }
}

/// Reads a decimal comma, a typeset minus and Fortran's `D` exponent too.
fn number(word: &str) -> Option<f64> {
    let plain = word.replace(',', ".").replace('\u{2212}', "-").replace(['D', 'd'], "e");
    plain.parse().ok().filter(|value: &f64| value.abs() < MAX_MAGNITUDE)
}

fn is_missing(cell: &str) -> bool {
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with('!');
    is_spreadsheet_error || MISSING.contains(&cell.to_lowercase().as_str())
}

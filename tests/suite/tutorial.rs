//! Follows `docs/tutorial.md` as a reader would, with the files and the commands of the page itself.
//!
//! | A block of | Is |
//! | --- | --- |
//! | `xml` or `toml` | A file, whose name is the last code span before it |
//! | `sh` | Commands. Those of `lbm` are run, and exit with 0 unless they end in `# exits with N`. |
//! | `text` | Lines that the last command prints, among others. It must show every warning. |

use crate::support::{Outcome, WorkDir, number};

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// Stands for any words of a line of output.
const ELLIPSIS: &str = "...";

/// How far a figure may differ beyond its last quoted digit, since back ends and processors round differently.
const RELATIVE_TOLERANCE: f64 = 1e-4;

/// A fenced block of the page.
struct Block {
    /// The text between it and the block before.
    introduction: &'static str,
    language: &'static str,
    contents: &'static str,
}

fn blocks() -> Vec<Block> {
    let parts: Vec<&str> = PAGE.split("```").collect();
    let mut blocks = Vec::new();
    for pair in parts.chunks_exact(2) {
        let (language, contents) = pair[1].split_once('\n').unwrap();
        blocks.push(Block { introduction: pair[0], language: language.trim(), contents });
    }
    blocks
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Runs one command of the page. `arguments` is its line after `lbm`.
fn run_command(dir: &WorkDir, arguments: &str) -> Outcome {
    let (arguments, status) = arguments.split_once("# exits with ").unwrap_or((arguments, "0"));
    // The page quotes only to keep brackets from the shell.
    dir.lbm(&arguments.replace('\'', "")).exits(status.parse().unwrap())
}

/// Whether a quoted word is the printed one, or a decimal fraction that rounds it.
fn word_matches(quoted: &str, printed: &str) -> bool {
    if quoted == printed {
        return true;
    }
    let quoted = quoted.trim_end_matches([',', ':', ')']);
    let printed = printed.trim_end_matches([',', ':', ')']);
    let Some((_, decimals)) = quoted.split_once('.') else { return false };
    let Ok(quoted) = quoted.parse::<f64>() else { return false };
    let Ok(printed) = printed.parse::<f64>() else { return false };
    let last_digit = 0.1f64.powi(decimals.len() as i32);
    (quoted - printed).abs() <= last_digit + RELATIVE_TOLERANCE * printed.abs()
}

fn words_match(quoted: &[&str], printed: &[&str]) -> bool {
    match quoted {
        [] => printed.is_empty(),
        [ELLIPSIS, rest @ ..] => (0..=printed.len()).any(|skipped| words_match(rest, &printed[skipped..])),
        [word, rest @ ..] => !printed.is_empty() && word_matches(word, printed[0]) && words_match(rest, &printed[1..]),
    }
}

fn line_matches(quoted: &str, printed: &str) -> bool {
    let quoted: Vec<&str> = quoted.split_whitespace().collect();
    let printed: Vec<&str> = printed.split_whitespace().collect();
    words_match(&quoted, &printed)
}

fn assert_output_is_as_quoted(printed: &str, quoted: &str) {
    for quoted_line in quoted.lines() {
        let is_printed = printed.lines().any(|line| line_matches(quoted_line, line));
        assert!(is_printed, "docs/tutorial.md quotes\n{quoted_line}\nbut lbm printed\n{printed}");
    }
    let count_warnings = |text: &str| text.matches("warning: ").count();
    assert_eq!(count_warnings(quoted), count_warnings(printed), "docs/tutorial.md lacks a warning of\n{printed}");
}

/// Saves each file of the page, runs each command, and checks each output that it quotes.
fn follow_the_page(dir: &WorkDir) {
    let mut printed = String::new();
    for block in blocks() {
        match block.language {
            "xml" | "toml" => dir.write(code_spans(block.introduction).last().unwrap(), block.contents),
            "sh" => {
                for arguments in block.contents.lines().filter_map(|line| line.strip_prefix("lbm ")) {
                    let outcome = run_command(dir, arguments);
                    printed = outcome.stderr + &outcome.stdout;
                }
            }
            "text" => assert_output_is_as_quoted(&printed, block.contents),
            other => panic!("docs/tutorial.md has a block of `{other}`, which this test does not know"),
        }
    }
}

/// A drag coefficient from `lbm converge`.
struct Drag {
    value: f64,
    bar: f64,
}

impl Drag {
    fn read(dir: &WorkDir, folder: &str) -> Drag {
        let study = dir.json(&format!("{folder}/convergence.json"));
        let estimate = &study["quantities"]["pier.cd"];
        Drag { value: number(&estimate["extrapolated"]), bar: number(&estimate["uncertainty"]) }
    }
}

#[track_caller]
fn assert_page_says(words: &str) {
    assert!(PAGE.contains(words), "docs/tutorial.md does not say `{words}`");
}

/// The drag coefficient of the benchmark 2D-1, which is the last column of its row.
fn published_drag() -> f64 {
    let table = include_str!("../../validation/published/dfg_2d1.csv");
    let row = table.lines().find(|line| line.starts_with("cd,")).unwrap();
    row.rsplit(',').next().unwrap().parse().unwrap()
}

#[test]
fn the_tutorial_gives_the_files_and_the_figures_that_it_promises() {
    let dir = WorkDir::new();
    follow_the_page(&dir);

    assert!(dir.has("pier.png"));
    for path in code_spans(PAGE).filter(|span| span.starts_with("out/")) {
        assert!(dir.has(path), "{path}");
    }

    let pier = Drag::read(&dir, "out/pier-converge");
    assert_page_says(&format!("The pier has cd = {:.2} ± {:.2}", pier.value, pier.bar));
    let circle = Drag::read(&dir, "out/circle");
    assert_page_says(&format!("The circle has cd = {:.2} ± {:.2}", circle.value, circle.bar));

    let published = published_drag();
    assert_page_says(&format!("{published:.4}"));
    assert!((circle.value - published).abs() <= circle.bar);
    assert!(pier.value - circle.value > pier.bar + circle.bar);

    let drag_in = |folder: &str| number(&dir.json(&format!("{folder}/summary.json"))["bodies"]["pier"]["cd"]);
    assert!((drag_in("out/long") - drag_in("out/pier")).abs() < 0.1 * pier.bar);
}

#[test]
fn a_quoted_line_must_have_the_printed_words_and_figures() {
    let printed = "pier  fx = 0.011733, fy = 0.00018725, cd = 5.8666";
    assert!(line_matches("pier fx = 0.0117, ... cd = 5.867", printed));
    assert!(!line_matches("pier fx = 0.0117, ... cd = 5.869", printed));
    assert!(!line_matches("pier fx = 0.0117, ... cl = 5.867", printed));
    assert!(!line_matches("pier fx = 0.0117,", printed));
}

use super::Sheet;
use crate::error::Result;

/// All the numbers of a table that has a column `y`.
fn numbers(text: &str) -> Result<Vec<f64>> {
    let sheet = Sheet::read(text.as_bytes(), &|names| names.iter().any(|name| name == "y"), "name `y`")?;
    let mut found = Vec::new();
    for row in &sheet.rows {
        for column in (0..sheet.names.len()).filter(|column| !sheet.names[*column].is_empty()) {
            found.push(sheet.number(row, column)?.ok_or_else(|| sheet.not_a_number(row, column))?);
        }
    }
    Ok(found)
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let saved = [
        "y,ux\n0.5,-1.125\n1,1250.5\n",
        "\u{feff}sep=;\r\ny;ux\r\n0,5;-1,125\r\n1;1.250,5\r\n;\r\n",
        "Measured on Monday, by \"hot wire\"\n\ny\tux\n5E-01\t−1.125\n\n1.0\t1250.5",
        "\"y\", \"ux\",\n\"0.5\", \"-1.125\",\n# a remark\n1,\"1,250.5\",\n",
        "y;ux\n,5;-1,125\n1;1\u{a0}250,5\n",
        "# y  ux\n  0.5   -1.125\n  1     1.2505e+03\n",
        "```csv\n,y,ux\n0,0.5,-1.125\n1,1,1250.5\n```\n",
    ];
    for text in saved {
        assert_eq!(numbers(text).unwrap(), [0.5, -1.125, 1.0, 1250.5], "{text}");
    }
    assert_eq!(numbers("y\n0,5\n2,125\n").unwrap(), [0.5, 2.125]);
    assert_eq!(numbers("y\n1.000\n2.125\n").unwrap(), [1.0, 2.125]);
}

#[test]
fn what_is_ambiguous_or_broken_is_named_with_its_line() {
    let refusals = [
        ("y;ux\n\n1;1.250\n", "line 3: `1.250` under `ux` is ambiguous"),
        ("y\n100\n1,000\n", "line 3: `1,000` under `y` is ambiguous"),
        ("y;ux\n0,5;0.5\n1;1,250\n", "line 3: `1,250` under `ux` is ambiguous"),
        ("y,ux\n0,5,1,25\n", "line 2: it has 4 cells, and the header has 2"),
        ("y ux uy\n1 2\n", "line 2: it has 2 cells"),
        ("y,ux\n#DIV/0!,1\n", "line 2: `#DIV/0!` under `y` is not a number"),
        ("y,ux\n1,inf\n", "`inf` under `ux` is not a number"),
        ("height,u\n1,2\n", "the first is `height,u`"),
        ("y,ux\n", "no rows"),
        ("", "it is empty"),
        ("PK\u{3}\u{4}", "workbook"),
    ];
    for (text, expected) in refusals {
        let message = numbers(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

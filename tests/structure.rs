//! The rules of docs/architecture.md on who may import whom, checked on the source text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the lowest. A module imports only from its own layer and from those before it.
const LAYERS: &[&[&str]] = &[
    &[
        "error",
        "warning",
        "text",
        "input",
        "spreadsheet",
        "machine",
        "lattice",
        "grid",
        "units",
        "level",
        "expr",
        "storage",
        "power",
    ],
    &["geometry", "shapes", "physics", "fields", "picture"],
    &["motion", "nest"],
    &["problem"],
    &["solver"],
    &["reference", "cpu", "gpu"],
    &["analysis", "h5", "stored_fields"],
    &["case", "render", "output"],
    &["results", "report"],
    &["run"],
    &["study", "simulation", "fuzzing", "testing"],
    &["distributed", "view"],
    &["cli"],
    &["bridge"],
];

/// Such as `["gpu", "shader"]`.
type ModulePath = Vec<String>;

/// What each module imports. A module counts as importing those that it declares.
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// The text of each module under `folder`, without its comments and its tests.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<ModulePath, String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        if name != "mod" {
            module.push(name.to_owned());
        }
        if ["lib", "main", "tests"].contains(&name) {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.insert(module, code.join("\n"));
        }
    }
}

/// Reads a path such as `a::{b, c::D}` from the start of `text`. Adds `a::b` and `a::c::D`, and gives the rest.
fn read_paths<'a>(text: &'a str, mut path: ModulePath, found: &mut Vec<ModulePath>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix('}') {
                return after;
            }
            rest = read_paths(rest, path.clone(), found);
            rest = rest.trim_start_matches(|letter| letter != ',' && letter != '}').trim_start_matches(',');
        }
    }
    let length = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    match word {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(word.to_owned()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_paths(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

fn imports() -> Imports {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut modules);
    let mut imports = Imports::new();
    for (module, code) in &modules {
        let mut paths = Vec::new();
        for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
            let before = &code[..start];
            let is_visibility = before.ends_with("pub(in ");
            if !before.ends_with("::") && !is_visibility {
                read_paths(&code[start..], module.clone(), &mut paths);
            }
        }
        let mut imported = BTreeSet::new();
        for mut path in paths {
            while !path.is_empty() && !modules.contains_key(&path) {
                path.pop();
            }
            if !path.is_empty() && path != *module {
                imported.insert(path);
            }
        }
        let children = modules.keys().filter(|other| other[..other.len() - 1] == module[..]);
        imported.extend(children.cloned());
        imports.insert(module.clone(), imported);
    }
    imports
}

/// The shortest way along imports from `start` back to itself, if there is one.
fn circle_through(start: &ModulePath, imports: &Imports) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut ways = std::collections::VecDeque::from([(start, start.join("::"))]);
    while let Some((module, way)) = ways.pop_front() {
        for next in &imports[module] {
            let way = format!("{way} -> {}", next.join("::"));
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                ways.push_back((next, way));
            }
        }
    }
    None
}

fn layer(module: &ModulePath) -> usize {
    let layer = LAYERS.iter().position(|names| names.contains(&module[0].as_str()));
    layer.unwrap_or_else(|| panic!("give `{}` a layer here and in docs/architecture.md", module[0]))
}

/// Each import for which `is_forbidden` holds.
fn breaches(is_forbidden: impl Fn(&ModulePath, &ModulePath) -> bool) -> Vec<String> {
    let mut breaches = Vec::new();
    for (module, imported) in imports() {
        for other in imported.iter().filter(|other| is_forbidden(&module, other)) {
            breaches.push(format!("{} imports {}", module.join("::"), other.join("::")));
        }
    }
    breaches
}

#[test]
fn the_imports_are_found() {
    let imports = imports();
    let path = |text: &str| text.split("::").map(str::to_owned).collect::<ModulePath>();
    assert!(imports[&path("simulation::single")].contains(&path("run")));
    assert!(imports[&path("run")].contains(&path("run::recorder")));
    assert!(imports[&path("run::recorder")].contains(&path("run::tables")));
}

#[test]
fn no_module_imports_from_a_higher_layer() {
    assert_eq!(breaches(|module, other| layer(other) > layer(module)), [""; 0]);
}

#[test]
fn inputs_and_outputs_do_not_know_each_other() {
    let is_input = |module: &ModulePath| module[0] == "case";
    let is_output = |module: &ModulePath| module[0] == "output" || module[0] == "render";
    let crosses = |a: &ModulePath, b: &ModulePath| (is_input(a) && is_output(b)) || (is_output(a) && is_input(b));
    assert_eq!(breaches(crosses), [""; 0]);
}

#[test]
fn no_two_folders_import_each_other() {
    let mut of_folders = Imports::new();
    for (module, imported) in imports() {
        let others = imported.iter().filter(|other| other[0] != module[0]).map(|other| other[..1].to_vec());
        of_folders.entry(module[..1].to_vec()).or_default().extend(others);
    }
    let circles: Vec<String> = of_folders.keys().filter_map(|folder| circle_through(folder, &of_folders)).collect();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn no_file_imports_itself_by_way_of_others() {
    let imports = imports();
    let circles: Vec<String> = imports.keys().filter_map(|module| circle_through(module, &imports)).collect();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

//! Where Python looks for what a file imports, among the program's own files.

use std::path::{Path, PathBuf};

use crate::language::syntax_tree::{Code, descendants, parse};
use crate::language::{File, folder_of};

pub const IMPORT_FUNCTIONS: &[&str] = &["__import__", "importlib.import_module"];

pub fn imported_paths(file: &File, top: &Path) -> Vec<PathBuf> {
    let Some(tree) = parse(&tree_sitter_python::LANGUAGE.into(), &file.bytes) else { return Vec::new() };
    let modules = descendants(tree.root_node()).filter_map(|node| modules(Code { node, file: &file.bytes }));
    let mut paths = Vec::new();
    for module in modules.flatten() {
        let name = module.trim_start_matches('.');
        let start = match module.len() - name.len() {
            0 => Some(top),
            dots => folder_of(&file.path).ancestors().nth(dots - 1),
        };
        let Some(mut path) = start.map(Path::to_owned) else { continue };
        // Each package on the way is imported too.
        for part in name.split('.').filter(|part| !part.is_empty()) {
            path.push(part.trim());
            paths.extend([path.with_extension("py"), path.join("__init__.py")]);
        }
    }
    paths
}

/// What the node imports. In `from a import b`, the `b` may be a module as well.
fn modules(code: Code<'_>) -> Option<Vec<String>> {
    let name = |item: &Code<'_>| item.field("name").unwrap_or(*item).text().to_owned();
    match code.kind() {
        "import_statement" => Some(code.parts().iter().map(name).collect()),
        "import_from_statement" => {
            let module = code.field("module_name")?.text();
            let dot = if module.ends_with('.') { "" } else { "." };
            Some(code.parts().iter().skip(1).map(|item| format!("{module}{dot}{}", name(item))).collect())
        }
        "call" if IMPORT_FUNCTIONS.contains(&code.field("function")?.text()) => {
            Some(vec![code.field("arguments")?.parts().first()?.dotted()])
        }
        _ => None,
    }
}

//! The modules that a file asks for, and where Node looks for them among the program's own files.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::language::file::within;
use crate::language::syntax_tree::{Code, descendants, parse};
use crate::language::{File, extension_of, folder_of, name_of};

pub const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];
pub const LIBRARY_FOLDER: &str = "node_modules";

pub fn imported_paths(file: &File, top: &Path) -> Vec<PathBuf> {
    let folder = folder_of(&file.path);
    let places = |package: &str| -> Vec<_> {
        folder.ancestors().map(|above| above.join(LIBRARY_FOLDER).join(package)).collect()
    };
    // A package is taken whole, so only what it depends on is left to find.
    if is_library(file) {
        return dependencies(file).iter().filter_map(|name| package_of(name)).flat_map(places).collect();
    }
    let paths = |specifier: &String| match package_of(specifier) {
        Some(package) => places(package),
        None => ["", ".js", ".json", "/index.js"]
            .iter()
            .filter_map(|ending| within(top, folder, &format!("{specifier}{ending}")))
            .filter(|path| [EXTENSIONS, &["json"]].concat().contains(&&*extension_of(path)))
            .collect(),
    };
    specifiers(file).iter().flat_map(paths).collect()
}

/// The packages that the program's own files name. Node's own modules may be among them.
pub fn packages(files: &[File]) -> Vec<String> {
    let own = files.iter().filter(|file| !is_library(file) && EXTENSIONS.contains(&&*file.extension()));
    own.flat_map(specifiers).filter_map(|specifier| package_of(&specifier).map(String::from)).collect()
}

/// The text of each `require("...")`, `import("...")` and `from "..."`.
fn specifiers(file: &File) -> Vec<String> {
    let Some(tree) = parse(&tree_sitter_javascript::LANGUAGE.into(), &file.bytes) else { return Vec::new() };
    let specifier = |code: Code<'_>| {
        let quoted = match code.kind() {
            "import_statement" | "export_statement" => code.field("source")?,
            "call_expression" if matches!(code.field("function")?.text(), "require" | "import") => {
                *code.field("arguments")?.parts().first()?
            }
            _ => return None,
        };
        quoted.kind().ends_with("string").then(|| quoted.text().trim_matches(['"', '\'', '`']).to_owned())
    };
    descendants(tree.root_node()).filter_map(|node| specifier(Code { node, file: &file.bytes })).collect()
}

/// `lodash` for `lodash/fp`, and `@scope/name` for itself. `None` for a path or a URL.
fn package_of(specifier: &str) -> Option<&str> {
    let slashes = usize::from(specifier.starts_with('@'));
    let package = specifier.match_indices('/').nth(slashes).map_or(specifier, |(end, _)| &specifier[..end]);
    package.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(':')).then_some(package)
}

fn is_library(file: &File) -> bool {
    file.path.iter().any(|part| part == LIBRARY_FOLDER)
}

fn dependencies(file: &File) -> Vec<String> {
    if name_of(&file.path) != "package.json" {
        return Vec::new();
    }
    let manifest: Value = serde_json::from_slice(&file.bytes).unwrap_or_default();
    let kinds = ["dependencies", "optionalDependencies", "peerDependencies"];
    kinds.iter().filter_map(|kind| manifest[kind].as_object()).flat_map(|names| names.keys().cloned()).collect()
}

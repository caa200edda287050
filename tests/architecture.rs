//! Holds the source to the shape that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use tree_sitter::{Node, Parser};
use walkdir::WalkDir;

/// Each may import only from those before it.
const FOLDERS: &str =
    "common language exercise submission run judge play reference score grade report author class web cli";

/// A module's names from the crate's root down, such as `["run", "terminal"]`.
type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// The paths that its own code names.
    uses: Vec<ModulePath>,
    /// The path that each imported name stands for.
    imports: BTreeMap<String, ModulePath>,
    types: Vec<String>,
}

fn split(path: &str, separator: &str) -> ModulePath {
    path.split(separator).map(|name| name.trim().to_owned()).collect()
}

impl Module {
    fn parse(source: &str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
        let tree = parser.parse(source, None).unwrap();
        let (mut module, mut pending) = (Self::default(), vec![tree.root_node()]);
        while let Some(node) = pending.pop() {
            let field = |name| node.child_by_field_name(name);
            match node.kind() {
                "mod_item" => continue,
                "use_declaration" => {
                    module.import(field("argument").unwrap(), &[], source);
                    continue;
                }
                "scoped_identifier" | "scoped_type_identifier" => {
                    module.uses.push(split(&source[node.byte_range()], "::"));
                    // What follows a name is found through the whole path, but a generic type holds more paths.
                    pending.extend(field("path").filter(|path| source[path.byte_range()].contains('<')));
                    continue;
                }
                "identifier" | "type_identifier" => module.uses.push(vec![source[node.byte_range()].into()]),
                "struct_item" | "enum_item" | "trait_item" | "type_item" if node.parent() == Some(tree.root_node()) => {
                    module.types.push(source[field("name").unwrap().byte_range()].into());
                }
                _ => {}
            }
            pending.extend(node.named_children(&mut node.walk()));
        }
        // A lone word names another module's item only if it was imported. One that is only passed on is no use.
        module.uses.retain(|path| path.len() > 1 || module.imports.contains_key(&path[0]));
        module
    }

    fn import(&mut self, node: Node<'_>, prefix: &[String], source: &str) {
        let within = |node: Node<'_>| [prefix, &split(&source[node.byte_range()], "::")].concat();
        let field = |name| node.child_by_field_name(name).unwrap();
        match node.kind() {
            "scoped_use_list" => self.import(field("list"), &within(field("path")), source),
            "use_list" => node.named_children(&mut node.walk()).for_each(|item| self.import(item, prefix, source)),
            "use_as_clause" => {
                drop(self.imports.insert(source[field("alias").byte_range()].into(), within(field("path"))))
            }
            "use_wildcard" => self.uses.push(within(node)),
            _ => {
                let mut path = within(node);
                path.pop_if(|name| name == "self");
                self.imports.insert(path.last().unwrap().clone(), path);
            }
        }
    }
}

struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |(path, source): (&str, &str)| {
            let mut path = split(path.trim_start_matches("src/").trim_end_matches(".rs"), "/");
            path.pop_if(|name| name == "mod" || name == "lib");
            (path, Module::parse(source))
        };
        Self(files.into_iter().map(module).collect())
    }

    fn ours() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let files = ["src", "reference"].into_iter().flat_map(|folder| WalkDir::new(root.join(folder)));
        let paths = files.map(|file| file.unwrap().path().strip_prefix(root).unwrap().display().to_string());
        let paths = paths.filter(|path| path.ends_with(".rs") && path != "src/main.rs");
        let files: Vec<_> = paths.map(|path| (fs::read_to_string(root.join(&path)).unwrap(), path)).collect();
        Self::of(files.iter().map(|(source, path)| (path.as_str(), source.as_str())))
    }

    /// The module that defines what a path names, behind any `pub use`.
    fn home(&self, from: &[String], path: &[String]) -> ModulePath {
        let Some((name, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, std::slice::from_ref(name)].concat();
        match (name.as_str(), self.0.get(from).and_then(|module| module.imports.get(name))) {
            // The preloaded library is a crate of its own.
            ("crate", _) => self.home(&from[..from.iter().position(|it| it == "preload").map_or(0, |at| at + 1)], rest),
            ("super", _) => self.home(&from[..from.len() - 1], rest),
            ("self", _) => self.home(from, rest),
            _ if self.0.contains_key(&child) && (!rest.is_empty() || !self.0[from].imports.contains_key(name)) => {
                self.home(&child, rest)
            }
            (_, Some(imported)) if imported[0] != *name || self.0.contains_key(&child) => {
                self.home(from, &[imported, rest].concat())
            }
            _ => from.to_vec(),
        }
    }

    /// Which entries of each folder import from which others. A subfolder counts as one entry.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let mut imports = BTreeSet::new();
        for (user, module) in &self.0 {
            for home in module.uses.iter().map(|path| self.home(user, path)).filter(|home| home != user) {
                let shared = user.iter().zip(&home).take_while(|(one, other)| one == other).count();
                let entry = |path: &[String]| path.get(..=shared).map_or(path.join("/") + "/mod", |it| it.join("/"));
                imports.insert((entry(user), entry(&home)));
            }
        }
        imports
    }

    /// The imports that lie on a circle.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let leads = |from: &String, to: &String| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![from]);
            while let Some(entry) = pending.pop() {
                let next = imports.iter().filter(|(user, _)| user == entry).map(|(_, used)| used);
                pending.extend(next.filter(|used| reached.insert(*used)));
            }
            reached.contains(to)
        };
        imports
            .iter()
            .filter(|(user, used)| leads(used, user))
            .map(|(user, used)| format!("{user} -> {used}"))
            .collect()
    }
}

#[test]
fn no_imports_form_a_circle() {
    let circles = Crate::ours().circles();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_behind_a_reexport_and_an_inline_path() {
    let folder = ("src/a/mod.rs", "mod b; mod c; pub use b::B;");
    let b = ("src/a/b.rs", "pub struct B(crate::a::c::C);");
    let sound = Crate::of([("src/lib.rs", ""), folder, b, ("src/a/c.rs", "pub struct C;")]);
    assert_eq!(sound.circles(), [""; 0]);
    let circular = Crate::of([("src/lib.rs", ""), folder, b, ("src/a/c.rs", "use super::{B}; pub struct C(B);")]);
    assert_eq!(circular.circles(), ["a/b -> a/c", "a/c -> a/b"]);
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let place = |folder: &str| FOLDERS.split(' ').position(|it| it == folder).unwrap_or_else(|| panic!("{folder}"));
    let mut imports = Crate::ours().imports();
    imports.retain(|(user, used)| !user.contains('/') && !used.contains('/') && place(used) > place(user));
    assert_eq!(imports, BTreeSet::new());
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, module) in Crate::ours().0 {
        module.types.into_iter().for_each(|name| homes.entry(name).or_default().push(path.join("/")));
    }
    let shared = homes.iter().filter(|(_, homes)| homes.len() > 1).map(|(name, homes)| format!("{name}: {homes:?}\n"));
    let shared: String = shared.collect();
    assert!(shared.is_empty(), "{shared}");
}

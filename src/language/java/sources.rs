//! Chooses the files to compile, so that an old attempt lying beside a program does not break it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::language::{Builder, File, folder_of, stem_of, syntax_tree};

/// The entry first, then each file that declares a type which those before it name. All in UTF-8.
pub fn needed(builder: &dyn Builder) -> Vec<File> {
    needed_by(builder.entry(), builder)
}

/// The same, with this text for the entry.
pub fn needed_by(entry: &File, builder: &dyn Builder) -> Vec<File> {
    let others = builder.files().iter().filter(|file| file.extension() == "java" && file.path != entry.path);
    let mut left: Vec<_> = others.map(JavaFile::new).collect();
    if left.is_empty() {
        return vec![in_utf_8(entry)];
    }
    left.push(JavaFile::new(entry));
    join_packages(&mut left, builder);
    let mut next = left.pop();
    // Of two files that declare one type, a provided one wins, then one named after it, then the nearest to the entry.
    left.sort_by_key(|source| {
        (
            !builder.is_provided(&source.file),
            !source.is_named_after_a_type(),
            source.file.path.parent() != entry.path.parent(),
        )
    });

    let mut needed = Vec::new();
    let (mut declared, mut named) = (HashSet::new(), HashSet::new());
    while let Some(source) = next {
        declared.extend(source.types.iter().map(|name| (source.package.clone(), name.clone())));
        named.extend(source.names);
        needed.push(source.file);
        // A program that loads classes by name may need any of them.
        let needs_all = named.contains("loadClass") || named.contains("Class") && named.contains("forName");
        let is_named = |name: &String| needs_all || named.contains(name);
        let is_wanted = |source: &JavaFile| {
            let is_new = |name: &String| !declared.contains(&(source.package.clone(), name.clone()));
            source.types.iter().any(|name| is_named(name) && is_new(name))
                && (source.package.is_empty() || source.package.iter().all(is_named))
        };
        next = left.iter().position(is_wanted).map(|index| left.remove(index));
    }
    needed
}

/// A class in a package cannot see one in none, and editors put students' classes in packages. So a provided class
/// in none joins the package from which the student imports it, or else that of the student's nearest file.
fn join_packages(sources: &mut [JavaFile], builder: &dyn Builder) {
    let (provided, own): (Vec<_>, Vec<_>) = sources.iter_mut().partition(|source| builder.is_provided(&source.file));
    for source in provided.into_iter().filter(|source| source.package.is_empty()) {
        let ending = format!(".{};", stem_of(&source.file.path));
        let imported = own.iter().find_map(|other| {
            let text = other.file.text();
            let package = text.lines().find_map(|line| line.trim().strip_prefix("import ")?.strip_suffix(&ending))?;
            Some(package.split('.').map(String::from).collect::<Vec<_>>())
                .filter(|parts| !["java", "javax"].contains(&&*parts[0]))
        });
        let nearest = own.iter().min_by_key(|other| {
            let is_used = other.types.iter().any(|name| source.names.contains(name));
            (other.file.path != builder.entry().path, !is_used, other.file.path.parent() != source.file.path.parent())
        });
        source.package = imported.or(nearest.map(|other| other.package.clone())).unwrap_or_default();
        if !source.package.is_empty() {
            source.names.extend(source.package.clone());
            // On the first line, so that no line changes its number.
            source.file.bytes.splice(..0, format!("package {}; ", source.package.join(".")).into_bytes());
        }
    }
}

pub fn package_of(file: &File) -> String {
    JavaFile::new(file).package.join(".")
}

/// The folder in which the file's package starts, or its own if the folders are not named after the package.
pub fn package_root(file: &File) -> &Path {
    let (folder, package) = (folder_of(&file.path), JavaFile::new(file).package);
    folder.ancestors().nth(package.len()).filter(|_| folder.ends_with(PathBuf::from_iter(&package))).unwrap_or(folder)
}

/// As `javac` does, looks for each type that the file names and lacks in a file of that name: in the file's own
/// package, and in each that it names.
pub fn imported_paths(file: &File, top: &Path) -> Vec<PathBuf> {
    let source = JavaFile::new(file);
    let mut folders = vec![folder_of(&file.path).to_owned(), top.to_owned()];
    let mut paths = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            let name = stem_of(&path);
            if !source.names.contains(name) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "java")
                && !source.types.iter().any(|own| own == name)
                && (folder != top || folder == folder_of(&file.path))
            {
                paths.push(path);
            }
        }
    }
    paths.sort();
    paths
}

/// Java's tools on Windows long saved files in that system's Western encoding.
fn in_utf_8(file: &File) -> File {
    let encoding = if str::from_utf8(&file.bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    File { path: file.path.clone(), bytes: encoding.decode(&file.bytes).0.into_owned().into() }
}

#[derive(Debug)]
struct JavaFile {
    file: File,
    package: Vec<String>,
    types: Vec<String>,
    /// Every identifier in its code.
    names: HashSet<String>,
}

impl JavaFile {
    fn new(file: &File) -> Self {
        let file = in_utf_8(file);
        let (mut package, mut types, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        let text = |node: tree_sitter::Node<'_>| node.utf8_text(&file.bytes).unwrap_or_default().to_owned();
        if let Some(tree) = syntax_tree::parse(&tree_sitter_java::LANGUAGE.into(), &file.bytes) {
            for top in tree.root_node().children(&mut tree.walk()) {
                let identifiers = syntax_tree::descendants(top).filter(|node| node.kind().ends_with("identifier"));
                let identifiers: Vec<_> = identifiers.filter(|node| node.child_count() == 0).map(text).collect();
                if top.kind() == "package_declaration" {
                    package.clone_from(&identifiers);
                }
                // From Java 25 on, a method may stand outside any class.
                types.extend(top.child_by_field_name("name").filter(|_| top.kind() != "method_declaration").map(text));
                names.extend(identifiers);
            }
            // A file too broken to parse must still be compiled, so that its own error is the one shown.
            if tree.root_node().has_error() {
                types.push(stem_of(&file.path).into());
            }
        }
        Self { file, package, types, names }
    }

    fn is_named_after_a_type(&self) -> bool {
        self.types.iter().any(|name| name == stem_of(&self.file.path))
    }
}

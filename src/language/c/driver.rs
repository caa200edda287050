//! Builds the lines of `code` cases into one program with the student's file.

use std::collections::HashSet;

use super::includes::opening;
use crate::language::driver::{Imports, case_name, split_imports};
use crate::language::{File, name_of, stem_of};

const NAME: &str = "grader_driver";

pub fn is_driver(file: &File) -> bool {
    stem_of(&file.path) == NAME
}

/// The student's file is included, so that its types and `static` functions need no header.
pub fn driver(entry: &File, cases: &[&str], imports: Imports, extension: &str) -> File {
    let (start, library) = (include_str!("driver.h"), include_str!("driver_library.h"));
    let (program, has_many) = (name_of(&entry.path), u8::from(imports == Imports::Many));
    // Only headers that come first can be precompiled.
    let mut text =
        opening(entry) + &format!("{start}#include \"{program}\"\n#define GRADER_MANY {has_many}\n{library}");
    // A header with no guard against it cannot be included twice.
    let header = |line: &str| line.trim_start().strip_prefix('#')?.split('"').nth(1).map(String::from);
    let mut included: HashSet<_> = entry.text().lines().filter_map(header).chain([program.into()]).collect();
    let mut table = String::new();
    for code in cases {
        let (name, (imports, lines)) = (case_name(code), split_imports(code, &["#include"]));
        let imports = imports.lines().filter(|line| header(line).is_none_or(|name| included.insert(name)));
        let imports = Vec::from_iter(imports).join("\n");
        text +=
            &format!("#line 1 \"{name}\"\n{imports}\nstatic void {name}(void) {{ GRADER_USING {{\n{lines}\n;}}}}\n");
        table += &format!("    grader_try(\"{name}\", {name});\n");
    }
    text += &format!("#line 1 \"{NAME}\"\nsigned main(void) {{\n{table}    return 1;\n}}\n");
    File { path: entry.path.with_file_name(format!("{NAME}.{extension}")), bytes: text.into() }
}

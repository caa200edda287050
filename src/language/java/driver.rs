//! Builds the lines of `code` cases into classes beside the student's.

use super::sources::package_of;
use crate::language::File;
use crate::language::driver::{case_name, split_imports};

/// A file that names all the cases, and then one for each.
pub fn driver(entry: &File, cases: &[&str]) -> Vec<File> {
    let package = Some(package_of(entry)).filter(|name| !name.is_empty()).map(|name| format!("package {name};"));
    let file = |name: &str, imports: &str, members: String| {
        let text = format!(
            "{} import java.util.*; {imports}\nfinal class {name} {{ {members} }}\n",
            package.as_deref().unwrap_or_default()
        );
        File { path: entry.path.with_file_name(format!("{name}.java")), bytes: text.into() }
    };
    let case = |code: &&str| {
        let (imports, lines) = split_imports(code, &["import "]);
        let (earlier, last) = lines.rsplit_once('\n').unwrap_or(("", &lines));
        // As in `jshell`, a last line with no semicolon is an expression.
        let is_statement = last.trim_end().ends_with([';', '}']) || last.trim_start().starts_with("//");
        let lines = if is_statement { lines.clone() } else { format!("{earlier}\nreturn {last}\n;") };
        file(
            &case_name(code),
            &imports,
            format!("static Object run() throws Throwable {{ if (true) {{\n{lines}\n}} return null; }}"),
        )
    };
    let fields = cases.iter().enumerate().map(|(index, code)| format!("{} case{index};", case_name(code)));
    [file("GraderDriver", "", fields.collect())].into_iter().chain(cases.iter().map(case)).collect()
}

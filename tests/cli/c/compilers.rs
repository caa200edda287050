//! Compilers that are installed outside the system's folders.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use super::{DOUBLING, diagnosis, grade, on_path};
use crate::support::{Folder, needs, repository, skip};

/// `.ci/tools` installs each conda environment in this folder.
const ENVIRONMENTS: &str = "target/tools";

/// It passes a right program, also under a course's flags. It names an unset variable, and the line of a crash.
fn works_from_conda(environment: &str) {
    let bin = repository().join(ENVIRONMENTS).join(environment).join("bin");
    if !bin.exists() {
        skip(&format!("{} is missing", bin.display()));
        return;
    }
    let folder = Folder::with_cases(DOUBLING);
    let graded_in = |folder: &Folder, name, code| {
        let mut grader = folder.command();
        grader.env("PATH", &bin);
        grade(grader, folder, name, code)
    };
    let graded = |name, code| graded_in(&folder, name, code);
    let right = "int main() { string word; cin >> word; cout << 2 * stoi(word); }";
    let course = format!("flags.cpp = ['-Wall', '-Werror', '-fsanitize=address']\nsteer = true\n{DOUBLING}");
    graded_in(&Folder::with_cases(&course), "a.cpp", right).exits(0);
    graded("a.cpp", right).exits(0);
    graded("a.c", "int main() { int n, sum; scanf(\"%d\", &n); while (n--) sum += 2; printf(\"%d\", sum); }")
        .exits(1)
        .says("`sum`");
    let crash = graded("a.c", "int main() { int n = 0;\nscanf(\"%d\", n);\n}");
    assert_eq!(diagnosis(&crash, 0)["place"]["line"], 6, "{crash:?}");
}

#[test]
fn condas_newest_gcc_works() {
    works_from_conda("gxx-16");
}

#[test]
fn a_gcc_that_cannot_fill_variables_works() {
    works_from_conda("gxx-9");
}

#[test]
fn condas_clang_works() {
    works_from_conda("clangxx-23");
}

fn compile(folder: &Folder, output: &str, code: &str, flags: &[&str]) {
    let source = folder.write(format!("{output}.c"), code);
    let mut gcc = Command::new("gcc");
    assert!(gcc.current_dir(folder.path()).arg(source).args(["-o", output]).args(flags).status().unwrap().success());
}

/// As on a cluster: the compiler, the library that it needs to start, its headers and its assembler lie far apart.
#[test]
fn a_compiler_from_a_module_finds_its_parts_and_nothing_else() {
    needs!("gcc", "as", "ldd");
    let folder = Folder::with_cases(DOUBLING);
    let at = |path: &str| folder.path().join(path).display().to_string();
    folder.write("headers/include/site.h", "#define TWO 2");
    let secret = folder.write("unrelated/lib/secret.h", "#define TWO 2");
    compile(&folder, "support/lib/libsupport.so", "void support(void) {}", &["-shared", "-fPIC"]);
    let driver = format!(
        "#include <unistd.h>\nvoid support(void);\nint main(int count, char **given) {{\n\
         char *words[999] = {{{:?}, \"-isystem\", {:?}}};\n\
         for (int at = 1; at < count; at++) words[at + 2] = given[at];\nsupport(); execv(words[0], words); }}",
        on_path("gcc"),
        at("headers/include"),
    );
    compile(&folder, "compiler/bin/gcc", &driver, &["-Lsupport/lib", "-lsupport"]);
    let assembler = format!("#!/bin/sh\nexec {} --defsym by_own_assembler=2 \"$@\"\n", on_path("as").display());
    std::fs::set_permissions(folder.write("binutils/bin/as", assembler), PermissionsExt::from_mode(0o755)).unwrap();
    let graded = |header: &Path| {
        let mut grader = folder.command();
        grader.env("PATH", format!("{}:{}:/usr/bin:/bin", at("compiler/bin"), at("binutils/bin")));
        grader.env("LD_LIBRARY_PATH", format!("{}:{}", at("support/lib"), at("unrelated/lib")));
        let code = format!(
            "#include {header:?}\n__asm__(\".ifndef by_own_assembler\\n.err\\n.endif\");\n\
             int main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", TWO * n); }}"
        );
        grade(grader, &folder, "a.c", &code)
    };

    graded(Path::new("site.h")).exits(0);
    graded(&secret).says("secret.h: Permission denied");
}

//! Reads what Node prints for a syntax error or an uncaught exception.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::language::diagnosis::{Diagnosis, Place, pasting_advice};
use crate::language::{File, Obstacle};

const BROWSER_ONLY: &str = "That exists only in a web browser. Read with Node's readline, and print with console.log.";
const OUT_OF_MEMORY: &str = "JavaScript heap out of memory";

/// What the commonest errors usually mean in a beginner's program. The first that fits is given.
const MEANINGS: &[(&str, &str)] = &[
    (OUT_OF_MEMORY, "The program asked for more memory than it may use. Look for an array that grows without end."),
    ("Maximum call stack size", "A function keeps calling itself. Check that the recursion has a way to stop."),
    (": prompt is not defined", BROWSER_ONLY),
    (": alert is not defined", BROWSER_ONLY),
    (": document is not defined", BROWSER_ONLY),
    (": window is not defined", BROWSER_ONLY),
    ("require is not defined", "A file that uses `import`, or `await` outside a function, cannot also use `require`."),
    ("is not defined", "A name is used but never declared. Check its spelling."),
    ("before initialization", "A variable is used above the line that declares it."),
    ("Assignment to constant", "A variable that changes must be declared with `let`, not `const`."),
    ("properties of undefined", "A value is missing. Check for an index past the end, or a path that returns nothing."),
    ("Cannot find module '.", "If that module is a file of yours, hand in the whole folder, not one file."),
    ("Cannot find module '/", "If that module is a file of yours, hand in the whole folder, not one file."),
    ("Cannot find ", "Check how the module's name is spelt. The name of a file of yours starts with `./`."),
    ("ENOENT", "If that file is one of yours, hand in the whole folder, not one file."),
];

pub fn explain(errors: &str, files: &[File]) -> Option<Diagnosis> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        let thrown = r"[A-Za-z]*(?:Error|Exception)(?: \[[A-Za-z_]+\])?(?::.*|$)";
        Regex::new(&format!("(?mR)^(?:{thrown}|FATAL ERROR:.*|Warning: Detected unsettled.*)")).expect("valid")
    });
    let found = ERROR.find_iter(errors).last()?;
    let error = if found.as_str().contains(OUT_OF_MEMORY) { OUT_OF_MEMORY } else { found.as_str().trim() };
    // Node shows the line above the error, and the stack below it. A syntax error has only the former.
    let (above, below) = errors.split_at(found.start());
    let place = below.lines().chain(above.lines().rev()).find_map(|line| own_place(line, files));

    let unparsed = place.as_ref().filter(|_| error.starts_with("SyntaxError"));
    let advice = pasting_advice(files, unparsed);
    let out_of_input = ["ERR_USE_AFTER_CLOSE", "Aborted with Ctrl+D", "unsettled top-level await"];
    let out_of_input = out_of_input.iter().any(|sign| error.contains(sign));
    let obstacle = obstacle(error, place.as_ref(), below, files);
    Some(Diagnosis { error: error.into(), place, advice, out_of_input, obstacle }.or_meaning(MEANINGS))
}

/// What a beginner may meet of the names that Node 20 and later have added.
const ADDED: &str = "toSorted toReversed toSpliced groupBy fromAsync withResolvers union intersection difference \
                     symmetricDifference isSubsetOf isSupersetOf isDisjointFrom toArray styleText sumPrecise";

fn obstacle(error: &str, place: Option<&Place>, stack: &str, files: &[File]) -> Option<Obstacle> {
    static MISSING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"Cannot find (?:module|package) '((?:@[^/']+/)?[^./'][^/']*)").expect("valid"));
    static OUR_FRAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"/grader-\w+/\w+/\w+\.cjs:").expect("valid"));
    if let Some(missing) = MISSING.captures(error) {
        return Obstacle::of_missing_package(
            missing[1].trim_end_matches(".js"),
            files,
            "fs os path process readline util",
        );
    }
    match place {
        _ if error.contains("ERR_UNKNOWN_BUILTIN_MODULE") || error.contains("ERR_REQUIRE_ESM") => {
            Some(Obstacle::NewerFeature)
        }
        Some(place) if error.starts_with("SyntaxError") => Obstacle::of_rejected_syntax(
            tree_sitter_javascript::LANGUAGE.into(),
            &place.source(files),
            place.line,
            |code| matches!(code.kind(), "using_declaration" | "import_attribute"),
        ),
        Some(_) => {
            let method = error.strip_suffix(" is not a function").and_then(|called| Some(called.rsplit_once('.')?.1));
            let is_iterators =
                [".values(...).", ".keys(...).", ".entries(...)."].iter().any(|call| error.contains(call));
            let is_newer = error.ends_with(" Temporal is not defined") || is_iterators && method.is_some();
            is_newer.then_some(Obstacle::NewerFeature).or_else(|| Obstacle::of_unknown_name(method?, ADDED))
        }
        // Node's own code may throw for a student's mistake, far from any of the student's lines.
        None => OUR_FRAME
            .is_match(stack.lines().find(|line| line.starts_with("    at "))?)
            .then_some(Obstacle::LauncherCrashed),
    }
}

/// From `main.js:3`, or from `    at name (file:///folder/main.js:3:7)`.
fn own_place(line: &str, files: &[File]) -> Option<Place> {
    static LOCATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.*?):([0-9]+)(?::[0-9]+)?\)?(?: \{)?\r?$").expect("valid"));
    let found = LOCATION.captures(line).filter(|found| !found[1].contains("node_modules/"))?;
    // A module's path is shown as a URL.
    let text =
        if found[1].contains("file://") { percent_decode_str(&found[1]).decode_utf8_lossy() } else { found[1].into() };
    // A name may hold spaces and brackets, so the files themselves say where it starts.
    let is_named = |path: &Cow<'_, str>| {
        text.strip_suffix(&**path).is_some_and(|before| before.is_empty() || before.ends_with([' ', '(', '/']))
    };
    let path = files.iter().map(|file| file.path.to_string_lossy()).filter(is_named).max_by_key(|path| path.len())?;
    Place::find(files, &path, found[2].parse().ok()?)
}

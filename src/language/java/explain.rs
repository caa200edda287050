//! Reads javac's errors and the JVM's stack traces.

use crate::language::diagnosis::{Diagnosis, Place, pasting_advice};
use crate::language::syntax_tree::Code;
use crate::language::{File, Obstacle};

/// What the commonest errors usually mean in a beginner's program. The first that fits is given.
const MEANINGS: &[(&str, &str)] = &[
    ("OutOfMemoryError", "The program asked for more memory than it may use. Look for a list that grows without end."),
    ("StackOverflowError", "A method keeps calling itself. Check that the recursion has a way to stop."),
    ("IndexOutOfBoundsException", "An index went past the end. Check what happens at the last character or item."),
    ("NullPointerException", "A variable is used while it is null. Check that every path gives it a value."),
    ("InputMismatchException", "The Scanner was asked for a number, and the input held something else."),
    (
        "NumberFormatException: For input string: \"\"",
        "An empty line was read as a number. After nextInt(), the next nextLine() gives the rest of that same line.",
    ),
    ("NumberFormatException", "Text that is not a number was converted to one."),
    ("/ by zero", "A whole number was divided by zero."),
    ("ConcurrentModificationException", "A collection was changed inside a loop over it."),
    ("FileNotFoundException", "If that file is one of yours, hand in the whole folder, not one file."),
    ("NoSuchFileException", "If that file is one of yours, hand in the whole folder, not one file."),
    ("HeadlessException", "There is no screen for windows here. Read from System.in and print to System.out."),
    (NO_MAIN, "A program starts in `public static void main(String[] args)`. Check each word of it."),
    ("cannot find symbol", "Check the name's spelling, its import, and that every file is handed in."),
    ("does not exist", "Check the name's spelling, and that every file is handed in."),
];

const NO_MAIN: &str = "Error: Main method not found";

pub fn explain(errors: &str, files: &[File]) -> Option<Diagnosis> {
    Some(crash(errors, files).or_else(|| compile_error(errors, files))?.or_meaning(MEANINGS))
}

fn compile_error(errors: &str, files: &[File]) -> Option<Diagnosis> {
    let mut lines = errors.lines().skip_while(|line| !line.contains(": error: ") && *line != NO_MAIN);
    let first = lines.next()?;
    let (location, error) = first.split_once(": error: ").unwrap_or(("", first));
    let place = location.rsplit_once(':').and_then(|(path, line)| Place::find(files, path, line.parse().ok()?));
    let symbol = lines.take(3).find_map(|line| line.trim().strip_prefix("symbol:"));
    Some(Diagnosis {
        error: symbol.map_or_else(|| error.into(), |symbol| format!("{error}: {}", symbol.trim())),
        advice: pasting_advice(files, place.as_ref()),
        obstacle: place.as_ref().and_then(|place| obstacle(error, symbol, place, files)),
        place,
        out_of_input: false,
    })
}

/// What a beginner may meet of the names that Java 12 and later have added.
const ADDED: &str = "IO getFirst getLast addFirst addLast removeFirst removeLast reversed toList formatted clamp \
                     stripIndent repeat mapMulti HexFormat RandomGenerator SequencedCollection ofVirtual";

fn obstacle(error: &str, symbol: Option<&str>, place: &Place, files: &[File]) -> Option<Obstacle> {
    if let Some(symbol) = symbol {
        let name = symbol.split_whitespace().nth(1)?;
        let is_own_variable =
            name.starts_with(char::is_lowercase) && !place.text.contains(&format!(".{}", name.split('(').next()?));
        return Obstacle::of_unknown_name(name.split('(').next()?, ADDED).filter(|_| !is_own_variable);
    }
    if let Some(package) = error.strip_prefix("package ").and_then(|rest| rest.strip_suffix(" does not exist")) {
        let root = package.split('.').next()?;
        let is_library = place.text.starts_with("import ")
            && (root == "javax" || Obstacle::of_missing_package(root, &[], "java").is_some());
        let is_own = files.iter().any(|file| file.text().contains(&format!("package {package};")));
        return Obstacle::of_missing_package(package, files, "").filter(|_| is_library && !is_own);
    }
    if error.contains("preview feature") || error.contains("not supported in -source") {
        return Some(Obstacle::NewerFeature);
    }
    let is_unparsed = ["expected", "illegal start", "keyword", "unclosed"].iter().any(|words| error.contains(words));
    let is_module_import = place.text.starts_with("import module ").then_some(Obstacle::NewerFeature);
    is_module_import
        .or_else(|| {
            Obstacle::of_rejected_syntax(tree_sitter_java::LANGUAGE.into(), &place.source(files), place.line, is_recent)
        })
        .filter(|_| is_unparsed)
}

fn is_recent(code: Code<'_>) -> bool {
    match code.kind() {
        "record_declaration" | "record_pattern" | "type_pattern" | "underscore_pattern" | "guard" | "switch_rule" => {
            true
        }
        "string_literal" => code.text().starts_with("\"\"\""),
        "instanceof_expression" => code.field("name").is_some(),
        // A file whose `main` is in no class.
        _ => code.parent().filter(|parent| parent.kind() == "program").is_some_and(|program| {
            let members = Code { node: program, ..code }.parts();
            members.iter().any(|member| member.field("name").is_some_and(|name| name.text() == "main"))
        }),
    }
}

fn crash(errors: &str, files: &[File]) -> Option<Diagnosis> {
    // The second wording is the JVM's when it has no memory left to print a trace with.
    let (_, trace) = errors.rsplit_once("Exception in thread \"").or_else(|| errors.rsplit_once("Exception: java"))?;
    let trace = trace.split_once("\" ").filter(|(thread, _)| !thread.contains('\n')).map_or(trace, |(_, rest)| rest);
    // The innermost cause is where things went wrong.
    let trace = trace.rsplit("\nCaused by: ").next()?;
    let thrown = trace.lines().next()?.trim();
    let (class, message) = thrown.split_at(thrown.find([':', ' ']).unwrap_or(thrown.len()));
    let error = format!("{}{message}", class.rsplit('.').next()?);
    let frames = || trace.lines().filter_map(|line| line.strip_prefix("\tat "));
    let place = frames().find_map(|frame| own_place(frame, files));

    let in_scanner = frames().next().is_some_and(|frame| frame.contains("java.util.Scanner."));
    let read_null = ["NullPointerException", "NumberFormatException"].iter().any(|kind| error.starts_with(kind))
        && error.contains("null")
        && (error.contains("readLine(") || files.iter().any(|file| file.text().contains("readLine(")));
    let out_of_input = in_scanner && error.starts_with("NoSuchElementException") || read_null;
    let advice = scanner_advice(&error, files).filter(|_| in_scanner || error.contains("Stream closed"));
    let is_ours = place.is_none() && frames().any(|frame| frame.starts_with("grader.runtime."));
    let (advice, obstacle) =
        (advice.into_iter().map(String::from).collect(), is_ours.then_some(Obstacle::LauncherCrashed));
    Some(Diagnosis { error, place, advice, out_of_input, obstacle })
}

/// A frame reads `shop.Till.total(Till.java:12)`. The library's frames start with their module and a slash.
fn own_place(frame: &str, files: &[File]) -> Option<Place> {
    let (method, location) = frame.trim_end().strip_suffix(')')?.split_once('(')?;
    let (name, line) = location.rsplit_once(':').filter(|_| !method.contains('/'))?;
    let in_package = |file: &&File| {
        let folder = file.path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        method.split('.').any(|part| folder == part)
    };
    let file = files.iter().filter(|file| file.path.ends_with(name)).max_by_key(in_package)?;
    Place::find(files, &file.path.to_string_lossy(), line.parse().ok()?)
}

fn scanner_advice(error: &str, files: &[File]) -> Option<&'static str> {
    let closes = files.iter().any(|file| file.text().contains(".close()") || file.text().contains("try (Scanner"));
    let scanners: usize = files.iter().map(|file| file.text().matches("new Scanner(System.in").count()).sum();
    if error.contains("closed") || closes && scanners > 1 && error.starts_with("NoSuchElement") {
        Some("Closing a Scanner closes System.in for good. Make one Scanner, and close it only at the very end.")
    } else if scanners > 1 && error.starts_with("NoSuchElement") {
        Some("Each new Scanner takes input that the others then never see. Make one Scanner and pass it around.")
    } else {
        None
    }
}

//! Reads Python's tracebacks and syntax errors.

use crate::language::diagnosis::{Diagnosis, Place, pasting_advice};
use crate::language::syntax_tree::{Code, descendants};
use crate::language::{File, Obstacle};

/// What the commonest errors usually mean in a beginner's program.
const MEANINGS: &[(&str, &str)] = &[
    ("IndexError", "An index went past the end. Check what happens at the last character or item."),
    ("NameError", "A name is used before it has a value. Check its spelling, and that every path sets it."),
    ("UnboundLocalError", "A variable is used before it has a value. Check that every path sets it."),
    ("RecursionError", "A function keeps calling itself. Check that the recursion has a way to stop."),
    ("MemoryError", "The program asked for more memory than it may use."),
    ("ModuleNotFoundError", "Check how the module's name is spelt, and which folder it is in."),
    ("FileNotFoundError", "If that file is one of yours, hand in the whole folder, not one file."),
    ("IndentationError", "The lines of one block must all start with the same indentation."),
    ("TabError", "The file mixes tabs and spaces. Indent with spaces only."),
];

pub fn explain(errors: &str, files: &[File]) -> Option<Diagnosis> {
    let lines: Vec<_> = errors.lines().collect();
    let last_frame = lines.iter().rposition(|line| frame(line).is_some());
    let error = match last_frame {
        Some(at) => lines[at..].iter().find(|line| !line.is_empty() && !line.starts_with(' ')),
        None => lines.iter().rfind(|line| line.starts_with("SyntaxError")),
    }?;
    let own = |(path, line): (&str, usize)| Place::find(files, path, line).filter(|_| !path.contains("/lib/python"));
    let place = lines.iter().rev().filter_map(|line| frame(line)).find_map(own);
    let kind = error.split(':').next().unwrap_or_default();

    let unparsed = place.as_ref().filter(|_| ["SyntaxError", "IndentationError", "TabError"].contains(&kind));
    let mut advice = pasting_advice(files, unparsed);
    if unparsed.is_some_and(|place| place.source(files).lines().any(is_python_2))
        || place.is_some() && kind == "NameError" && is_python_2(error)
    {
        let python_3 = "This is Python 2, and the grader runs Python 3. Write print(...) with parentheses, \
                        input() for raw_input(), and range() for xrange().";
        advice.insert(0, python_3.into());
    }
    if error.contains("codec can't decode") && kind == "SyntaxError" || error.contains("Non-UTF-8") {
        advice.push("The file is not saved as UTF-8. Save it again, choosing that encoding.".into());
    }
    advice.extend(hidden_module(error, files));
    let obstacle = match &place {
        Some(place) => obstacle(error, place, files).filter(|_| advice.is_empty()),
        None => lines
            .iter()
            .filter_map(|line| frame(line))
            .any(|(path, _)| path.contains("/grader_"))
            .then_some(Obstacle::LauncherCrashed),
    };
    if advice.is_empty() && obstacle.is_none() {
        advice.extend(MEANINGS.iter().find(|(name, _)| *name == kind).map(|(_, meaning)| meaning.to_string()));
    }
    Some(Diagnosis { error: error.trim().into(), place, advice, out_of_input: kind == "EOFError", obstacle })
}

/// What a beginner may meet of the names that Python 3.9 and later have added.
const ADDED: &str = "zoneinfo tomllib graphlib str.removeprefix str.removesuffix int.bit_count int.is_integer math.lcm \
                     math.cbrt math.exp2 math.nextafter math.sumprod math.fma itertools.pairwise itertools.batched \
                     functools.cache enum.StrEnum typing.Self typing.TypeAlias typing.override datetime.UTC \
                     random.binomialvariate asyncio.TaskGroup asyncio.to_thread statistics.correlation \
                     statistics.covariance statistics.linear_regression heapq.heapify_max heapq.heappush_max \
                     heapq.heappop_max PosixPath.walk copy.replace os.process_cpu_count";
/// A module that is not found, and is nearly one of these, is a slip.
const USUAL_MODULES: &str = "array bisect calendar collections copy csv dataclasses datetime decimal enum fractions \
                             functools heapq itertools json math operator os pathlib random re statistics string sys \
                             textwrap time turtle typing unittest";

fn obstacle(error: &str, place: &Place, files: &[File]) -> Option<Obstacle> {
    let (kind, message) = error.split_once(": ")?;
    let quoted: Vec<_> = message.split('\'').skip(1).step_by(2).collect();
    // An error names an owner and its member in either order.
    let members = quoted.iter().flat_map(|owner| quoted.iter().map(move |member| format!("{owner}.{member}")));
    let is_added = |name: &str| Obstacle::of_unknown_name(name, ADDED);
    match kind {
        "ModuleNotFoundError" => {
            let module = quoted.first()?.split('.').next()?;
            is_added(module).or_else(|| Obstacle::of_missing_package(module, files, USUAL_MODULES))
        }
        "ImportError" | "AttributeError" => members.into_iter().find_map(|member| is_added(&member)),
        "SyntaxError" => Obstacle::of_rejected_syntax(
            tree_sitter_python::LANGUAGE.into(),
            &place.source(files),
            place.line,
            is_recent,
        ),
        // As in `list[int]`, `int | None` and `zip(one, other, strict=True)`.
        "TypeError" => {
            let is_annotation = message.contains("for |: 'type'")
                || message.starts_with("'type' object is not subscript") && place.text.contains([':', '>']);
            (is_annotation || message.starts_with("zip() takes no keyword")).then_some(Obstacle::NewerFeature)
        }
        _ => None,
    }
}

fn is_recent(code: Code<'_>) -> bool {
    let has = |kind| code.children(&mut code.walk()).any(|child| child.kind() == kind);
    match code.kind() {
        "match_statement" | "type_alias_statement" | "type_parameter" | "except_group_clause" => true,
        "except_clause" => {
            has("*") || has(",") && code.text().split(':').next().is_some_and(|head| head.ends_with("Error"))
        }
        "string_start" => code.text().starts_with(['t', 'T']),
        // An f-string's field could once hold no backslash, no line break, and not the string's own quote.
        "interpolation" => {
            let quote = code.parent().and_then(|string| code.file.get(string.end_byte() - 1)).copied();
            let nested = descendants(code.node).filter(|node| node.kind() == "string");
            code.text().contains(['\\', '\n'])
                || nested.into_iter().any(|node| code.file.get(node.end_byte() - 1).copied() == quote)
        }
        _ => false,
    }
}

fn frame(line: &str) -> Option<(&str, usize)> {
    let (path, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
    Some((path, rest.split(',').next()?.trim().parse().ok()?))
}

fn is_python_2(line: &str) -> bool {
    let after_print =
        line.trim_start().strip_prefix("print").filter(|rest| rest.starts_with([' ', '\u{a0}', '"', '\'']));
    let prints = after_print.is_some_and(|rest| !rest.trim().is_empty() && !rest.trim_start().starts_with(['(', '=']));
    prints || line.contains("raw_input") || line.contains("xrange")
}

/// A file named like a module is imported in that module's place.
fn hidden_module(error: &str, files: &[File]) -> Option<String> {
    files.iter().filter(|file| file.extension() == "py").find_map(|file| {
        let module = file.path.file_stem()?.to_str()?;
        let imports_itself = file.text().lines().any(|line| {
            let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
            matches!(words.next(), Some("import" | "from")) && words.any(|word| word == module)
        });
        let blamed = error.contains(&format!("module '{module}'")) || error.contains(&format!("from '{module}'"));
        (blamed && (imports_itself || USUAL_MODULES.split(' ').any(|usual| usual == module))).then(|| {
            format!(
                "Your file is called {module}.py, so `import {module}` finds it and not Python's own module. Rename it."
            )
        })
    })
}

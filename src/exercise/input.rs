//! What a case gives to a program.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Content;
use super::value::untagged;
use crate::language::driver::case_name;

/// All that a program is given.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Input {
    pub stdin: Content,
    pub call: Option<Call>,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Put in the program's folder. The paths are relative and never lead out of it.
    pub files: Vec<(PathBuf, Content)>,
}

impl Input {
    /// All that a program could repeat in its answer, a line to each. `stdin` is what was typed.
    pub fn as_text(&self, stdin: &[u8]) -> String {
        let arguments = self.call.iter().flat_map(|call| call.args.iter().map(typed));
        let stdin = if self.call.as_ref().is_some_and(|call| call.or_stdin) { &[] } else { stdin };
        self.args.iter().cloned().chain(arguments).map(|line| line + "\n").collect::<String>()
            + &String::from_utf8_lossy(stdin)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Empty when there is `code`.
    pub function: String,
    pub args: Vec<Value>,
    pub keywords: Map<String, Value>,
    /// Lines that use the program's functions and classes, to be run in place of one call.
    pub code: Option<String>,
    /// A program that reads the arguments from its input is as good as the function.
    pub or_stdin: bool,
}

impl Call {
    /// As a program would write it.
    pub fn written(&self, literal: impl Fn(&Value) -> String) -> String {
        let keywords = self.keywords.iter().map(|(name, value)| format!("{name}={}", literal(value)));
        let arguments: Vec<_> = self.args.iter().map(&literal).chain(keywords).collect();
        self.code.clone().unwrap_or_else(|| format!("{}({})", self.function, arguments.join(", ")))
    }

    /// What a language's launcher is told. A compiled driver reads only the first field.
    pub fn request(&self) -> Value {
        let (case, plain) = (self.code.as_deref().map(case_name), Vec::from_iter(self.args.iter().map(untagged)));
        let tagged = (plain != self.args).then_some(&self.args);
        json!({"case": case, "code": self.code, "function": self.function, "args": plain, "tagged_args": tagged, "keywords": self.keywords})
    }

    /// What to type to a program that reads in place of defining the function: an argument to a line.
    pub fn as_stdin(&self) -> Option<String> {
        self.or_stdin.then(|| self.args.iter().map(|argument| typed(argument) + "\n").collect())
    }
}

/// A value as a person would type it.
fn typed(value: &Value) -> String {
    match &untagged(value) {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

//! Reads a call whose arguments are literals, written as in Python or JSON.

use serde_json::{Map, Value, json};

use super::write::escaped;
use crate::exercise::format::CallTable;

/// Brackets nest no deeper.
const DEEPEST: usize = 60;

pub fn parse_call(written: &str) -> Option<CallTable> {
    let (function, rest) = written.trim().split_once('(')?;
    let (mut parser, mut args, mut keywords) = (LiteralParser { rest, depth: 0 }, Vec::new(), Map::new());
    parser.items(")", |parser| {
        let name = parser.rest.trim_start().split_once('=').map(|(name, _)| name.trim_end());
        match name.filter(|name| {
            name.chars().all(|it| it.is_alphanumeric() || it == '_') && parser.skip(name) && parser.skip("=")
        }) {
            Some(name) => drop(keywords.insert(name.into(), escaped(&parser.value()?))),
            None => args.push(escaped(&parser.value()?)),
        }
        Some(())
    })?;
    let keywords = (!keywords.is_empty()).then_some(keywords);
    parser.rest.is_empty().then(|| CallTable {
        function: function.trim().into(),
        args: Some(args),
        keywords,
        or_stdin: None,
    })
}

struct LiteralParser<'a> {
    rest: &'a str,
    depth: usize,
}

impl LiteralParser<'_> {
    fn skip(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    /// Reads items up to the closing bracket. Gives whether any comma came.
    fn items(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<bool> {
        let mut has_comma = false;
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST)?;
        while !self.skip(close) {
            item(self)?;
            let is_more = self.skip(",");
            has_comma |= is_more;
            (is_more || self.rest.trim_start().starts_with(close)).then_some(())?;
        }
        self.depth -= 1;
        Some(has_comma)
    }

    fn value(&mut self) -> Option<Value> {
        let (mut items, mut values) = (Vec::new(), Vec::new());
        let mut push = |parser: &mut Self| {
            items.push(parser.value()?);
            values.extend(parser.skip(":").then(|| parser.value()));
            Some(())
        };
        let Some((open, close)) = [("[", "]"), ("(", ")"), ("{", "}")].into_iter().find(|(open, _)| self.skip(open))
        else {
            return self.scalar();
        };
        let has_comma = self.items(close, &mut push)?;
        let values: Vec<_> = values.into_iter().collect::<Option<_>>()?;
        Some(match open {
            "{" if values.len() == items.len() && items.iter().all(Value::is_string) => {
                items.iter().filter_map(Value::as_str).map(String::from).zip(values).collect()
            }
            "{" if values.len() == items.len() => json!({ "$map": Vec::from_iter(items.into_iter().zip(values)) }),
            _ if !values.is_empty() => return None,
            "{" => json!({ "$set": items }),
            "(" if items.len() == 1 && !has_comma => items.remove(0),
            "(" => json!({ "$tuple": items }),
            _ => items.into(),
        })
    }

    fn scalar(&mut self) -> Option<Value> {
        let words =
            [("None", json!(null)), ("True", json!(true)), ("False", json!(false)), ("set()", json!({ "$set": [] }))];
        if let Some((_, value)) = words.into_iter().find(|(word, _)| self.skip(word)) {
            return Some(value);
        }
        let Some(quote) = ['"', '\''].into_iter().find(|quote| self.skip(&quote.to_string())) else {
            let rest = self.rest.trim_start();
            let (word, rest) = rest.split_at(rest.find([',', ':', ')', ']', '}', ' ']).unwrap_or(rest.len()));
            self.rest = rest;
            let word = word.trim_start_matches('+').replace('_', "");
            return word.parse().ok().or_else(|| serde_json::Number::from_f64(word.parse().ok()?).map(Into::into));
        };
        let (mut json, mut characters) = (String::from('"'), self.rest.chars());
        loop {
            match characters.next()? {
                end if end == quote => break,
                '"' => json += "\\\"",
                '\\' => match characters.next()? {
                    '\'' => json.push('\''),
                    escape => json.extend(['\\', escape]),
                },
                other => json.push(other),
            }
        }
        self.rest = characters.as_str();
        (json + "\"").parse().ok()
    }
}

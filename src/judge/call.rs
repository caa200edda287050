//! Judges what became of a function call or of a case's code. Values are compared here, outside the student's process.

use serde_json::Value;

use super::compare::ExpectedText;
use super::value::{Comparison, Parting, literal, plain};
use super::{Attempt, BuiltChecker, Fault, Finding, NoGrade, Stretch};
use crate::common::closest;
use crate::exercise::value::{Tagged, untagged};
use crate::exercise::{Call, ExitStatus, Expected};
use crate::run::{CallOutcome, Raised};

impl Attempt<'_> {
    /// What it raised, unless that shows only that the case's lines do not fit the program.
    pub fn raised(&self) -> Option<&Raised> {
        let Some(CallOutcome::Raised(raised)) = &self.transcript.call else { return None };
        let is_wanted = self.trial.expected.iter().flat_map(|one| &one.raises).any(|wanted| raised.is(wanted));
        Some(raised).filter(|_| is_wanted || !raised.is_in_case || !MISFITS.iter().any(|it| raised.is(it)))
    }

    /// What is wrong with an exception, or with there being none. `None` also where none was wanted or raised.
    pub(super) fn exception_fault(&self, expected: &Expected) -> Option<Finding> {
        let fault = match (&self.transcript.call, self.raised(), &expected.raises) {
            (Some(CallOutcome::Raised(raised)), None, _) => Fault::DoesNotFit(Stretch::start_of(&raised.to_string())),
            (_, Some(raised), Some(wanted)) if raised.is(wanted) => return None,
            (_, Some(raised), Some(wanted)) => {
                Fault::WrongException { wanted: wanted.clone(), raised: Some(Stretch::start_of(&raised.to_string())) }
            }
            (Some(outcome), None, Some(wanted)) if outcome.returned().is_some() => {
                Fault::WrongException { wanted: wanted.clone(), raised: None }
            }
            _ => return None,
        };
        let returned = self.transcript.call.as_ref().and_then(CallOutcome::returned).filter(|value| !value.is_null());
        Some(Finding {
            actual: returned.map(|value| Stretch::start_of(&literal(value, self.source.language))),
            ..fault.into()
        })
    }

    pub(super) fn call_fault(
        &self,
        call: &Call,
        expected: &Expected,
        stdout: Option<&[u8]>,
        printed: &str,
    ) -> Result<Option<Finding>, NoGrade> {
        let (value, args) = match &self.transcript.call {
            Some(CallOutcome::Returned(value)) => (value, None),
            Some(CallOutcome::Changed(value, args)) => (value, Some(args)),
            Some(CallOutcome::Raised(_)) if expected.raises.is_some() => return Ok(None),
            Some(CallOutcome::Missing(defined)) => {
                let meant = closest(&call.function, defined.iter().map(String::as_str));
                return Ok(Some(Fault::FunctionMissing(meant.map(Stretch::start_of)).into()));
            }
            Some(CallOutcome::WrongArguments(takes)) => {
                let given = call.args.len() + call.keywords.len();
                return Ok(Some(Fault::WrongParameters { given, takes: Stretch::start_of(takes) }.into()));
            }
            // The lines are meant to end the program, as `exit(1)` does in C.
            None if call.code.is_some()
                && self.trial.exit_status != ExitStatus::Is(0)
                && expected.returns.is_none() =>
            {
                return Ok(None);
            }
            None | Some(CallOutcome::Raised(_)) => return Ok(Some(Fault::NeverReturned(call.function.clone()).into())),
        };
        let given = Value::from(call.args.clone());
        let wrong_args = expected.args_after.as_ref().and_then(|wanted| {
            let parting = self.comparison().parting(wanted, args.unwrap_or(&given))?;
            let index = parting.path.last()?.as_u64()? as usize;
            let fault = if parting.is_in_wording() { Fault::PrintsOtherwise } else { Fault::WrongArgument(index + 1) };
            Some(self.with_values(fault, &wanted[index], &args.unwrap_or(&given)[index]))
        });
        if let Some(checker) = self.checker_of_value(expected) {
            let [input, wanted, answer] = [&given, expected.returns.as_ref().unwrap_or(&Value::Null), value]
                .map(|it| format!("{}\n", untagged(it)));
            let objection = checker.check([input.as_bytes(), wanted.as_bytes()], &answer)?;
            let actual = Some(Stretch::start_of(&literal(value, self.source.language)));
            return Ok(wrong_args.or(objection.map(|objection| Finding { actual, ..objection })));
        } else if let Some(wanted) = &expected.returns {
            return Ok(wrong_args.or_else(|| self.wrong_value(wanted, value, printed)));
        }
        let wanted = ExpectedText::new(stdout.unwrap_or_default(), self.compare());
        let is_owed = printed.trim().is_empty() && !value.is_null() && wanted.mismatch("").is_some();
        Ok(wrong_args.or(is_owed.then(|| {
            let fault = Fault::ReturnsInstead(Stretch::start_of(&literal(value, self.source.language)));
            Finding { expected: Some(Stretch::start_of(&wanted.text)), ..fault.into() }
        })))
    }

    /// The case's checker, if it is to judge the returned value in place of what is printed.
    pub(super) fn checker_of_value(&self, expected: &Expected) -> Option<&BuiltChecker<'_>> {
        let returned = self.transcript.call.as_ref()?.returned()?;
        let has_value = expected.returns.is_some() || !returned.is_null();
        self.checker.filter(|_| !self.trial.is_version_1 && expected.stdout.is_none() && has_value)
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison {
            compare: self.compare(),
            is_strict: !self.trial.is_version_1 || self.call.is_some_and(|call| call.code.is_some()),
            has_only_text_keys: self.source.language.has_only_text_keys(),
            has_tuples: self.source.language.has_tuples(),
        }
    }

    fn wrong_value(&self, expected: &Value, actual: &Value, printed: &str) -> Option<Finding> {
        let (language, parting) = (self.source.language, self.comparison().parting(expected, actual)?);
        let fault = match actual {
            Value::Null if printed.trim().is_empty() => Fault::ReturnedNothing,
            Value::Null => Fault::PrintsInstead,
            _ if matches!(Tagged::of(actual), Tagged::Object("<method>" | "<function>")) => Fault::NotCalled,
            _ if parting.is_in_wording() => Fault::PrintsOtherwise,
            _ if plain(expected) == plain(actual) || actual.as_str() == Some(&literal(expected, language)) => {
                Fault::WrongType
            }
            _ if parting.path.is_empty() => Fault::WrongValue,
            _ => {
                let Parting { path, expected, actual } = parting;
                let place: String = path.iter().rev().map(|step| format!("[{}]", literal(step, language))).collect();
                let [wanted, got] =
                    [expected, actual].map(|part| part.map(|it| Stretch::start_of(&literal(&it, language))));
                Fault::WrongPart { place: Stretch::start_of(&place), wanted, got }
            }
        };
        Some(self.with_values(fault, expected, actual))
    }

    /// Of long values, shows the stretch where they first read differently.
    fn with_values(&self, fault: Fault, expected: &Value, actual: &Value) -> Finding {
        let [one, other] = [expected, actual].map(|value| literal(value, self.source.language));
        let shared =
            one.chars().zip(other.chars()).take_while(|(one, other)| one == other).map(|(it, _)| it.len_utf8()).sum();
        let [expected, actual] = [one, other].map(|text| Some(Stretch::around(&text, shared)));
        Finding { expected, actual, ..fault.into() }
    }
}

/// Raised by a case's own line, these say that it names or calls something that the program lacks.
const MISFITS: &[&str] = &["NameError", "AttributeError", "ImportError", "SyntaxError", "TypeError", "ReferenceError"];

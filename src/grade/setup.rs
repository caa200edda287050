//! Turns a case's input into a run.

use std::borrow::Cow;

use crate::exercise::{Call, Content, ContentError, Expected, Input, Limits, Trial};
use crate::judge::{Answers, Attempt, BuiltChecker};
use crate::language::File;
use crate::run::{Launch, Steering, Transcript};
use crate::submission::Source;

/// More than any prompt takes.
const PROMPT_BYTES: usize = 100;

/// How a program gets the arguments of a call that may also be typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArgumentsBy {
    Call,
    Typing,
}

/// All that one run is given.
pub struct Setup<'a> {
    trial: &'a Trial,
    input: &'a Input,
    pub stdin: Cow<'a, [u8]>,
    pub launch: Launch,
}

impl<'a> Setup<'a> {
    pub fn new(trial: &'a Trial, input: &'a Input, limits: Limits, by: ArgumentsBy) -> Result<Self, ContentError> {
        let mut stdin = input.stdin.read()?;
        // A person ends the last line with Enter too. A file is given as it is, as its answer was made from it.
        if matches!(input.stdin, Content::Inline(_)) && stdin.last().is_some_and(|&last| last != b'\n') {
            stdin.to_mut().push(b'\n');
        }
        let mut call = input.call.as_ref();
        if let Some(arguments) = call.filter(|_| by == ArgumentsBy::Typing).and_then(Call::as_stdin) {
            stdin = [arguments.as_bytes(), &stdin].concat().into();
            call = None;
        }
        let files =
            input.files.iter().map(|(path, content)| Ok(File { path: path.clone(), bytes: content.read()?.into() }));
        let mut collect: Vec<_> =
            trial.expected.iter().flat_map(|all| &all.files).map(|(path, _)| path.clone()).collect();
        collect.sort();
        collect.dedup();
        let launch = Launch {
            args: input.args.clone(),
            env: input.env.clone(),
            files: files.collect::<Result<_, _>>()?,
            collect,
            limits,
            steering: trial.steer.map(|seed| Steering { seed, ..Steering::default() }),
            call: call.cloned(),
            part_way: trial.part_way,
            ..Launch::default()
        };
        Ok(Self { trial, input, stdin, launch })
    }

    /// Raises the limit on output to where the right answer fits, with a prompt and an echo for each line of input.
    pub fn make_room_for(&mut self, expected: &[Expected]) -> Result<(), ContentError> {
        let prompts = PROMPT_BYTES * self.stdin.iter().filter(|&&byte| byte == b'\n').count() + self.stdin.len();
        for Expected { stdout, stderr, returns, args_after, files, .. } in expected {
            let texts = stdout.iter().chain(stderr).chain(files.iter().filter_map(|(_, content)| content.as_ref()));
            let printed = texts.map(Content::size).sum::<Result<usize, _>>()?;
            let returned = returns.iter().chain(args_after).map(|value| value.to_string().len()).sum::<usize>();
            let most = &mut self.launch.limits.output_bytes;
            // Spaces and line endings that comparing ignores may take as much room again, and escapes in JSON more.
            *most = (2 * printed + 6 * returned + prompts).max(*most);
        }
        Ok(())
    }

    pub fn attempt(
        &'a self,
        source: &'a Source,
        transcript: &'a Transcript,
        answers: &'a Answers,
        checker: Option<&'a BuiltChecker<'a>>,
    ) -> Attempt<'a> {
        let Self { trial, input, stdin, launch } = self;
        let (limits, call) = (&launch.limits, launch.call.as_ref());
        let (further_rounds, takes_own_words) = (&|| Ok(None), false);
        Attempt {
            source,
            trial,
            limits,
            input,
            call,
            stdin,
            transcript,
            answers,
            checker,
            further_rounds,
            takes_own_words,
        }
    }
}

/// Whether the case would as soon type its arguments as call a function with them.
pub fn may_be_typed(trial: &Trial) -> bool {
    trial.input.call.as_ref().is_some_and(|call| call.or_stdin)
}

//! The practice page. Its start is sent at once, then each step of the wait, and last the report and the form.

use askama::Template;
use pulldown_cmark::{Event, Options, Parser};

use super::form::pasted_kinds;
use super::limits::UPLOAD_BYTES;
use super::queue::UploadStage;
use crate::class::pages::filters;
use crate::exercise::Exercise;

/// What the page shows of an exercise.
pub struct ShownExercise {
    pub name: String,
    title: String,
    /// As HTML.
    handout: String,
}

impl ShownExercise {
    pub fn of(exercise: &Exercise) -> Self {
        let texts = [exercise].into_iter().chain(exercise.parts.iter().map(|part| &part.exercise));
        let events = texts.flat_map(|it| &it.handout).flat_map(|text| Parser::new_ext(text, Options::ENABLE_TABLES));
        // A handout for C is full of things like <stdio.h>.
        let as_text = |event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            other => other,
        };
        let mut handout = String::new();
        pulldown_cmark::html::push_html(&mut handout, events.map(as_text));
        Self { name: exercise.name.clone(), title: exercise.title.clone(), handout }
    }
}

#[derive(Template)]
pub enum PagePiece<'a> {
    #[template(path = "start.html")]
    Start { shown: &'a [ShownExercise], chosen: &'a ShownExercise },
    #[template(path = "stage.html")]
    Stage { stage: &'a UploadStage },
    #[template(path = "end.html")]
    End { chosen: &'a ShownExercise, is_first: bool },
}

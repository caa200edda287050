//! The practice page: a student sends a program, and the same response brings its report. Nothing is kept.
//!
//! Start at [`practice`]. Requests are served on one thread, and graded on others that take them from a queue.

mod form;
mod limits;
mod page;
mod queue;
mod refusal;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use self::limits::{ALL_UPLOADS_BYTES, Client, Clients};
use self::page::{PagePiece, ShownExercise};
use self::queue::{Lane, Queue, Ticket, UploadStage};
use self::refusal::UploadRefusal;
use super::server::{Secret, random_name, serve};
use crate::class::practice_report;
use crate::exercise::Exercise;
use crate::grade::SubmissionGrader;
use crate::judge::NoGrade;
use crate::report::same_mistake;
use crate::run::{RunError, Runner};
use crate::score::Rules;
use crate::submission::{Source, Wanted};

const COOKIE: &str = "grader_browser=";
/// How often a student hears how the wait is going. That also keeps a proxy from giving up.
const NEWS_INTERVAL: Duration = Duration::from_secs(1);

struct PracticeSite {
    shown: Vec<ShownExercise>,
    queue: Arc<Queue>,
    clients: Clients,
    memory: Arc<Semaphore>,
}

#[derive(Deserialize)]
struct WhichExercise {
    exercise: Option<String>,
}

/// `exercises` are students' copies. `tell` gets each fault that the instructor should know of.
pub fn practice(
    listener: TcpListener,
    secret: Secret,
    runner: &Runner,
    exercises: &[Exercise],
    jobs: usize,
    tell: fn(String),
) -> io::Result<()> {
    let ready = |it| (SubmissionGrader::new(runner, it, it.seed, 1, same_mistake), Rules::of(it), Wanted::from(it));
    let graders: Vec<_> = exercises.iter().map(ready).collect();
    let grade = |ticket: &Ticket| {
        let (grader, rules, wanted) = &graders[ticket.exercise];
        let report = practice_report(grader, rules, &Source::from_upload(ticket.upload.clone(), wanted)?);
        runner.forget_programs().map_err(NoGrade::from).and(report).map_err(|fault| match fault {
            NoGrade::Run(RunError::MissingToolchain { language, .. }) => UploadRefusal::NoToolchain(language),
            NoGrade::Run(RunError::Interrupted) => UploadRefusal::Fault,
            fault => {
                tell(format!("{}: {fault}", rules.name));
                UploadRefusal::Fault
            }
        })
    };
    let (queue, shown) = (Arc::<Queue>::default(), exercises.iter().map(ShownExercise::of).collect());
    let memory = Semaphore::new(ALL_UPLOADS_BYTES).into();
    let site = Arc::new(PracticeSite { shown, queue: queue.clone(), clients: Clients::default(), memory });
    let routes = Router::new().route("/", get(first_page).post(upload)).layer(DefaultBodyLimit::disable());
    std::thread::scope(|scope| {
        for lane in [vec![Lane::Quick; jobs], vec![Lane::Slow; jobs.div_ceil(2)]].concat() {
            let (queue, grade) = (&queue, &grade);
            scope.spawn(move || queue.work(lane, grade));
        }
        let served = serve(listener, secret, routes.with_state(site));
        queue.close();
        served
    })
}

impl PracticeSite {
    fn chosen(&self, which: &WhichExercise) -> Result<usize, (StatusCode, &'static str)> {
        let is_named = |other: &ShownExercise| which.exercise.as_ref().is_none_or(|name| *name == other.name);
        self.shown.iter().position(is_named).ok_or((StatusCode::NOT_FOUND, "That exercise is no longer here."))
    }

    /// What comes before the report, and what comes after it.
    fn around(&self, exercise: usize, is_first: bool) -> [String; 2] {
        let chosen = &self.shown[exercise];
        [PagePiece::Start { shown: &self.shown, chosen }, PagePiece::End { chosen, is_first }]
            .map(|piece| piece.to_string())
    }
}

fn browser_of(headers: &HeaderMap) -> Option<Client> {
    let mut cookies = headers.get(header::COOKIE)?.to_str().ok()?.split(';');
    cookies
        .find_map(|cookie| cookie.trim().strip_prefix(COOKIE))
        .map(|name| Client::Browser(name.chars().take(32).collect()))
}

async fn first_page(
    State(site): State<Arc<PracticeSite>>,
    Query(which): Query<WhichExercise>,
    headers: HeaderMap,
) -> Response {
    let name = random_name().ok().filter(|_| browser_of(&headers).is_none());
    let cookie = name.map(|name| [(header::SET_COOKIE, format!("{COOKIE}{name}; HttpOnly; SameSite=Lax"))]);
    site.chosen(&which).map(|exercise| (cookie, Html(site.around(exercise, true).concat()))).into_response()
}

async fn upload(
    State(site): State<Arc<PracticeSite>>,
    Query(which): Query<WhichExercise>,
    Extension(address): Extension<IpAddr>,
    request: Request,
) -> Result<Response, (StatusCode, &'static str)> {
    let exercise = site.chosen(&which)?;
    let clients = Vec::from_iter(browser_of(request.headers()).into_iter().chain([Client::Address(address)]));
    // Only an upload that has arrived takes a place, so a slow one keeps nobody out.
    let queued = form::read(request, &site.memory).await.and_then(|(upload, share)| {
        let admission = site.clients.admit(&clients).ok_or(UploadRefusal::TooMany)?;
        let (stage, stages) = watch::channel(UploadStage::Waiting(0));
        let ticket = Ticket { exercise, upload, stage, _held: (admission, share) };
        site.queue.add(Lane::Quick, ticket).map(|()| stages).map_err(|_| UploadRefusal::Busy)
    });
    let [start, end] = site.around(exercise, false);
    Ok(match queued {
        Ok(stages) => {
            let pieces = stream::iter([start]).chain(stream::unfold(Some(stages), news)).chain(stream::iter([end]));
            // This header asks nginx to pass each piece on at once.
            ([("x-accel-buffering", "no")], Html(Body::from_stream(pieces.map(Ok::<_, Infallible>)))).into_response()
        }
        Err(refusal) => {
            let (status, stage) = (refusal.status(), &UploadStage::Done(Err(refusal).into()));
            (status, Html(format!("{start}{}{end}", PagePiece::Stage { stage }))).into_response()
        }
    })
}

/// The next piece of the page: the report as soon as it is there, or else how the wait is going.
async fn news(stages: Option<watch::Receiver<UploadStage>>) -> Option<(String, Option<watch::Receiver<UploadStage>>)> {
    let mut stages = stages?;
    let is_done = |stage: &UploadStage| matches!(stage, UploadStage::Done(_));
    let is_lost = matches!(timeout(NEWS_INTERVAL, stages.wait_for(is_done)).await, Ok(Err(_)));
    let stage = if is_lost { UploadStage::Done(Err(UploadRefusal::Fault).into()) } else { stages.borrow().clone() };
    Some((PagePiece::Stage { stage: &stage }.to_string(), (!is_done(&stage)).then_some(stages)))
}

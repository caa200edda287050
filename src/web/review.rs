//! Serves a class's page to its instructor, and takes the decisions that are made in it.

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, mpsc};

use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::server::{Secret, serve};
use crate::class::{Change, ClassError, PendingPages, Progress, Review};
use crate::common::lock;

/// One change may settle many cases for each of thousands of students.
const MAX_CHANGE_BYTES: usize = 32 << 20;

struct ReviewSite {
    review: Mutex<Review>,
    pages: mpsc::Sender<PendingPages>,
    progress: &'static dyn Progress,
}

#[derive(Deserialize)]
struct WhichStudent {
    name: String,
}

/// Once it is told to end, finishes the pages. The inner error says why they could not be written.
pub fn review(
    listener: TcpListener,
    secret: Secret,
    review: Review,
    first: PendingPages,
    progress: &'static dyn Progress,
) -> io::Result<Result<(), ClassError>> {
    let (pages, pending) = mpsc::channel::<PendingPages>();
    let writer = std::thread::spawn(move || {
        let latest = pending.iter().map(|next| pending.try_iter().last().unwrap_or(next));
        latest.fold(first.write(), |_, pages| pages.write())
    });
    let routes = Router::new()
        .route(
            "/",
            get(|State(site)| with_review(site, |review| review.page().map(Html).map_err(trouble).into_response())),
        )
        .route("/student", get(|site, which| student(site, which, false)))
        .route("/feedback", get(|site, which| student(site, which, true)))
        .route("/change", post(change))
        .layer(DefaultBodyLimit::max(MAX_CHANGE_BYTES))
        .layer(from_fn(only_own_page));
    let site = Arc::new(ReviewSite { review: review.into(), pages, progress });
    serve(listener, secret, routes.with_state(site.clone()))?;
    let last_edits = site.queue(lock(&site.review).refresh(progress));
    drop(site);
    writer.join().map(|written| last_edits.and(written)).map_err(|_| io::Error::other("the pages could not be written"))
}

/// Another site that has learned the link still cannot post to it, nor read it by pointing its own name here.
async fn only_own_page(request: Request, next: Next) -> Response {
    if is_from_own_page(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This page is only for the browser on its own machine.").into_response()
    }
}

fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let is_loopback =
        host.parse::<Authority>().is_ok_and(|it| ["127.0.0.1", "localhost", "[::1]"].contains(&it.host()));
    is_loopback && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn trouble(error: impl ToString) -> Response {
    (StatusCode::CONFLICT, error.to_string()).into_response()
}

impl ReviewSite {
    fn queue(&self, pages: Result<Option<PendingPages>, ClassError>) -> Result<(), ClassError> {
        pages.map(|pages| pages.into_iter().for_each(|pages| _ = self.pages.send(pages)))
    }
}

/// Whatever has changed in the folder is taken in first.
async fn with_review(site: Arc<ReviewSite>, answer: impl FnOnce(&mut Review) -> Response + Send + 'static) -> Response {
    let work = move || {
        let mut review = lock(&site.review);
        site.queue(review.refresh(site.progress)).map_or_else(trouble, |()| answer(&mut review))
    };
    tokio::task::spawn_blocking(work).await.unwrap_or_else(trouble)
}

async fn student(
    State(site): State<Arc<ReviewSite>>,
    Query(which): Query<WhichStudent>,
    as_feedback: bool,
) -> Response {
    with_review(site, move |review| match review.student(&which.name, as_feedback) {
        Some(page) => page.map(Html).map_err(trouble).into_response(),
        None => (StatusCode::NOT_FOUND, "The class has no such student.").into_response(),
    })
    .await
}

async fn change(State(site): State<Arc<ReviewSite>>, Json(change): Json<Change>) -> Response {
    with_review(site.clone(), move |review| {
        site.queue(review.apply(&change, site.progress))
            .map_or_else(trouble, |()| StatusCode::NO_CONTENT.into_response())
    })
    .await
}

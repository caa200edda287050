//! What every site of the grader's shares: a secret link, safe headers, and a clean end.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rand::TryRng;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;

const MAX_CONNECTIONS: u64 = 4096;
const HEAD_TIME: Duration = Duration::from_secs(10);
const HEAD_BYTES: usize = 64 << 10;
const CONNECTION_TIME: Duration = Duration::from_secs(15 * 60);
const SHORTEST_SECRET: usize = 16;
const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// The first part of every path. Without it nothing is shown or done.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn random() -> io::Result<Self> {
        random_name().map(Self)
    }

    /// The one in this file, which is made if it is not there, for this user alone to read.
    pub fn kept_in(path: &Path) -> io::Result<Self> {
        if !path.exists() {
            let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(draft, "{}", random_name()?)?;
            // If another grader was quicker, its secret counts.
            _ = draft.persist_noclobber(path);
        }
        let secret = fs::read_to_string(path)?.trim_start_matches('\u{feff}').trim().to_owned();
        let is_fit =
            secret.len() >= SHORTEST_SECRET && secret.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        let help = format!("it must hold at least {SHORTEST_SECRET} letters or digits: delete it to get a new secret");
        if is_fit { Ok(Self(secret)) } else { Err(io::Error::other(help)) }
    }

    pub fn link(&self, address: SocketAddr) -> String {
        format!("http://{address}/{}/", self.0)
    }

    /// Hashes are compared in constant time, so the time of a refusal gives nothing away.
    fn is(&self, given: &str) -> bool {
        blake3::hash(self.0.as_bytes()) == blake3::hash(given.as_bytes())
    }
}

/// One that nobody can guess.
pub fn random_name() -> io::Result<String> {
    let mut bytes = [0; 16];
    rand::rngs::SysRng.try_fill_bytes(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Serves until the process is told to end. The routes do not see the secret.
pub fn serve(listener: TcpListener, secret: Secret, routes: Router) -> io::Result<()> {
    let site = Router::new().fallback_service(routes).layer(from_fn_with_state(secret, guard));
    // Connections must never use up the descriptors that runs need.
    let files = getrlimit(Resource::Nofile);
    let allowed = files.maximum.unwrap_or(u64::MAX).min(2 * MAX_CONNECTIONS);
    setrlimit(Resource::Nofile, Rlimit { current: Some(allowed), ..files })?;
    // A whole lab may knock at once.
    rustix::net::listen(&listener, MAX_CONNECTIONS as i32)?;
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, site, allowed as usize / 2));
        tokio::select! {
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    })
}

/// Each connection carries one request, and has a time for its head and for all of it.
async fn accept(listener: tokio::net::TcpListener, site: Router, most: usize) {
    let places = Arc::new(Semaphore::new(most));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else { continue };
        let service = TowerToHyperService::new(site.clone().layer(Extension(peer.ip())));
        let mut http = http1::Builder::new();
        http.keep_alive(false).timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(HEAD_BYTES);
        let connection = tokio::time::timeout(CONNECTION_TIME, http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move { drop((connection.await, place)) });
    }
}

async fn guard(State(secret): State<Secret>, mut request: Request, next: Next) -> Response {
    let target = request.uri().path_and_query().map_or("", |it| it.as_str()).trim_start_matches('/');
    let (given, rest) = target.split_at(target.find(['/', '?']).unwrap_or(target.len()));
    let mut response = match rest.parse::<Uri>() {
        _ if !secret.is(given) => (StatusCode::NOT_FOUND, "There is nothing here. Use the whole link.").into_response(),
        Ok(inner) if rest.starts_with('/') => {
            *request.uri_mut() = inner;
            next.run(request).await
        }
        _ => Redirect::to(&format!("{given}/")).into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

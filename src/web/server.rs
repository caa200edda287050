//! What every site of the grader's shares: a secret link, safe headers, and a clean end.

use std::io;
use std::net::{SocketAddr, TcpListener};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use rand::TryRng;
use tokio::signal::unix::{SignalKind, signal};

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
        let mut bytes = [0; 16];
        rand::rngs::SysRng.try_fill_bytes(&mut bytes).map_err(io::Error::other)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn link(&self, address: SocketAddr) -> String {
        format!("http://{address}/{}/", self.0)
    }

    /// Hashes are compared in constant time, so the time of a refusal gives nothing away.
    fn is(&self, given: &str) -> bool {
        blake3::hash(self.0.as_bytes()) == blake3::hash(given.as_bytes())
    }
}

/// Serves until the process is told to end. The routes do not see the secret.
pub fn serve(listener: TcpListener, secret: Secret, routes: Router) -> io::Result<()> {
    let site = Router::new().fallback_service(routes).layer(from_fn_with_state(secret, guard));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        tokio::select! {
            served = axum::serve(tokio::net::TcpListener::from_std(listener)?, site).into_future() => served,
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
        }
    })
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

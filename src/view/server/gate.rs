//! Who may come in.
//!
//! Other users of the machine can reach the port, but lack the token. A page from elsewhere can make the user's own
//! browser call it, but cannot forge `Origin`, nor `Host` when its own name has been pointed at this machine.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use constant_time_eq::constant_time_eq;

use crate::error::{Error, Result};

/// With any port, since a tunnel may have another at its near end.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
/// The page runs only its own files, and talks only to its own server.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                              connect-src 'self'; base-uri 'none'; form-action 'none'";

/// The first part of every path. Unlike a cookie, it does not reach servers on other ports.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn new() -> Result<Token> {
        let mut bytes = [0; 18];
        getrandom::fill(&mut bytes).map_err(|cause| Error::machine(format!("cannot get random numbers: {cause}")))?;
        Ok(Token(BASE64_URL_SAFE_NO_PAD.encode(bytes)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn opens(&self, path: &str) -> bool {
        let first_part = path.split('/').nth(1).unwrap_or_default();
        constant_time_eq(first_part.as_bytes(), self.0.as_bytes())
    }
}

/// Only browsers send an origin, and only they need to be held to it.
fn is_from_here(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let is_loopback =
        |authority: Authority| LOOPBACK_NAMES.iter().any(|name| name.eq_ignore_ascii_case(authority.host()));
    let own_origin = format!("http://{host}");
    host.parse().is_ok_and(is_loopback) && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == own_origin)
}

pub async fn guard(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = if is_from_here(request.headers()) && token.opens(request.uri().path()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Open the whole address that the view printed when it started.\n").into_response()
    };
    let safeguards = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(safeguards.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

//! Who may ask: only this page, at this address, and on a network only with the token.

use std::{net::IpAddr, sync::Arc};

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::error::{Error, Result};

const SAFETY_HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (
        HeaderName::from_static("cross-origin-resource-policy"),
        "same-origin",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    port: u16,
    /// Set when other machines may connect.
    token: Option<String>,
}

impl Guard {
    pub fn new(port: u16, lan: bool) -> Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|error| Error::new(format!("can't make a token: {error}"), "Try again"))?;
        Ok(Self {
            port,
            token: lan.then(|| format!("{:032x}", u128::from_le_bytes(secret))),
        })
    }

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Cookies don't tell ports apart, so the name does.
    fn cookie_name(&self) -> String {
        format!("tamefit-{}", self.port)
    }

    /// Another site's name can be made to point here, so only numeric addresses and localhost pass.
    fn is_own_host(&self, host: &str) -> bool {
        let Some(name) = host
            .strip_suffix(&format!(":{}", self.port))
            .or((self.port == 80).then_some(host))
        else {
            return false;
        };
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        name.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.is_loopback() || self.token.is_some())
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let header = |name: &str| {
            request
                .headers()
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        let host = header("host").unwrap_or_default();
        let opens_page = request.method() == Method::GET && request.uri().path() == "/";
        let from_elsewhere = header("origin")
            .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
            || (!opens_page
                && header("sec-fetch-site")
                    .is_some_and(|site| site != "same-origin" && site != "none"));
        let in_query = request
            .uri()
            .query()
            .unwrap_or_default()
            .split('&')
            .filter_map(|pair| pair.strip_prefix("token="));
        let cookies = header("cookie")
            .unwrap_or_default()
            .split(';')
            .filter_map(|cookie| cookie.trim().split_once('='));
        let mut offered = in_query.chain(
            cookies
                .filter(|(name, _)| *name == self.cookie_name())
                .map(|(_, value)| value),
        );
        match self.token() {
            _ if !self.is_own_host(host) => Some("Open the address that `tamefit serve` printed."),
            _ if from_elsewhere => Some("Other sites may not use tamefit."),
            Some(token) if !offered.any(|offered| same_secret(offered, token)) => {
                Some("Scan the code that `tamefit serve --lan` printed.")
            }
            _ => None,
        }
    }
}

/// Compares in a time that doesn't tell how much of a guess was right.
fn same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && a.bytes()
            .zip(b.bytes())
            .fold(0, |difference, (a, b)| difference | (a ^ b))
            == 0
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if let Some(reason) = guard.refusal(&request) {
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in SAFETY_HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    let cookie = guard.token().map(|token| {
        format!(
            "{}={token}; Path=/; HttpOnly; SameSite=Lax",
            guard.cookie_name()
        )
    });
    response.headers_mut().extend(
        cookie.and_then(|cookie| Some((header::SET_COOKIE, HeaderValue::try_from(cookie).ok()?))),
    );
    response
}

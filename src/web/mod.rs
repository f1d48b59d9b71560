//! `tamefit serve`: the page, and the requests behind it. Every figure is computed and worded in Rust.

mod api;
mod guard;
mod query;

use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::serve::ListenerExt;
use axum::{Router, middleware, routing::get};
use qrcode::{QrCode, render::unicode::Dense1x2};

use crate::error::{Error, Result};
use crate::workspace::Workspace;
use guard::Guard;

const MAX_BODY_BYTES: usize = 64 * 1024;
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Everything that is served as a file: its path, type and contents.
const ASSETS: [(&str, &str, &str); 10] = [
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("page/index.html"),
    ),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    (
        "/page.css",
        "text/css; charset=utf-8",
        concat!(
            include_str!("../../templates/base.css"),
            include_str!("page/page.css")
        ),
    ),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/common.js", SCRIPT, include_str!("page/common.js")),
    ("/calculate.js", SCRIPT, include_str!("page/calculate.js")),
    ("/stopwatch.js", SCRIPT, include_str!("page/stopwatch.js")),
    ("/outbox.js", SCRIPT, include_str!("page/outbox.js")),
    ("/timers.js", SCRIPT, include_str!("page/timers.js")),
    ("/alarm.js", SCRIPT, include_str!("page/alarm.js")),
];

/// Serves until the process ends. `announce` is given the address first.
pub fn serve(
    workspace: Workspace,
    port: u16,
    lan: bool,
    announce: fn(&str) -> Result<()>,
) -> Result<()> {
    let failed = |error: std::io::Error| {
        Error::new(
            format!("can't serve on port {port}: {error}"),
            "Choose another with --port; 0 picks a free one",
        )
    };
    let listener = TcpListener::bind((
        if lan {
            Ipv4Addr::UNSPECIFIED
        } else {
            Ipv4Addr::LOCALHOST
        },
        port,
    ))
    .map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let guard = Guard::new(port, lan)?;
    announce(&match guard.token() {
        Some(token) => invitation(port, token),
        None => format!(
            "http://127.0.0.1:{port}/\nOpen that in a browser. Ctrl-C stops it; --lan lets a phone in.\n"
        ),
    })?;

    let asset = |router: Router, (path, kind, contents)| {
        router.route(
            path,
            get(move || async move { ([(CONTENT_TYPE, kind)], contents) }),
        )
    };
    let router = ASSETS.into_iter().fold(api::router(workspace), asset);
    let router =
        router
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(
                Arc::new(guard),
                guard::admit,
            ));
    let run = async {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|connection| drop(connection.set_nodelay(true)));
        axum::serve(listener, router).await
    };
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .and_then(|runtime| runtime.block_on(run))
        .map_err(failed)
}

fn invitation(port: u16, token: &str) -> String {
    let host = local_ip_address::local_ip().unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST));
    let address = format!("http://{host}:{port}/?token={token}");
    let draw = |code: QrCode| {
        code.render()
            .dark_color(Dense1x2::Light)
            .light_color(Dense1x2::Dark)
            .build()
    };
    let code = QrCode::new(&address).map(draw).unwrap_or_default();
    format!(
        "{address}\n{code}\nScan that on the same network. Anyone who has it can log rows and refit. Ctrl-C stops it.\n"
    )
}

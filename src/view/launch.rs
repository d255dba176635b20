//! Starts and ends a view's threads.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::mpsc;
use std::thread::JoinHandle;

use axum::serve::ListenerExt;
use tokio::sync::oneshot;

use super::server::{Token, router};
use super::session::{Request, Session};
use super::threads::thread_named;
use crate::error::{Error, Result};
use crate::machine::with_live_threads;

/// A port of the loopback address that has been taken. No other machine can reach it.
pub struct Port {
    listener: TcpListener,
    address: SocketAddr,
}

/// Dropping it ends the view, and waits for that.
pub struct View {
    url: String,
    requests: mpsc::Sender<Request>,
    threads: Vec<JoinHandle<()>>,
}

fn failure(cause: std::io::Error) -> Error {
    Error::machine(format!("cannot start the view's server: {cause}"))
}

impl Port {
    /// With no `number`, any that is free.
    pub fn take(number: Option<u16>) -> Result<Port> {
        let number = number.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, number)).map_err(|cause| {
            let why = if cause.kind() == ErrorKind::AddrInUse { "it is in use".to_owned() } else { cause.to_string() };
            Error::machine(format!("cannot serve on port {number}: {why}"))
                .help("choose another port, or give none to take any that is free")
        })?;
        Ok(Port { address: listener.local_addr().map_err(failure)?, listener })
    }

    pub fn number(&self) -> u16 {
        self.address.port()
    }
}

impl View {
    /// From now on the flow goes on, and pages can watch it.
    pub(crate) fn start(Port { listener, address }: Port, session: Session) -> Result<View> {
        let token = Token::new()?;
        let url = format!("http://{address}/{}/", token.as_str());
        let (requests, received) = mpsc::channel();
        let routes = router(&token, requests.clone());
        let mut view = View { url, requests, threads: Vec::new() };

        // Its end is dropped with the session, however that ends.
        let (while_it_lasts, has_ended) = oneshot::channel::<()>();
        let stepping = thread_named("view session").spawn(move || {
            with_live_threads(move || session.run(&received));
            drop(while_it_lasts);
        });
        view.threads.push(stepping.map_err(failure)?);

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
        listener.set_nonblocking(true).map_err(failure)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) }).map_err(failure)?;
        // Otherwise the end of a frame can wait 40 ms for more to send.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let serving = thread_named("view server").spawn(move || {
            runtime.spawn(axum::serve(listener, routes).into_future());
            _ = runtime.block_on(has_ended);
        });
        view.threads.push(serving.map_err(failure)?);
        Ok(view)
    }

    /// With the token.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A view that nobody closes ends only if it fails.
    pub fn serve_for_ever(mut self) -> Error {
        self.join();
        Error::machine("the view has failed inside").help("please report this, with the message above")
    }

    fn join(&mut self) {
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        _ = self.requests.send(Request::Close);
        self.join();
    }
}

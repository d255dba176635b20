//! The server's way to the session.

use std::sync::mpsc;

use tokio::sync::oneshot;

use crate::error::{Error, Result};
use crate::view::session::Request;

#[derive(Clone)]
pub struct SessionLink(pub mpsc::Sender<Request>);

impl SessionLink {
    /// Sends the request at once. Dropping the future takes it back, if it is a wish.
    pub fn ask<T, F>(&self, request: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        F: FnOnce(oneshot::Sender<T>) -> Request,
    {
        let (reply, answer) = oneshot::channel();
        _ = self.0.send(request(reply));
        async { answer.await.map_err(|_| Error::machine("the view has been closed")) }
    }
}

/// Does `work` on a thread that may take its time.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let done = tokio::task::spawn_blocking(|| crate::machine::with_live_threads(work)).await;
    done.map_err(|cause| Error::machine(format!("the view failed inside: {cause}")).help("please report this"))?
}

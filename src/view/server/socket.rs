//! The frames of one page. It gets one only for each that it has asked for, so none ever waits in a queue.

use std::pin::pin;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;

use super::link::{SessionLink, aside};
use crate::error::{Error, Result};
use crate::view::session::{Detail, Request, Wish};
use crate::view::showing::{FrameMaker, Look, Seen, Sight};

/// One frame may be on its way while the page draws another, which hides the delay of a tunnel.
const MOST_ASKED: u8 = 2;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
enum PageMessage {
    Look {
        look: Look,
    },
    /// It is ready for one more frame.
    Next,
}

struct Viewer {
    connection: WebSocket,
    session: SessionLink,
    look: Option<Look>,
    /// The frames that it has asked for, and not been sent.
    asked: u8,
    seen: Seen,
    maker: FrameMaker,
}

pub async fn serve(connection: WebSocket, session: SessionLink) {
    let mut viewer =
        Viewer { connection, session, look: None, asked: 0, seen: Seen::default(), maker: FrameMaker::default() };
    loop {
        if let Err(error) = viewer.go_on().await {
            return turn_away(viewer.connection, &error).await;
        }
    }
}

/// A message in text is the last, and says why.
pub async fn turn_away(mut connection: WebSocket, error: &Error) {
    _ = connection.send(Message::text(error.to_string())).await;
    _ = connection.send(Message::Close(None)).await;
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("the connection has ended: {cause}"))
}

impl Viewer {
    async fn go_on(&mut self) -> Result<()> {
        let Some(look) = self.look.clone().filter(|_| self.asked > 0) else {
            let message = self.connection.recv().await;
            return self.hear(message);
        };
        match self.next_sight(&look).await? {
            Some(sight) => self.send(sight, look).await,
            None => Ok(()),
        }
    }

    fn hear(&mut self, message: Option<Result<Message, axum::Error>>) -> Result<()> {
        let Message::Text(text) = message.ok_or_else(|| lost("the page has gone"))?.map_err(lost)? else {
            return Ok(());
        };
        match serde_json::from_str(&text).map_err(lost)? {
            PageMessage::Next => self.asked = MOST_ASKED.min(self.asked + 1),
            PageMessage::Look { look } => {
                look.check()?;
                self.look = Some(look);
                self.seen.edition = None;
            }
        }
        Ok(())
    }

    /// `None` if the page has turned to another view while nothing was changing, and so must be asked for anew.
    async fn next_sight(&mut self, look: &Look) -> Result<Option<Sight>> {
        let seen = self.seen;
        let wish = |reply| Request::Watch(Wish { look: look.clone(), detail: Detail::OfScreen, seen, reply });
        let mut sight = pin!(self.session.ask(wish));
        // A wish that is answered at once is never taken back, so a restless page cannot flood the session.
        while self.seen.edition == seen.edition {
            tokio::select! {
                biased;
                sight = &mut sight => return sight?.map(Some),
                message = self.connection.recv() => self.hear(message)?,
            }
        }
        Ok(None)
    }

    async fn send(&mut self, sight: Sight, look: Look) -> Result<()> {
        self.asked -= 1;
        self.seen = Seen {
            edition: Some(sight.edition).filter(|_| self.look.as_ref() == Some(&look)),
            charts: sight.flow.as_ref().map(|flow| flow.charts.cursor),
        };
        let mut maker = std::mem::take(&mut self.maker);
        let (frame, maker) = aside(move || Ok((maker.frame(sight, &look)?, maker))).await?;
        self.maker = maker;
        self.connection.send(Message::binary(frame)).await.map_err(lost)
    }
}

//! The loop: wait for requests until a turn is due, carry out one action, take the turn, and answer the pages.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot::Sender;

use super::actions::Additions;
use super::pace::{Going, TURN};
use super::rehearsal::Rehearsal;
use super::requests::{Action, Request, Wish, no_case};
use super::source::CaseSource;
use super::stage::Stage;
use crate::case::Case;
use crate::error::{Error, Result};
use crate::machine::Turns;
use crate::simulation::Simulation;
use crate::view::editing::dropped_case;
use crate::view::showing::{Purpose, Sight};

/// A page that has asked for no frame for this long is closed or hidden.
const UNWATCHED_AFTER: Duration = Duration::from_secs(1);

/// What holds a flow.
pub trait FlowHolder: Send {
    /// `None` if it holds several.
    fn flow(&mut self) -> Option<&mut Simulation>;
}

impl FlowHolder for Simulation {
    fn flow(&mut self) -> Option<&mut Simulation> {
        Some(self)
    }
}

pub type SharedFlow = Arc<Turns<dyn FlowHolder>>;

struct Show {
    flow: SharedFlow,
    stage: Stage,
}

struct PendingAction {
    action: Action,
    reply: Sender<Result<()>>,
}

pub struct Session {
    source: CaseSource,
    purpose: Purpose,
    /// `None` until a case has been opened.
    show: Option<Show>,
    /// It counts every change that a page could see.
    edition: u64,
    /// Why the case's file could not be loaded again.
    file_error: Option<Error>,
    /// Why the solver has stopped. The next action that works clears it.
    failure: Option<Error>,
    actions: VecDeque<PendingAction>,
    wishes: Vec<Wish>,
    last_wish: Option<Instant>,
    rehearsal: Rehearsal,
}

fn in_turn<T>(flow: &SharedFlow, task: impl FnOnce(&mut Simulation) -> Result<T>) -> Result<T> {
    let broken = || Error::machine("this flow failed in an earlier call").help("make a new one");
    let mut holder = flow.take().ok_or_else(broken)?;
    task(holder.flow().ok_or_else(|| Error::input("a view shows one flow").help("make a Simulation"))?)
}

impl Show {
    fn of(case: Case) -> Result<Show> {
        let mut flow = Simulation::new(&case)?;
        let stage = Stage::new(case, &mut flow, Purpose::Command)?;
        Ok(Show { flow: Arc::new(Turns::new(flow)), stage })
    }

    fn with<T>(&mut self, task: impl FnOnce(&mut Stage, &mut Simulation) -> Result<T>) -> Result<T> {
        in_turn(&self.flow, |flow| task(&mut self.stage, flow))
    }
}

impl Drop for Show {
    fn drop(&mut self) {
        _ = in_turn(&self.flow, |flow| {
            flow.forget_rows();
            Ok(())
        });
    }
}

impl Session {
    fn new(source: CaseSource, purpose: Purpose, show: Option<Show>) -> Session {
        Session {
            source,
            purpose,
            show,
            edition: 0,
            file_error: None,
            failure: None,
            actions: VecDeque::new(),
            wishes: Vec::new(),
            last_wish: None,
            rehearsal: Rehearsal::default(),
        }
    }

    /// It fails as a run would, if the source has a file whose flow cannot be built.
    pub fn of_source(source: CaseSource) -> Result<Session> {
        let mut session = Session::new(source, Purpose::Command, None);
        session.reload()?;
        Ok(session)
    }

    /// For a program's flow, which that may go on using.
    pub fn of_flow(flow: SharedFlow, going: Going) -> Result<Session> {
        let mut stage = in_turn(&flow, |flow| {
            if let Some(message) = flow.divergence()? {
                return Err(Error::input(message).help("restore a state, or reset it, before it is shown"));
            }
            let mut case = flow.plan().case.clone();
            case.hold_its_files();
            Stage::new(case, flow, Purpose::Script)
        })?;
        stage.pace.going = going;
        Ok(Session::new(CaseSource::default(), Purpose::Script, Some(Show { flow, stage })))
    }

    /// Until it is asked to close, or nobody can ask anything any more.
    pub fn run(mut self, requests: &Receiver<Request>) {
        while self.receive(requests) {
            if self.purpose == Purpose::Script {
                self.work(Stage::follow_script);
            }
            if let Some(PendingAction { action, reply }) = self.actions.pop_front() {
                let outcome = self.act(action);
                if outcome.is_ok() {
                    self.failure = None;
                }
                self.edition += 1;
                _ = reply.send(outcome);
            }
            if self.source.has_been_saved() {
                self.file_error = self.reload().err();
                self.edition += 1;
            }
            match self.time_to_next_turn() {
                Some(Duration::ZERO) => self.work(Stage::take_turn),
                // The pages get the next turn's flow, and not this one twice.
                Some(_) => continue,
                None => {}
            }
            // Those that came during the turn should not wait for another.
            if !requests.try_iter().all(|request| self.accept(request)) {
                return;
            }
            self.answer();
        }
    }

    fn time_to_next_turn(&self) -> Option<Duration> {
        let is_watched = !self.wishes.is_empty() || self.last_wish.is_some_and(|last| last.elapsed() < UNWATCHED_AFTER);
        let show = self.show.as_ref().filter(|_| is_watched || self.purpose == Purpose::Command)?;
        show.stage.pace.time_to_next_turn()
    }

    /// Waits for one request, or until there is work. Gives whether to go on.
    fn receive(&mut self, requests: &Receiver<Request>) -> bool {
        let rest = if self.actions.is_empty() { self.time_to_next_turn().unwrap_or(TURN) } else { Duration::ZERO };
        match requests.recv_timeout(rest) {
            Ok(request) => self.accept(request),
            Err(RecvTimeoutError::Timeout) => true,
            Err(RecvTimeoutError::Disconnected) => false,
        }
    }

    /// Gives whether to go on.
    fn accept(&mut self, request: Request) -> bool {
        match request {
            Request::Act { action, reply } => self.actions.push_back(PendingAction { action, reply }),
            Request::Watch(wish) => {
                self.last_wish = Some(Instant::now());
                self.wishes.push(wish);
            }
            Request::Document(reply) => {
                self.work(Stage::follow_script);
                _ = reply.send(self.show.as_ref().map(|show| show.stage.document.clone()));
            }
            Request::Close => return false,
        }
        true
    }

    /// `task` gives whether it has changed anything. If it fails, the flow is paused and the pages say why.
    fn work(&mut self, task: impl FnOnce(&mut Stage, &mut Simulation) -> Result<bool>) {
        let Some(show) = self.show.as_mut().filter(|_| self.failure.is_none()) else { return };
        match show.with(task) {
            Ok(has_changed) => self.edition += u64::from(has_changed),
            Err(error) => {
                show.stage.pace.going = Going::Paused;
                self.failure = Some(error);
                self.edition += 1;
            }
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match (action, &mut self.show) {
            (Action::Example { name }, _) if self.purpose == Purpose::Command => {
                self.open(self.source.example(&name)?, Additions::Dropped)
            }
            (Action::Open { files }, _) if self.purpose == Purpose::Command => {
                self.open(self.source.on_this_solver(&dropped_case(&files)?)?, Additions::Dropped)
            }
            // The lines of the case's text no longer are those of what has been edited.
            (action, Some(show)) => show.with(|stage, flow| stage.act(flow, action)).map_err(Error::without_place),
            (_, None) => Err(no_case()),
        }
    }

    fn open(&mut self, case: Case, additions: Additions) -> Result<()> {
        let show = match &mut self.show {
            Some(show) => {
                show.with(|stage, flow| stage.open(flow, case, additions))?;
                show
            }
            None => self.show.insert(Show::of(case)?),
        };
        self.file_error = None;
        self.rehearsal = show.with(|stage, flow| Ok(Rehearsal::begin(&stage.document, flow)))?;
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        self.source.load()?.map_or(Ok(()), |case| self.open(case, Additions::Kept))
    }

    fn answer(&mut self) {
        self.wishes.retain(|wish| !wish.reply.is_closed());
        let edition = self.edition;
        let due = Vec::from_iter(self.wishes.extract_if(.., |wish| wish.seen.edition != Some(edition)));
        for wish in due {
            let trouble = self.failure.as_ref().or(self.file_error.as_ref()).map(Error::to_string);
            let shown = self.show.as_mut().map(|show| show.with(|stage, flow| stage.show(flow, &wish))).transpose();
            _ = wish.reply.send(shown.map(|flow| Sight { edition, trouble, flow }));
        }
    }
}

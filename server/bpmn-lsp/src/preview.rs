//! Serves the live preview to a browser: on loopback, at a random port, behind a secret in the URL.

pub(crate) mod play;

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use bpmn_ide::Analysis;
use bpmn_ide::preview::{Gesture, Move, Question, Spot, View};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tiny_http::{Header, Method, Response, Server};

const PAGE: &str = include_str!("../../../editors/preview/index.html");
const SCRIPT: &str = include_str!("../../../editors/preview/dist/preview.js");
const STYLE: &str = include_str!("../../../editors/preview/dist/preview.css");
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'";

/// A request for news is answered after this long even without any, before a browser gives up on it.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const GLANCE: Duration = Duration::from_millis(30);
const LARGEST_REQUEST: u64 = 1 << 20;

/// What the front end asks of its host.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Frame(View),
    Reveal {
        id: String,
    },
    Actions {
        id: String,
    },
    /// Carries an action out as an editor would, with the cursor in the text afterwards.
    Run {
        id: String,
        title: String,
    },
    /// Works an action out like a gesture.
    Act {
        id: String,
        title: String,
    },
    Question {
        question: Question,
    },
    Gesture {
        plane: String,
        gesture: Gesture,
    },
    Editor {
        command: EditorCommand,
    },
    Play {
        moves: Vec<Move>,
    },
    /// Saves a run as a test case.
    Record {
        moves: Vec<Move>,
        name: String,
    },
}

/// What only the editor can do.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EditorCommand {
    Undo,
    Redo,
    Save,
}

/// The file that a preview shows.
pub(crate) trait Subject: Send + Sync {
    /// The file as it is now, which is the same `Arc` until it changes; none once it is gone.
    fn analysis(&self) -> Option<Arc<Analysis>>;

    fn answer(&self, request: Request) -> Result<Value>;

    /// Whether the file is missing for now, so that [`Self::analysis`] is its last state.
    fn is_deleted(&self) -> bool {
        false
    }
}

/// A file's time of change and its size.
pub(crate) type Stamp = (SystemTime, u64);

pub(crate) fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

/// It serves until it is dropped, or its subject is gone.
pub(crate) struct Preview {
    server: Arc<Server>,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    secret: String,
    subject: Box<dyn Subject>,
    news: Mutex<News>,
}

#[derive(Default)]
struct News {
    analysis: Option<Arc<Analysis>>,
    revision: u64,
    cursor: Option<Spot>,
}

impl Preview {
    pub(crate) fn start(subject: Box<dyn Subject>) -> Result<Self> {
        let server =
            Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot listen on loopback: {error}"))?);
        let port = server.server_addr().to_ip().context("the preview has no port")?.port();
        let secret = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        let site = Arc::new(Site { port, secret, subject, news: Mutex::default() });
        let preview = Self { server: Arc::clone(&server), site: Arc::clone(&site) };
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let site = Arc::clone(&site);
                std::thread::spawn(move || site.respond(request));
            }
        });
        Ok(preview)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.site.port, self.site.secret)
    }

    pub(crate) fn move_cursor(&self, spot: Spot) {
        self.site.news.lock().cursor = Some(spot);
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Site {
    fn respond(&self, mut request: tiny_http::Request) {
        let path = self.admitted_path(&request).map(str::to_owned);
        let response = match (request.method().clone(), path.as_deref()) {
            (_, None) => reply(403, "text/plain", "Open the address that the server gave you."),
            (Method::Get, Some("")) => reply(200, "text/html", PAGE),
            (Method::Get, Some("preview.js")) => reply(200, "text/javascript", SCRIPT),
            (Method::Get, Some("preview.css")) => reply(200, "text/css", STYLE),
            (Method::Post, Some(call @ ("ask" | "wait"))) => {
                match self.call(call, request.as_reader().take(LARGEST_REQUEST)) {
                    Ok(answer) => reply(200, "application/json", &answer.to_string()),
                    Err(error) => reply(409, "text/plain", &format!("{error:#}")),
                }
            }
            _ => reply(404, "text/plain", "There is no such page."),
        };
        // It fails only if the page was closed meanwhile.
        drop(request.respond(response));
    }

    /// The path after the secret. Checking `Host` keeps out a web page whose own name has been pointed at loopback.
    fn admitted_path<'r>(&self, request: &'r tiny_http::Request) -> Option<&'r str> {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"))?.value.as_str();
        let is_local = matches!(host.strip_suffix(&format!(":{}", self.port)), Some("127.0.0.1" | "localhost"));
        let (secret, path) = request.url().strip_prefix('/')?.split_once('/')?;
        (is_local && secret == self.secret).then_some(path)
    }

    fn call(&self, name: &str, body: impl Read) -> Result<Value> {
        let body: Value = serde_json::from_reader(body)?;
        if name == "ask" { self.subject.answer(Request::deserialize(body)?) } else { self.wait_for_news(&body) }
    }

    fn wait_for_news(&self, known: &Value) -> Result<Value> {
        let start = Instant::now();
        loop {
            let news = self.news()?;
            if news != *known || start.elapsed() > LONGEST_WAIT {
                return Ok(news);
            }
            std::thread::sleep(GLANCE);
        }
    }

    fn news(&self) -> Result<Value> {
        let current = self.subject.analysis().context("The file is closed")?;
        let mut news = self.news.lock();
        if !news.analysis.as_ref().is_some_and(|known| Arc::ptr_eq(known, &current)) {
            news.analysis = Some(current);
            news.revision += 1;
        }
        Ok(json!({ "revision": news.revision, "cursor": news.cursor, "deleted": self.subject.is_deleted() }))
    }
}

fn reply(status: u16, media_type: &str, body: &str) -> Response<Cursor<Vec<u8>>> {
    let headers = [
        ("Content-Type", &*format!("{media_type}; charset=utf-8")),
        ("Content-Security-Policy", POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    headers.fold(Response::from_data(body).with_status_code(status), Response::with_header)
}

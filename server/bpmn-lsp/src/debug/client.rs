//! The editor at the other end of stdin and stdout.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use anyhow::{Context, Result, ensure};
use bpmn_model::wording::{capitalised, printable};
use bpmn_syntax::Position;
use dapts::event::Output;
use dapts::{
    IEvent, InitializeRequestArguments, InitializeRequestArgumentsPathFormat, OutputEvent, OutputEventCategory,
    Request, Source,
};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::lsp::read_frame;

pub(super) struct Client {
    requests: Receiver<Request>,
    sent: u64,
    /// The events that a request brings about follow its response.
    events: Vec<Value>,
    pub(super) capabilities: InitializeRequestArguments,
}

impl Client {
    /// Another thread reads, so that a long run can be paused.
    pub(super) fn on_stdio() -> Result<Self> {
        let (runtime, (sender, requests)) = (tokio::runtime::Builder::new_current_thread().build()?, mpsc::channel());
        let read = async move {
            let mut input = tokio::io::BufReader::new(tokio::io::stdin());
            while let Ok(Some(body)) = read_frame(&mut input).await {
                match serde_json::from_slice(&body) {
                    Ok(request) => _ = sender.send(request),
                    Err(error) => anstream::eprintln!("bpmn-lsp: skipped a message that is no request: {error}"),
                }
            }
        };
        std::thread::spawn(move || runtime.block_on(read));
        Ok(Self { requests, sent: 0, events: Vec::new(), capabilities: InitializeRequestArguments::default() })
    }

    pub(super) fn initialize(&mut self, request: &Request) -> Result<()> {
        self.capabilities = arguments(&request.arguments)?;
        let wants_uris = self.capabilities.path_format == Some(InitializeRequestArgumentsPathFormat::Uri);
        ensure!(!wants_uris, "the debugger takes paths, not URIs");
        Ok(())
    }

    /// Waits for a request. None when the input has ended.
    pub(super) fn next(&mut self) -> Option<Request> {
        self.flush();
        self.requests.recv().ok()
    }

    /// The same without waiting.
    pub(super) fn poll(&mut self) -> Result<Request, TryRecvError> {
        self.flush();
        self.requests.try_recv()
    }

    pub(super) fn respond(&mut self, request: &Request, answer: Result<Value>) {
        let mut response = json!({
            "type": "response", "request_seq": request.seq, "command": request.command, "success": answer.is_ok()
        });
        match answer {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = printable_lines(&capitalised(format!("{error:#}"))).into(),
        }
        self.write(response);
        self.flush();
    }

    pub(super) fn event<E: IEvent>(&mut self, body: E::Body) {
        self.custom_event(E::EVENT, json!(body));
    }

    pub(super) fn custom_event(&mut self, name: &str, body: Value) {
        let body = if body.is_null() { json!({}) } else { body };
        self.events.push(json!({ "type": "event", "event": name, "body": body }));
    }

    /// Writes lines to the console.
    pub(super) fn say(&mut self, category: OutputEventCategory, text: &str) {
        let output = printable_lines(text) + "\n";
        self.event::<Output>(OutputEvent { category: Some(category), output, ..OutputEvent::default() });
    }

    /// The line and column as the client counts them.
    pub(super) fn counted(&self, position: Position) -> (u32, u32) {
        let (line, column) = self.first_numbers();
        (position.line + line, position.character + column)
    }

    pub(super) fn position(&self, line: u32, column: Option<u32>) -> Position {
        let first = self.first_numbers();
        Position { line: line.saturating_sub(first.0), character: column.unwrap_or(0).saturating_sub(first.1) }
    }

    fn first_numbers(&self) -> (u32, u32) {
        (
            self.capabilities.lines_start_at1.unwrap_or(true).into(),
            self.capabilities.columns_start_at1.unwrap_or(true).into(),
        )
    }

    pub(super) fn flush(&mut self) {
        std::mem::take(&mut self.events).into_iter().for_each(|event| self.write(event));
    }

    /// A client that no longer reads has closed its other pipe too, which ends the session.
    fn write(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let (body, mut out) = (message.to_string(), io::stdout().lock());
        _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
    }
}

pub(super) fn arguments<'j, T: Deserialize<'j>>(json: &'j Value) -> Result<T> {
    serde_path_to_error::deserialize(json).context("the arguments cannot be read")
}

pub(super) fn source(path: &Path) -> Source {
    let name = path.file_name().map(|name| name.display().to_string());
    Source { name, path: Some(path.display().to_string()), ..Source::default() }
}

/// Consoles obey escape sequences, which a label or a value may hold.
pub(super) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).join("\n")
}

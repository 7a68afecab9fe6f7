//! A client for the real debug adapter.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::editor::{PATIENCE, read_message};
use super::{BINARY, Project, entries, text};

pub(crate) struct Debugger<'p> {
    project: &'p Project,
    child: Child,
    messages: Receiver<Value>,
    counter: i64,
    /// All events so far.
    pub(crate) events: Vec<Value>,
    /// That of the last stop.
    pub(crate) thread: Value,
}

impl<'p> Debugger<'p> {
    pub(crate) fn new(project: &'p Project) -> Self {
        let mut command = Command::new(BINARY);
        command.arg("debug").current_dir(project.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });
        let mut debugger = Self { project, child, messages, counter: 0, events: Vec::new(), thread: Value::Null };
        debugger.ask("initialize", json!({ "adapterID": "bpmn" }));
        debugger
    }

    /// It waits for its breakpoints, until `go("configurationDone")`.
    pub(crate) fn launch(project: &'p Project, arguments: Value) -> Self {
        let mut debugger = Self::new(project);
        debugger.ask("launch", arguments);
        debugger
    }

    pub(crate) fn write(&mut self, body: &str) {
        write!(self.child.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// The body of the response, or the message of the refusal.
    pub(crate) fn request(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.counter += 1;
        self.write(
            &json!({ "seq": self.counter, "type": "request", "command": command, "arguments": arguments }).to_string(),
        );
        let mut response = self.until(|message| message["type"] == "response");
        assert_eq!((&response["request_seq"], text(&response["command"])), (&json!(self.counter), command));
        if response["success"] == true { Ok(response["body"].take()) } else { Err(text(&response["message"]).into()) }
    }

    pub(crate) fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.request(command, arguments).unwrap()
    }

    /// Sets a breakpoint with these options on the first line that has each text.
    pub(crate) fn break_at(&mut self, file: &str, wanted: &[(&str, Value)]) -> Vec<Value> {
        let content = self.project.read(file);
        let on_its_line = |(part, options): &(&str, Value)| {
            let mut breakpoint = options.clone();
            breakpoint["line"] = json!(content.lines().position(|line| line.contains(part)).unwrap() + 1);
            breakpoint
        };
        let breakpoints = Vec::from_iter(wanted.iter().map(on_its_line));
        let arguments = json!({ "source": { "path": self.project.path(file) }, "breakpoints": breakpoints });
        entries(&self.ask("setBreakpoints", arguments)["breakpoints"]).cloned().collect()
    }

    /// Moves the thread of the last stop, and tells where the run stops next.
    pub(crate) fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": self.thread }));
        self.next_stop()
    }

    /// The same for a command of the console.
    pub(crate) fn answer(&mut self, command: &str) -> String {
        self.evaluate(command).unwrap();
        self.next_stop()
    }

    /// The reason and the top frame, or the exit code.
    pub(crate) fn next_stop(&mut self) -> String {
        let event = self.until(|message| message["event"] == "stopped" || message["event"] == "exited");
        if event["event"] == "exited" {
            return format!("exit {}", event["body"]["exitCode"]);
        }
        self.thread = event["body"]["threadId"].clone();
        format!("{}: {}", text(&event["body"]["reason"]), text(&self.frames()[0]["name"]))
    }

    pub(crate) fn frames(&mut self) -> Vec<Value> {
        entries(&self.ask("stackTrace", json!({ "threadId": self.thread }))["stackFrames"]).cloned().collect()
    }

    pub(crate) fn threads(&mut self) -> Vec<String> {
        entries(&self.ask("threads", Value::Null)["threads"]).map(|thread| text(&thread["name"]).into()).collect()
    }

    /// Types into the console, in the top frame.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Result<String, String> {
        let frame = self.frames()[0]["id"].take();
        let body =
            self.request("evaluate", json!({ "expression": expression, "frameId": frame, "context": "repl" }))?;
        Ok(text(&body["result"]).into())
    }

    pub(crate) fn bodies(&self, event: &str) -> Vec<&Value> {
        self.events.iter().filter(|message| message["event"] == event).map(|message| &message["body"]).collect()
    }

    /// All that the console shows.
    pub(crate) fn output(&self) -> String {
        self.bodies("output").into_iter().map(|body| text(&body["output"])).collect()
    }

    pub(crate) fn exit_code(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            self.events.extend((message["type"] == "event").then(|| message.clone()));
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Drop for Debugger<'_> {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

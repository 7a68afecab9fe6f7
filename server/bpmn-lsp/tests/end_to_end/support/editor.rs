//! A client for the real server.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a hang takes this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

/// An LSP client. It answers the server's requests with null, and keeps them to be asked for.
pub(crate) struct Editor {
    child: Child,
    messages: Receiver<Value>,
    unread: VecDeque<Value>,
    counter: i64,
    /// What the server offered.
    pub(crate) capabilities: Value,
}

impl Editor {
    /// A client that pulls diagnostics and takes edits at once.
    pub(crate) fn pulling() -> Self {
        Self::start(json!({"capabilities": Self::usual_capabilities()}))
    }

    pub(crate) fn usual_capabilities() -> Value {
        let actions = json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}});
        json!({"workspace": {"applyEdit": true}, "textDocument": {"diagnostic": {}, "codeAction": actions}})
    }

    pub(crate) fn start(initialize_params: Value) -> Self {
        let mut child = Command::new(super::BINARY)
            .arg("serve")
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });
        let mut editor = Self { child, messages, unread: VecDeque::new(), counter: 0, capabilities: Value::Null };
        editor.capabilities = editor.request("initialize", initialize_params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub(crate) fn open(&mut self, uri: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "bpmn", "version": 0, "text": text}}),
        );
    }

    /// Replaces the text between two `[line, character]` positions, and returns the new version.
    pub(crate) fn change(&mut self, uri: &str, start: [u32; 2], end: [u32; 2], text: &str) -> i64 {
        let [start, end] = [start, end].map(|[line, character]| json!({"line": line, "character": character}));
        let change = json!({"range": {"start": start, "end": end}, "text": text});
        self.counter += 1;
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": self.counter}, "contentChanges": [change]}),
        );
        self.counter
    }

    /// The pulled diagnostics whose code starts with `prefix`.
    pub(crate) fn diagnostics(&mut self, uri: &str, prefix: &str) -> Vec<Value> {
        let report = self.request("textDocument/diagnostic", json!({"textDocument": {"uri": uri}}));
        report["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|item| item["code"].as_str().unwrap().starts_with(prefix))
            .cloned()
            .collect()
    }

    /// The whole reply to a command, with its `result` or `error`.
    pub(crate) fn command(&mut self, name: &str, argument: Value) -> Value {
        self.call("workspace/executeCommand", json!({"command": name, "arguments": [argument]}))
    }

    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.call(method, params);
        assert_eq!(reply.get("error"), None, "{method}");
        reply["result"].take()
    }

    /// The whole reply, with its `result` or `error`.
    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        self.reply_to(id)
    }

    pub(crate) fn send_request(&mut self, method: &str, params: Value) -> i64 {
        self.counter += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.counter, "method": method, "params": params}).to_string());
        self.counter
    }

    pub(crate) fn reply_to(&mut self, id: i64) -> Value {
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The parameters of the server's next notification or request with this method.
    pub(crate) fn received(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// Waits until the diagnostics pushed for `uri` hold `code` or do not.
    pub(crate) fn until_pushed(&mut self, uri: &str, code: &str, is_wanted: bool) -> Value {
        loop {
            let pushed = self.received("textDocument/publishDiagnostics");
            if pushed["uri"] == uri && pushed["diagnostics"].to_string().contains(code) == is_wanted {
                return pushed;
            }
        }
    }

    pub(crate) fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub(crate) fn send(&mut self, body: &str) {
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub(crate) fn send_raw(&mut self, bytes: &str) {
        self.child.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Sends `exit`, keeps stdin open, and returns the exit code.
    pub(crate) fn exit(mut self) -> i32 {
        self.notify("exit", Value::Null);
        let _stdin = self.child.stdin.take();
        self.child.wait().unwrap().code().unwrap()
    }

    /// Waits with stdin open until the server ends by itself, and returns the exit code.
    #[cfg(unix)]
    pub(crate) fn until_it_ends(mut self) -> i32 {
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        assert_eq!(self.messages.try_recv(), Err(std::sync::mpsc::TryRecvError::Disconnected));
        self.child.wait().unwrap().code().unwrap()
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(index).unwrap();
        }
        loop {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
                self.send(&json!({"jsonrpc": "2.0", "id": id, "result": null}).to_string());
            }
            if is_wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

/// The parameters of a request just after the first `before` in `text`, in UTF-16.
pub(crate) fn after(uri: &str, text: &str, before: &str) -> Value {
    let lines: Vec<_> = text[..text.find(before).unwrap() + before.len()].split('\n').collect();
    let position = json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()});
    json!({"textDocument": {"uri": uri}, "position": position, "context": {"includeDeclaration": false, "triggerKind": 1, "isRetrigger": false}, "newName": "New"})
}

pub(super) fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let headers: Vec<_> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![0; headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok())?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

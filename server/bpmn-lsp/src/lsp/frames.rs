//! Reads the client's messages and passes on only those that tower-lsp survives: it ends at the first bad frame, and
//! goes on after `exit`.

use std::io;

use bpmn_syntax::MAX_FILE_SIZE;
use serde::Deserialize;
use serde_json::Value;
use serde_path_to_error::Segment;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp::jsonrpc::{Request, Response};
use tower_lsp::lsp_types::ClientCapabilities;

/// Enough for the largest file with every character escaped.
const LARGEST_FRAME: u64 = 6 * MAX_FILE_SIZE as u64;

const MOST_UNKNOWN_VALUES: usize = 200;

/// Runs until `exit` or the end of the input, and tells whether `shutdown` came first.
pub(super) async fn forward(input: impl AsyncRead + Unpin, mut output: impl AsyncWrite + Unpin) -> bool {
    let mut input = BufReader::with_capacity(1 << 16, input);
    let mut was_shut_down = false;
    while let Ok(Some(body)) = read_frame(&mut input).await {
        let message = match parse(body) {
            Ok(message) => message,
            Err(error) => {
                anstream::eprintln!(
                    "bpmn-lsp: skipped a message that is not JSON-RPC; if it was an edit, reopen the file: {error}"
                );
                continue;
            }
        };
        match message["method"].as_str() {
            Some("exit") => break,
            Some("shutdown") => was_shut_down = true,
            _ => {}
        }
        let body = { message }.to_string();
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        if output.write_all(header.as_bytes()).await.and(output.write_all(body.as_bytes()).await).is_err() {
            break;
        }
    }
    was_shut_down
}

/// The next body. Whatever precedes a `Content-Length` header is passed over, so that one bad frame loses no other.
pub(crate) async fn read_frame(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        if input.take(LARGEST_FRAME).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => {
                length = number.trim().parse().ok().filter(|&number: &u64| number <= LARGEST_FRAME)
            }
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).await?;
    Ok(Some(body))
}

fn parse(body: Vec<u8>) -> serde_json::Result<Value> {
    let mut message: Value =
        serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)))?;
    // A message can hold a whole file, and each copy of that stays in the allocator's keeping.
    drop(body);
    if let Some(object) = message.as_object_mut().filter(|object| object.get("params") == Some(&Value::Null)) {
        object.remove("params");
    }
    if message.get("method").is_some() {
        Request::deserialize(&message)?;
    } else {
        Response::deserialize(&message)?;
    }
    // lsp-types looks for this capability under a wrong name.
    if let Some(Value::Object(workspace)) = message.pointer_mut("/params/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".to_owned(), diagnostics);
    }
    if let Some(capabilities) = message.pointer_mut("/params/capabilities") {
        drop_unknown_values(capabilities);
    }
    Ok(message)
}

/// lsp-types refuses all capabilities for one value that it does not know, such as a newer kind of fold.
fn drop_unknown_values(capabilities: &mut Value) -> Option<()> {
    for _ in 0..MOST_UNKNOWN_VALUES {
        let error = serde_path_to_error::deserialize::<_, ClientCapabilities>(&*capabilities).err()?;
        let steps = error.path().iter().map(|step| match step {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            _ => None,
        });
        let mut steps: Vec<_> = steps.map_while(|step| step).collect();
        let last = steps.pop()?;
        match capabilities.pointer_mut(&steps.iter().flat_map(|step| ["/", step]).collect::<String>())? {
            Value::Array(list) => drop(list.remove(last.parse().ok()?)),
            other => drop(other.as_object_mut()?.remove(&last)?),
        }
    }
    None
}

/// An editor's buffer can hold half a surrogate pair. U+FFFD in its place is as long, so positions stay true.
fn without_lone_surrogates(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), &*text);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (escape.ceil_char_boundary(2), false),
        };
        mended.extend([&rest[..at], if is_lone { "\u{fffd}" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

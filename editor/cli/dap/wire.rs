//! The protocol's framing: a `Content-Length` header, a blank line, and that many bytes of JSON.

use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{BufRead, Read, Write};

const MAX_HEADER_BYTES: u64 = 4096;
const MAX_MESSAGE_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
pub(super) struct Request {
    pub seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

/// The next request, or nothing once the client has gone. An error means that the stream cannot be followed further.
pub(super) fn read_request(input: &mut impl BufRead) -> Result<Option<Request>, String> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MAX_HEADER_BYTES).read_line(&mut line).map_err(|error| error.to_string())? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some((name, _)) if !name.starts_with('{') => {}
            None if line.trim().is_empty() => break,
            _ => return Err("a message lacks its Content-Length header".to_owned()),
        }
    }
    let length = length.filter(|&length| length <= MAX_MESSAGE_BYTES);
    let mut body = vec![0; length.ok_or("a message has no Content-Length, or one of over 16 MB")?];
    input.read_exact(&mut body).map_err(|_| "a message was cut short")?;
    serde_json::from_slice(&body).map(Some).map_err(|error| format!("a message is not a request: {error}"))
}

/// Standard output, which nothing else may write to.
#[derive(Default)]
pub(super) struct Client {
    sent: u64,
}

impl Client {
    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let body = message.to_string();
        let mut output = std::io::stdout().lock();
        // A client that has gone has closed the input too, which ends the adapter.
        _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
    }

    pub fn event(&mut self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    pub fn respond(&mut self, request: &Request, outcome: Result<Value, String>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": outcome.is_ok(),
        });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send(response);
    }
}

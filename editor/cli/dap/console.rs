//! What the game and the log points say. The game plays ahead of the debugger, so each message waits until the
//! debugger has come to it.

use super::wire::Client;
use crate::play::travel::{LogMessage, Session, Spot};
use cuelight_runtime::engine::Output;
use serde_json::json;
use std::collections::VecDeque;

pub(super) fn say(client: &mut Client, category: &str, text: &str) {
    client.event("output", json!({ "category": category, "output": format!("{text}\n") }));
}

struct Held {
    frame: u32,
    /// How many outputs came before it in its frame.
    index: usize,
    category: &'static str,
    text: String,
}

#[derive(Default)]
pub(super) struct Console {
    held: VecDeque<Held>,
    /// The log points have spoken up to here. They speak again when the debugger goes back and passes them once more.
    logged_until: Spot,
}

impl Console {
    pub fn hold(&mut self, frame: u32, output: Output) {
        let (category, text) = match output {
            Output::Print(text, _) => ("stdout", text),
            Output::Problem { problem, .. } => ("stderr", problem.to_string()),
            Output::Repeat { .. } => return,
        };
        let index = self.held.back().filter(|last| last.frame == frame).map_or(0, |last| last.index + 1);
        self.held.push_back(Held { frame, index, category, text });
    }

    /// Says what comes before a spot, which has `outputs` of its frame's own before it.
    pub fn release(&mut self, client: &mut Client, session: &Session, spot: Spot, outputs: usize) {
        let mut messages: Vec<&LogMessage> = Vec::new();
        for (_, all) in session.findings().map_or(&[][..], |findings| &findings.log_points) {
            let ahead = &all[all.partition_point(|message| message.spot <= self.logged_until)..];
            messages.extend(ahead.iter().take_while(|message| message.spot <= spot));
        }
        messages.sort_by_key(|message| message.spot);
        for message in messages {
            self.release_outputs(client, (message.spot.frame, message.outputs));
            say(client, "console", &message.text);
        }
        self.release_outputs(client, (spot.frame, outputs));
        self.logged_until = spot;
    }

    /// Says what is known of the frames that a move forwards has left behind.
    pub fn follow_move(&mut self, client: &mut Client, session: &Session) {
        let Some(reached) = session.reached().filter(|spot| spot.is_end_of_frame()) else { return };
        let has_log_points = session.settings().log_points().next().is_some();
        let is_surveyed = !has_log_points || session.findings().is_some_and(|it| it.frames_done > reached.frame);
        let surveyed = session.findings().and_then(|findings| findings.frames_done.checked_sub(1)).map(Spot::end_of);
        if let Some(spot) = if is_surveyed { Some(reached) } else { surveyed }
            && spot > self.logged_until
        {
            self.release(client, session, spot, usize::MAX);
        }
    }

    fn release_outputs(&mut self, client: &mut Client, bound: (u32, usize)) {
        while let Some(held) = self.held.pop_front_if(|held| (held.frame, held.index) < bound) {
            say(client, held.category, &held.text);
        }
    }
}

//! Scopes, variables and expressions at a stop.

use super::Refusal;
use crate::play::travel::{Query, Root, Session};
use cuelight_runtime::engine::debug::Variable;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Evaluate {
    expression: String,
    frame_id: Option<usize>,
    context: Option<String>,
}

/// Something that the client can unfold.
struct Container {
    query: Query,
    /// Whether only the upvalues among its children are listed, or else only the others.
    are_upvalues: bool,
}

/// The containers of one stop. A reference is one more than an index.
#[derive(Default)]
pub(super) struct Values(Vec<Container>);

/// Waits for the answer, which may take a replica to come to the stop.
fn answer(session: &mut Session, query: &Query) -> Result<Variable, Refusal> {
    if session.stop().is_none() || session.is_moving() {
        return Err("the game is not stopped; pause it first".to_owned());
    }
    session.ask(query.clone());
    loop {
        session.tick();
        match session.answer(query) {
            Some(answer) => return answer.cloned().map_err(ToString::to_string),
            None => super::wait_for_news(),
        }
    }
}

impl Values {
    fn add(&mut self, query: Query, are_upvalues: bool) -> usize {
        self.0.push(Container { query, are_upvalues });
        self.0.len()
    }

    fn reference(&mut self, variable: &Variable, query: Query) -> usize {
        if variable.has_children { self.add(query, false) } else { 0 }
    }

    pub fn scopes(&mut self, session: &Session, frame_id: usize) -> Value {
        let frame = frame_id.wrapping_sub(1);
        if session.stop().and_then(|stop| stop.stack.get(frame)?.site.as_ref()).is_none() {
            return json!({ "scopes": [] });
        }
        let mut scope = |name: &str, are_upvalues| {
            let reference = self.add(Query::new(frame, Root::Variables), are_upvalues);
            json!({ "name": name, "variablesReference": reference, "expensive": false })
        };
        json!({ "scopes": [scope("Locals", false), scope("Upvalues", true)] })
    }

    pub fn variables(&mut self, session: &mut Session, reference: usize) -> Result<Value, Refusal> {
        let container = self.0.get(reference.wrapping_sub(1)).ok_or("this value belongs to an earlier stop")?;
        let query = container.query.clone();
        let mut children = answer(session, &query)?.children;
        children.retain(|child| child.is_upvalue == container.are_upvalues);
        let describe = |child: &Variable| {
            let reference = self.reference(child, query.child(&child.name));
            json!({ "name": child.name, "value": child.text, "variablesReference": reference })
        };
        Ok(json!({ "variables": children.iter().map(describe).collect::<Vec<_>>() }))
    }

    /// Only the console may call what could change the game, and does so in a copy that is then thrown away.
    pub fn evaluate(&mut self, session: &mut Session, request: Evaluate) -> Result<Value, Refusal> {
        let innermost = session.stop().map_or(0, |stop| stop.innermost_function());
        let frame = request.frame_id.and_then(|id| id.checked_sub(1)).unwrap_or(innermost);
        let root = match request.context.as_deref() {
            Some("repl") => Root::Prompt(request.expression),
            _ => Root::Expression(request.expression),
        };
        let query = Query::new(frame, root);
        let value = answer(session, &query)?;
        Ok(json!({ "result": value.text, "variablesReference": self.reference(&value, query) }))
    }
}

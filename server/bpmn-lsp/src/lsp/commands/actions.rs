//! The commands that code actions carry.

use std::sync::Arc;
use std::time::Duration;

use bpmn_ide::preview::Field;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeAction, Url};

use super::{parse, take};
use crate::lsp::code_actions::carry_out;
use crate::lsp::state::State;

/// A client may run an action's command before it reports the action's edit.
const ATTEMPTS: usize = 200;
const PAUSE: Duration = Duration::from_millis(25);

/// `bpmn.runAction`: carries out an action for a client that cannot resolve one, or knows only commands.
pub(super) async fn run(state: Arc<State>, mut argument: Value) -> Result<Value> {
    let by_ticket = CodeAction { data: take(&mut argument, "ticket")?, ..Default::default() };
    carry_out(state, take(&mut argument, "action")?.unwrap_or(by_ticket)).await?;
    Ok(Value::Null)
}

/// `bpmn.selectLabel`: has the client select an element's name or condition, to be typed over.
pub(super) async fn select_label(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    let field: Field = parse(argument)?;
    for _ in 0..ATTEMPTS {
        let field = field.clone();
        if let Some(range) =
            state.read(&uri, move |snapshot| Some(snapshot.range(field.range(snapshot.analysis.model())?))).await?
        {
            state.select(uri, range);
            break;
        }
        tokio::time::sleep(PAUSE).await;
    }
    Ok(Value::Null)
}

//! The debugger: the Debug Adapter Protocol over the runner.

mod answers;
mod breakpoints;
mod client;
mod completion;
mod console;
mod expressions;
mod filter;
mod motion;
mod offers;
mod program;
mod session;
mod stack;
mod stops;
mod targets;
mod threads;
mod timeline;
mod value_path;
mod variables;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use bpmn_lint::Settings;
use dapts::request::{Disconnect, Initialize, Launch};
use dapts::{Capabilities, IRequest};
use serde_json::Value;

use self::client::Client;
use self::filter::Filter;
use self::program::Program;
use self::session::Session;

/// Serves one session on stdin and stdout. Nothing is written to disk, and no code of the project is run.
pub(crate) fn serve(
    settings_for: impl Fn(&Path) -> Result<Arc<Settings>> + Clone + Send + Sync + 'static,
) -> Result<()> {
    let mut client = Client::on_stdio()?;
    while let Some(request) = client.next() {
        let answer = match &*request.command {
            Initialize::COMMAND => client.initialize(&request).and_then(|()| Ok(serde_json::to_value(capabilities())?)),
            Launch::COMMAND => match Program::open(&request.arguments, settings_for.clone()) {
                Ok(program) => match program.start() {
                    Ok(timeline) => {
                        client.respond(&request, Ok(Value::Null));
                        Session::new(client, &program, timeline).serve();
                        break;
                    }
                    Err(error) => Err(error),
                },
                Err(error) => Err(error),
            },
            Disconnect::COMMAND => {
                client.respond(&request, Ok(Value::Null));
                break;
            }
            other => Err(anyhow!("`{other}` cannot come before `launch`")),
        };
        client.respond(&request, answer);
    }
    Ok(())
}

fn capabilities() -> Capabilities {
    Capabilities {
        completion_trigger_characters: Some(vec![".".into(), " ".into()]),
        exception_breakpoint_filters: Some(Filter::ALL.map(Filter::described).into()),
        supports_clipboard_context: Some(true),
        supports_completions_request: Some(true),
        supports_conditional_breakpoints: Some(true),
        supports_configuration_done_request: Some(true),
        supports_data_breakpoints: Some(true),
        supports_evaluate_for_hovers: Some(true),
        supports_exception_info_request: Some(true),
        supports_log_points: Some(true),
        supports_set_expression: Some(true),
        supports_set_variable: Some(true),
        supports_step_back: Some(true),
        ..Capabilities::default()
    }
}

//! `rule`: explains a rule, or lists the rules.

use std::io::{self, Write};

use anyhow::{Result, bail};
use bpmn_lint::Rule;

use super::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp rule c7/implementation  # one rule, with examples
  bpmn-lsp rule lint               # the rules of one family")]
pub(super) struct Arguments {
    /// A code to explain, or a family to list [default: list all rules]
    code: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut out = io::stdout().lock();
    let code = arguments.code.as_deref().unwrap_or_default().trim_end_matches('/');
    if let Some(rule) = Rule::by_code(code) {
        write!(out, "{}", rule.page(1))?;
        return Ok(Outcome::Fine);
    }
    let rules: Vec<_> = Rule::all().filter(|rule| code.is_empty() || rule.family() == code).collect();
    let Some(width) = rules.iter().map(|rule| rule.code.len()).max() else {
        match Rule::similar_to(code) {
            Some(similar) => bail!("there is no rule `{code}`; did you mean `{similar}`?"),
            None => bail!("there is no rule `{code}`; `bpmn-lsp rule` lists them"),
        }
    };
    for rule in rules {
        let level = rule.level.to_string();
        writeln!(out, "{:width$}  {:7}  {}", rule.code, level.split(',').next().unwrap_or_default(), rule.summary())?;
    }
    Ok(Outcome::Fine)
}

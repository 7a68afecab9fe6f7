//! `evaluate`. The module has no clock and no chance of its own, so the script sends both.

use bpmn_ide::evaluation::{Answer, Evaluator};
use serde_json::json;

use crate::Result;
use crate::options::{Options, usage};

pub(crate) fn evaluate(mut options: Options) -> Result {
    let (now, seed): (String, u64) = (options.required("now")?, options.required("seed")?);
    let evaluator = Evaluator::at(&now, seed);
    let mut evaluator = evaluator.ok_or_else(|| usage("`now` takes a time such as 2030-01-31T09:00:00Z".into()))?;
    let result = evaluator.evaluate(&options.rest()?).map_err(|fault| usage(fault.into()))?;
    let exact = result.as_ref().ok().map(|evaluation| evaluation.value.to_json());
    let mut answer = json!(Answer::from(result));
    if let Some(exact) = exact {
        answer["json"] = exact.into();
    }
    Ok(answer.into())
}

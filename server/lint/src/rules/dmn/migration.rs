//! What a migration has left to a person.

use bpmn_edit::FixOp;
use bpmn_migrate::marker;
use bpmn_model::wording::one_line;
use bpmn_syntax::{TextEdit, with_space_before};

use crate::context::Context;

rules! {
    /// Shows a task that a migration from Camunda 7 has left to a person.
    ///
    /// The task is a comment that starts with `migration-task:`, before its decision. Remove it when the task is done.
    MIGRATION_TASK = "dmn/migration-task", Warning,
    wrong: r#"<!-- migration-task:decision Convert the input `due` with `date and time(…)` -->
<decision id="Fee" name="Fee"><literalExpression><text>5</text></literalExpression></decision>"#,
    right: r#"<decision id="Fee" name="Fee"><literalExpression><text>5</text></literalExpression></decision>"#;
}

fn check(cx: &mut Context<'_>) {
    for (range, task) in marker::comments(cx.model.document()) {
        let removal = FixOp::Text(TextEdit::delete(with_space_before(cx.model.text(), range)));
        cx.report_range(&MIGRATION_TASK, range, one_line(&task.message, 600)).fix_by_marking_done(removal);
    }
}

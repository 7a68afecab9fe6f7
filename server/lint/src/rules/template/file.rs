//! The faults of a file of templates.

use std::path::Path;

use bpmn_template::Contents;
use itertools::Itertools;

use crate::context::Context;

rules! {
    /// Finds, in a file of templates, what keeps one from being loaded: a missing or mistyped field, an unknown type of
    /// binding, or bindings that do not go together.
    ///
    /// Elements that name such a template are reported as `template/missing`.
    BROKEN = "template/broken", Error;

    /// Finds, in a file of templates, what loads but cannot be meant: a condition on a property that is not there, a
    /// default that is none of the choices or is broken FEEL, and a template that another file has too.
    ///
    /// It also says which patterns are not checked. Those are the ones that look ahead or behind, or refer back.
    DOUBTFUL = "template/doubtful", Warning;
}

fn check(cx: &mut Context<'_>) {
    // `json/syntax` speaks for a file that is not JSON.
    if cx.model.json().error.is_some() {
        return;
    }
    let contents = Contents::of(cx.model.json(), &Path::new("").into());
    for fault in contents.faults {
        cx.report_range(if fault.is_fatal { &BROKEN } else { &DOUBTFUL }, fault.range, fault.message);
    }
    for template in contents.templates {
        let all = cx.settings.templates.all(Some(template.engine));
        let twins = all.filter(|other| other.id == template.id && other.version == template.version);
        let files = twins.filter_map(|twin| twin.path.file_name()).map(|name| name.display()).collect_vec();
        if files.len() > 1 {
            let message = format!("This id and version are in {}; only the first counts", files.iter().join(" and "));
            cx.report_range(&DOUBTFUL, template.range, message);
        }
    }
}

//! Text with `{{total}}`, `{{#if …}}` and `{{#loop …}}` in it. A tag ends at the first `}}`, even one in a string.

use std::ops::Range;
use std::sync::Arc;

use bpmn_expr::Type;
use bpmn_syntax::json::Text;

use super::Form;

impl Form {
    pub(super) fn add_template(&mut self, string: &Text, items: &Arc<[Type]>) {
        let text = string.as_str();
        // Without a whole tag it is shown as it is.
        if !text.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}")) {
            return;
        }
        let (shared, mut open, mut at) = (Arc::new(string.clone()), Vec::<(&str, Range<usize>)>::new(), 0);
        let (mut fault, mut loops) = (None, 0);
        while let Some(start) = text[at..].find("{{").map(|found| at + found) {
            let Some(end) = text[start..].find("}}").map(|found| start + found) else {
                fault.get_or_insert((start..start + 2, "This `{{` has no `}}`".to_owned()));
                break;
            };
            at = end + 2;
            let (tag, inside) = (start..at, &text[start + 2..end]);
            let opens = |block: &&str| {
                inside.strip_prefix('#').and_then(|it| it.strip_prefix(*block)?.strip_prefix(' ')).is_some()
            };
            if let Some(block) = ["if", "loop"].into_iter().find(opens) {
                self.add_formula(&shared, start + "{{# ".len() + block.len()..end, items, loops);
                loops += usize::from(block == "loop");
                open.push((block, tag));
            } else if let Some(block @ ("if" | "loop")) = inside.strip_prefix('/') {
                let closed = open.pop().map(|(closed, _)| closed);
                loops -= usize::from(closed == Some("loop"));
                let message = match closed {
                    Some(closed) if closed == block => continue,
                    Some(closed) => format!("The open block is closed by `{{{{/{closed}}}}}`"),
                    None => format!("No `{{{{#{block} …}}}}` is open here"),
                };
                fault.get_or_insert((tag, message));
            } else if inside.trim() == "else" || inside.trim_start().starts_with(['#', '/']) {
                let message = "A template has only the blocks `{{#if …}}…{{/if}}` and `{{#loop …}}…{{/loop}}`";
                fault.get_or_insert((tag, message.to_owned()));
            } else {
                self.add_formula(&shared, start + 2 + usize::from(inside.starts_with('='))..end, items, loops);
            }
        }
        let unclosed = open.pop().map(|(block, tag)| (tag, format!("This block has no `{{{{/{block}}}}}`")));
        self.faults.extend(fault.or(unclosed).map(|(bytes, message)| (string.source_range(bytes), message)));
    }
}

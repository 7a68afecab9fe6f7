//! Every feature, at many places of a file that is cut off or has a hole.

use bpmn_model::{TextRange, TextSize};

use crate::hover::{Markup, hover};
use crate::marked::whole;
use crate::workspace::{Index, shared_name, shared_names_of_node};
use crate::{Analysis, completion, formatting, inlay_hints, navigation, semantic_tokens};

const TEXT: &str = "\u{feff}<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:c='http://camunda.org/schema/1.0/bpmn'>\r
<process id='P'><!-- é --><task id='Ä' name='😀' c:expression='${a.b &lt; 1}'><incoming>F</incoming></task>\r
<sequenceFlow id='F' sourceRef='Ä'><conditionExpression><![CDATA[=abs(é)]]></conditionExpression></sequenceFlow></process></definitions>";

#[test]
fn half_typed_text_upsets_no_feature() {
    let index = Index::default();
    for (cut, _) in TEXT.char_indices() {
        for rest in ["", &TEXT[TEXT.ceil_char_boundary((cut + 7).min(TEXT.len()))..]] {
            let analysis = Analysis::new(format!("{}{rest}", &TEXT[..cut]), Default::default());
            let (model, offset) = (analysis.model(), TextSize::of(&TEXT[..cut]));
            for found in completion::complete(&analysis, offset) {
                let is_on_line = |range: TextRange| !analysis.text()[range].contains('\n');
                assert!(found.range.contains_inclusive(offset) && is_on_line(found.range), "{}", analysis.text());
            }
            let edits = navigation::rename(model, offset, "New").into_iter().chain(formatting::format(model, " "));
            edits.for_each(|edits| drop(bpmn_syntax::apply_edits(analysis.text(), &edits)));
            hover(&analysis, index.seen_from("a".as_ref()), offset, Markup::Markdown);
            navigation::definition(model, offset);
            navigation::outline(model);
            navigation::selection_ranges(model, &[offset]);
            shared_name(model, offset);
            shared_names_of_node(model, offset);
            inlay_hints::inlay_hints(&analysis, whole(&analysis));
            semantic_tokens::semantic_tokens(&analysis, whole(&analysis));
            analysis.summary();
        }
    }
}

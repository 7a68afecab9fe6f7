//! An element's text, taken so that it can be written at another depth or into another file.

use bpmn_model::{Element, Namespace, TextRange, TextSize};
use bpmn_syntax::{LeafKind, indentation};

/// Text from a file, kept as it was written.
#[derive(Debug, Clone)]
pub(super) struct Copied {
    /// The text without the element's own indentation. A line break inside character data does not end a line.
    pub(super) lines: Vec<String>,
    /// The element's name as written.
    pub(super) name: String,
    /// The index of the line that begins with the element's tag.
    pub(super) tag_line: usize,
    /// The prefixes that it uses but does not declare, with their URIs.
    pub(super) prefixes: Vec<(String, String)>,
}

impl Copied {
    /// `range` is `element` and the comments around it.
    pub(super) fn of(element: Element<'_>, range: TextRange) -> Self {
        let up_to_tag = TextRange::new(range.start(), element.tag_range().start());
        Self {
            lines: split_into_lines(element, range),
            name: element.xml().name().to_owned(),
            tag_line: split_into_lines(element, up_to_tag).len() - 1,
            prefixes: borrowed_prefixes(element),
        }
    }
}

/// Splits only before the tags and comments of elements that hold no text, where white space has no meaning.
fn split_into_lines(element: Element<'_>, range: TextRange) -> Vec<String> {
    let (model, text) = (element.model(), element.model().text());
    let holds_no_text = |parent: Element<'_>| parent.text().trimmed().is_empty() && parent.children().next().is_some();
    let starts = element.descendants().filter(|inner| inner.parent().is_some_and(holds_no_text)).map(Element::range);
    let ends = element
        .descendants()
        .chain([element])
        .filter(|&inner| holds_no_text(inner))
        .filter_map(|inner| inner.xml().end_tag_range());
    let comments =
        model.document().leaves_in(range).iter().filter(|leaf| leaf.kind == LeafKind::Comment).map(|leaf| leaf.range);
    let comments = comments.filter(|comment| model.element_at(comment.start()).is_some_and(holds_no_text));
    let mut breaks: Vec<_> =
        starts.chain(ends).chain(comments).chain([element.range()]).map(TextRange::start).collect();
    breaks.retain(|&at| range.start() < at && at < range.end());
    breaks.sort();

    let own_indent = indentation(text, range.start()).unwrap_or_default();
    let (mut lines, mut from) = (Vec::new(), range.start());
    for at in breaks {
        let Some(indent) = indentation(text, at) else { continue };
        let line = text[TextRange::new(from, at)].trim_end_matches([' ', '\t']);
        lines.push(line.strip_suffix("\r\n").unwrap_or(&line[..line.len() - 1]).to_owned());
        from = at - TextSize::of(indent.strip_prefix(own_indent).unwrap_or_default());
    }
    lines.push(text[TextRange::new(from, range.end())].to_owned());
    lines
}

fn borrowed_prefixes(element: Element<'_>) -> Vec<(String, String)> {
    let mut used = Vec::new();
    for inner in element.descendants().chain([element]) {
        used.push(inner.xml().prefix().unwrap_or_default());
        for attribute in inner.attributes() {
            let type_name = (attribute.namespace() == Namespace::Xsi).then(|| attribute.as_str());
            used.extend(
                [Some(attribute.name()), type_name]
                    .into_iter()
                    .flatten()
                    .filter_map(|name| Some(name.split_once(':')?.0)),
            );
        }
    }
    used.sort_unstable();
    used.dedup();
    let is_own = |prefix: &str| {
        element
            .xml()
            .attributes()
            .any(|found| found.name().strip_prefix("xmlns").is_some_and(|rest| rest.trim_start_matches(':') == prefix))
    };
    let uri_of = |prefix: &str| element.xml().uri_of_prefix(prefix).or(prefix.is_empty().then_some(""));
    used.into_iter()
        .filter(|prefix| !is_own(prefix))
        .filter_map(|prefix| Some((prefix.to_owned(), uri_of(prefix)?.to_owned())))
        .collect()
}

//! What may be typed in a DMN file: the inside of a cell, elements, attributes and their values.

use bpmn_decision::schema::{Shape, choices};
use bpmn_decision::{CAMUNDA_7_TYPES, Decisions, Dialect, HitPolicy, Role};
use bpmn_expr::Type;
use bpmn_model::{Element, TextRange, TextSize};
use bpmn_syntax::{Charset, LeafKind, escape_attribute, is_space};
use itertools::Itertools;

use super::cells::CellAt;
use crate::Analysis;
use crate::completion::expression::{complete_at, known, named};
use crate::completion::{Completion, CompletionKind, end_tag};
use crate::cursor::{Cursor, Part, is_name_character, leaf_around, word_around};
use crate::wording::one_line;

pub(super) fn complete(analysis: &Analysis, offset: TextSize) -> Vec<Completion> {
    let (model, file) = (analysis.model(), analysis.semantics().decisions());
    let word = word_around(model.text(), offset, is_name_character);
    let before = &model.text()[TextRange::up_to(word.start())];
    if let Some(cell) = CellAt::of(analysis, offset).filter(|_| !before.ends_with("</")) {
        return in_cell(analysis, &cell);
    }
    let cursor = Cursor::at(model, offset).filter(|_| leaf_around(model, offset) != Some(LeafKind::CData));
    match cursor.map(|cursor| (cursor.element, cursor.part)) {
        Some((element, Part::AttributeValue(attribute))) => {
            let (range, quote) = (attribute.value().range(), attribute.quote());
            let charset = Charset::declared_in(model.text().as_bytes());
            let escaped = |it: Completion| Completion { text: escape_attribute(&it.text, quote, charset), ..it };
            values(file, element, attribute.name(), range).into_iter().map(escaped).collect()
        }
        _ if before.ends_with("</") => end_tag(model, word).into_iter().collect(),
        Some((element, part)) if before.ends_with('<') => {
            let parent = if matches!(part, Part::Content) { Some(element) } else { element.parent() };
            let is_whole = matches!(part, Part::TagName(_)) && !element.xml().is_broken();
            parent.filter(|_| !is_whole).map(|parent| elements(file, parent, word, "")).unwrap_or_default()
        }
        Some((element, Part::Content)) => elements(file, element, word, "<"),
        Some((element, Part::AttributeName(_) | Part::Markup)) if before.ends_with(is_space) => {
            attributes(element, word)
        }
        _ => Vec::new(),
    }
}

fn in_cell(analysis: &Analysis, at: &CellAt<'_>) -> Vec<Completion> {
    let tree = at.expression.tree();
    let Some(mut found) = at.at_cursor(&tree) else { return Vec::new() };
    // The text that is being typed is in the column too.
    let typed =
        at.cell.tree().and_then(|tree| at.cell.terms().into_iter().filter_map(|term| tree.string(term)).next_back());
    let texts = at.decision.table().into_iter().flat_map(|table| table.texts_in(at.cell.role));
    let texts = texts.filter(|text| !found.is_in_text || Some(&**text) != typed.as_deref()).collect_vec();
    if !texts.is_empty() && found.call.is_none() && !matches!(found.compared_with, Some(Type::String(Some(_)))) {
        found.compared_with = Some(Type::one_of(texts));
    }
    complete_at(at.cursor, at.expression, &analysis.semantics(), &found, |word| variables(at, word))
}

/// The results of required decisions, then what the processes set, then what other cells read.
fn variables(at: &CellAt<'_>, word: TextRange) -> Vec<Completion> {
    let (file, typing) = (at.file, at.file.typing());
    let detail = |of: &Type, origin: String| known(of).into_iter().chain([origin]).join(", ");
    let provided = file.provided_to(at.decision).into_iter().rev();
    let provided = provided
        .map(|it| (it.name, detail(&typing.provided(it), format!("result of {}", one_line(it.by.title(), 60)))));
    let offered = at.offered.iter().map(|(&name, offer)| {
        (name, detail(&offer.r#type, format!("set in {}", offer.setters[0].file_name().unwrap_or_default().display())))
    });
    let reads = file.decisions.iter().flat_map(|decision| file.reads(decision));
    let reads = reads.filter(|read| read.source.is_none() && read.is_sure && read.cell.element != at.cell.element);
    let all = provided.chain(offered).chain(reads.map(|read| (read.name, "read elsewhere".to_owned())));
    let wanted = all.unique_by(|&(name, _)| name).filter(|_| at.cell.role != Role::Values);
    wanted.filter_map(|(name, detail)| named(name, Some(detail), at.expression.language, word)).collect()
}

fn values(file: &Decisions, element: Element<'_>, attribute: &str, range: TextRange) -> Vec<Completion> {
    let types: &[&str] = match file.dialect {
        Some(Dialect::Camunda7) => &CAMUNDA_7_TYPES,
        _ => {
            &["string", "boolean", "number", "date", "time", "dateTime", "dayTimeDuration", "yearMonthDuration", "Any"]
        }
    };
    let fixed = |value: &str| Completion::new(value, CompletionKind::Value, range);
    let target = match element.xml().local_name() {
        "requiredDecision" => "decision",
        "requiredInput" => "inputData",
        "requiredKnowledge" => "businessKnowledgeModel",
        _ => "knowledgeSource",
    };
    match attribute {
        "hitPolicy" => (HitPolicy::ALL.into_iter())
            .filter(|policy| !policy.is_ranked() || file.dialect != Some(Dialect::Camunda7))
            .map(|policy| Completion { documentation: policy.meaning(), ..fixed(policy.name()) })
            .collect(),
        "typeRef" => types.iter().map(|name| fixed(name)).collect(),
        "href" => (element.model().root().into_iter().flat_map(Element::children))
            .filter(|other| other.xml().local_name() == target && !other.contains(element))
            .filter_map(|other| {
                let reference = Completion::new(format!("#{}", other.id()?), CompletionKind::Reference, range);
                Some(Completion { detail: other.name().map(|name| one_line(name, 60)), ..reference })
            })
            .collect(),
        other => choices(other).into_iter().flatten().map(fixed).collect(),
    }
}

fn attributes(element: Element<'_>, word: TextRange) -> Vec<Completion> {
    let all = Shape::of(element.xml().local_name()).into_iter().flat_map(Shape::attributes);
    let has_value = element.model().text()[word.end().into()..].starts_with('=');
    let complete = |(name, _)| {
        let found = Completion::new(name, CompletionKind::Attribute, word);
        if has_value { found } else { found.snippet(format!("{name}=\"$1\"")) }
    };
    all.filter(|(name, _)| element.attribute(name).is_none())
        .sorted_by_key(|(_, is_required)| !is_required)
        .map(complete)
        .collect()
}

/// `opener` is the `<`, unless it is typed.
fn elements(file: &Decisions, parent: Element<'_>, word: TextRange, opener: &str) -> Vec<Completion> {
    let prefix = parent.xml().prefix().map(|prefix| format!("{prefix}:")).unwrap_or_default();
    let slots = Shape::of(parent.xml().local_name()).into_iter().flat_map(Shape::slots);
    let is_there =
        |tag| parent.children().any(|child| child.xml().local_name() == tag && !child.range().contains_range(word));
    let tags = slots.filter(|slot| slot.repeats || !slot.tags().any(is_there)).flat_map(|slot| slot.tags());
    let complete = |tag: &str| {
        let text = skeleton(file, parent, tag)
            .replace("<", &format!("<{prefix}"))
            .replace(&format!("<{prefix}/"), &format!("</{prefix}"));
        Completion::new(format!("{prefix}{tag}"), CompletionKind::Element, word)
            .snippet(format!("{opener}{}", &text[1..]))
    };
    tags.filter(|&tag| tag != "DMNDI").unique().map(complete).collect()
}

/// An element with all that the engines require of it. A rule has a cell for each column.
fn skeleton(file: &Decisions, parent: Element<'_>, tag: &str) -> String {
    let id = |base: &str| parent.model().free_ids(base).next().unwrap_or_default();
    let table = file.decisions.iter().filter_map(|it| it.table()).find(|table| table.element == parent.key());
    match (tag, table) {
        ("rule", Some(table)) => {
            let tests = table.inputs.iter().map(|_| ("inputEntry", "-"));
            let cells = tests.chain(table.outputs.iter().map(|_| ("outputEntry", "null"))).zip(1..);
            let cells = cells.map(|((tag, text), stop)| format!("\t<{tag}><text>${{{stop}:{text}}}</text></{tag}>\n"));
            format!("<rule id=\"{}\">\n{}</rule>", id(&format!("Rule_{}", table.rules.len() + 1)), cells.format(""))
        }
        ("input", _) => format!(
            "<input id=\"{}\" label=\"$1\">\n\t<inputExpression><text>$2</text></inputExpression>\n</input>",
            id("Input")
        ),
        ("output", _) => format!("<output id=\"{}\" name=\"$1\" />", id("Output")),
        ("decision", _) => format!("<decision id=\"${{1:{}}}\" name=\"$2\">\n\t$0\n</decision>", id("Decision")),
        ("decisionTable", _) => "<decisionTable hitPolicy=\"${1:UNIQUE}\">\n\t$0\n</decisionTable>".to_owned(),
        ("informationRequirement", _) => format!("<{tag}>\n\t<requiredDecision href=\"$1\" />\n</{tag}>"),
        _ => match Shape::of(tag) {
            Some(shape) if shape.slots().any(|slot| slot.tags().contains("text")) => {
                format!("<{tag}><text>$1</text></{tag}>")
            }
            Some(shape) if let Some((name, _)) = shape.attributes().find(|&(_, is_required)| is_required) => {
                format!("<{tag} {name}=\"$1\" />")
            }
            _ => format!("<{tag}>$1</{tag}>"),
        },
    }
}

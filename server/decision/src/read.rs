//! From XML to [`Decisions`]. DMN has had many namespaces, so an element counts if it shares the root's.

use bpmn_expr::{Language, Tree, juel};
use bpmn_syntax::{ColumnUnit, Document, LineIndex, XmlElement};
use rustc_hash::FxHashMap;

use crate::{
    Aggregator, Cell, Content, Decision, Decisions, Dialect, HitPolicy, Input, Logic, Output, Requirement, Role, Rule,
    Table, Variable, is_dmn, is_feel,
};

#[rustfmt::skip]
const LOGIC: &[&str] = &[
    "decisionTable", "literalExpression", "context", "invocation", "list", "relation", "functionDefinition",
    "encapsulatedLogic", "conditional", "filter", "for", "every", "some",
];

impl Decisions {
    /// Reads a text as the engine that it was written for would.
    pub fn parse(text: &str) -> Self {
        Self::parse_for(text, None)
    }

    /// Reads a text as `dialect` would. Without one, the text tells.
    pub fn parse_for(text: &str, dialect: Option<Dialect>) -> Self {
        let document = Document::parse(text);
        Self::read(&document, dialect.or_else(|| Dialect::of(&document)))
    }

    /// Reads a document for exactly this dialect, or for none.
    pub fn read(document: &Document, dialect: Option<Dialect>) -> Self {
        let mut file = Self { dialect, fault: fault_of(document), ..Self::default() };
        let Some(root) = document.root().filter(|_| is_dmn(document)) else { return file };
        let mut reader = Reader::new(root, dialect);
        file.decisions = children(root, "decision").map(|it| reader.decision(it)).collect();
        file.knowledge = children(root, "businessKnowledgeModel").map(|it| reader.decision(it)).collect();
        for (index, decision) in file.decisions.iter().enumerate().filter(|(_, decision)| !decision.id.is_empty()) {
            file.by_id.entry(decision.id.clone()).or_insert(index);
        }
        file
    }
}

fn fault_of(document: &Document) -> Option<String> {
    let Some(error) = document.errors().first() else {
        return (!is_dmn(document)).then(|| "This is not a DMN file".to_owned());
    };
    let line = LineIndex::new(document.text()).position(error.range.start(), ColumnUnit::Utf8).line + 1;
    Some(format!("The DMN file is not well-formed at line {line}: {}", error.fault))
}

struct Reader<'d> {
    /// The language of the cells that name none, if that is not FEEL.
    default_language: Option<&'d str>,
    has_juel: bool,
    /// Until 7.12, Camunda 7 read only DMN 1.1, and took JUEL for all cells but tests. A setting still brings that back.
    may_be_old_juel: bool,
    /// A large table repeats a few texts.
    trees: FxHashMap<(&'d str, Language), Tree>,
}

impl<'d> Reader<'d> {
    fn new(root: XmlElement<'d>, dialect: Option<Dialect>) -> Self {
        // Flowable has a language of its own, such as `== 5`, and does not name it.
        let is_flowable =
            attribute(root, "namespace").is_some_and(|it| it.contains("flowable") || it.contains("activiti"));
        let default_language = match dialect {
            Some(Dialect::Camunda8) => None,
            None if is_flowable => Some("Flowable's language"),
            _ => attribute(root, "expressionLanguage").filter(|language| !language.contains("/FEEL/")),
        };
        let has_juel = dialect != Some(Dialect::Camunda8);
        let may_be_old_juel = has_juel && root.namespace_uri().contains("20151101");
        Self { default_language, has_juel, may_be_old_juel, trees: FxHashMap::default() }
    }

    fn decision(&mut self, element: XmlElement<'d>) -> Decision {
        let required = |outer, inner| {
            let links = children(element, outer).flat_map(move |requirement| children(requirement, inner));
            links.map(requirement).collect()
        };
        let logic =
            element.children().find(|it| it.namespace() == element.namespace() && LOGIC.contains(&it.local_name()));
        Decision {
            element: element.id(),
            id: id(element),
            name: words(element, "name"),
            variable: child(element, "variable").map(|variable| Variable {
                element: variable.id(),
                name: attribute(variable, "name").unwrap_or_default().to_owned(),
                type_ref: words(variable, "typeRef"),
            }),
            required_decisions: required("informationRequirement", "requiredDecision"),
            required_knowledge: required("knowledgeRequirement", "requiredKnowledge"),
            logic: logic.map_or(Logic::Missing, |logic| self.logic(logic)),
        }
    }

    fn logic(&mut self, element: XmlElement<'d>) -> Logic {
        match element.local_name() {
            "decisionTable" => Logic::Table(self.table(element)),
            "literalExpression" => Logic::Literal(self.cell(element, Role::Literal)),
            tag => {
                // An invocation's first expression is the name of what it calls, and is never parsed.
                let is_name =
                    |it: XmlElement<'_>| it.parent().is_some_and(|parent| parent.local_name() == "invocation");
                let own = element.descendants().filter(|&it| it.namespace() == element.namespace() && !is_name(it));
                let cells = own.filter_map(|it| match it.local_name() {
                    "literalExpression" | "inputExpression" | "inputEntry" | "outputEntry" | "defaultOutputEntry" => {
                        Some(self.cell(it, Role::Boxed))
                    }
                    _ => None,
                });
                Logic::Boxed { element: element.id(), tag: tag.to_owned(), cells: cells.collect() }
            }
        }
    }

    fn table(&mut self, element: XmlElement<'d>) -> Table {
        let (policy, aggregator) = (attribute(element, "hitPolicy"), attribute(element, "aggregation"));
        Table {
            element: element.id(),
            policy: HitPolicy::ALL.into_iter().find(|it| it.name() == policy.unwrap_or("UNIQUE")),
            aggregator: Aggregator::ALL.into_iter().find(|it| Some(it.name()) == aggregator),
            inputs: children(element, "input").enumerate().map(|(column, it)| self.input(it, column)).collect(),
            outputs: children(element, "output").enumerate().map(|(column, it)| self.output(it, column)).collect(),
            rules: children(element, "rule").map(|it| self.rule(it)).collect(),
        }
    }

    fn input(&mut self, element: XmlElement<'d>, column: usize) -> Input {
        let expression = child(element, "inputExpression");
        let variable = Dialect::camunda_attribute(element, "inputVariable").map(|name| name.value().trimmed());
        Input {
            element: element.id(),
            id: id(element),
            label: words(element, "label"),
            expression: expression.map(|it| self.cell(it, Role::Input(column))),
            type_ref: expression.and_then(|it| words(it, "typeRef")),
            values: child(element, "inputValues").map(|it| self.cell(it, Role::Values)),
            variable: variable.filter(|name| !name.is_empty()).unwrap_or("cellInput").to_owned(),
        }
    }

    fn output(&mut self, element: XmlElement<'d>, column: usize) -> Output {
        Output {
            element: element.id(),
            id: id(element),
            label: words(element, "label"),
            name: attribute(element, "name").map(str::to_owned),
            type_ref: words(element, "typeRef"),
            values: child(element, "outputValues").map(|it| self.cell(it, Role::Values)),
            default: child(element, "defaultOutputEntry").map(|it| self.cell(it, Role::Default(column))),
        }
    }

    fn rule(&mut self, element: XmlElement<'d>) -> Rule {
        let mut cells = |tag, role: fn(usize) -> Role| {
            children(element, tag).enumerate().map(|(column, it)| self.cell(it, role(column))).collect()
        };
        let description = child(element, "description").map(|it| it.text().trimmed());
        Rule {
            element: element.id(),
            id: id(element),
            description: description.filter(|text| !text.is_empty()).map(str::to_owned),
            tests: cells("inputEntry", Role::Test),
            results: cells("outputEntry", Role::Result),
        }
    }

    fn cell(&mut self, element: XmlElement<'d>, role: Role) -> Cell {
        let holder = child(element, "text");
        let text = holder.map_or("", |holder| holder.text().trimmed());
        let is_test = role == Role::Values || element.local_name() == "inputEntry";
        let stated =
            attribute(element, "expressionLanguage").or(self.default_language.filter(|_| role != Role::Values));
        let content = match stated.filter(|language| !is_feel(language)) {
            _ if text.is_empty() => Content::Empty,
            Some(language) if self.has_juel && language.eq_ignore_ascii_case("juel") => {
                Content::Parsed(self.tree(text, Language::Juel))
            }
            Some(language) => Content::Script { language: language.to_owned(), text: text.to_owned() },
            None if is_test => Content::Parsed(self.tree(text, Language::UnaryTests)),
            None => {
                let feel = self.tree(text, Language::Feel);
                let may_be_juel = self.may_be_old_juel && stated.is_none() && feel.error().is_some();
                let juel = may_be_juel.then(|| self.tree(text, Language::Juel)).filter(|it| it.error().is_none());
                Content::Parsed(juel.unwrap_or(feel))
            }
        };
        let is_wrapped = matches!(&content, Content::Parsed(tree) if tree.text().len() > text.len());
        Cell { element: element.id(), holder: holder.map(XmlElement::id), role, content, is_wrapped }
    }

    fn tree(&mut self, text: &'d str, language: Language) -> Tree {
        let parse = || match language == Language::Juel && juel::is_literal(text) {
            true => Tree::parse(&format!("${{{text}}}"), language),
            false => Tree::parse(text, language),
        };
        self.trees.entry((text, language)).or_insert_with(parse).clone()
    }
}

fn requirement(element: XmlElement<'_>) -> Requirement {
    let href = attribute(element, "href").unwrap_or_default().trim();
    let (namespace, id) = href.split_once('#').unwrap_or(("", href));
    Requirement { element: element.id(), id: id.to_owned(), is_imported: !namespace.is_empty() }
}

fn children<'d>(parent: XmlElement<'d>, tag: &'static str) -> impl Iterator<Item = XmlElement<'d>> {
    parent.children().filter(move |child| child.local_name() == tag && child.namespace() == parent.namespace())
}

fn child<'d>(parent: XmlElement<'d>, tag: &'static str) -> Option<XmlElement<'d>> {
    children(parent, tag).next()
}

/// To the engines, an empty attribute is an absent one.
fn attribute<'d>(element: XmlElement<'d>, name: &str) -> Option<&'d str> {
    element.attribute(name).map(|attribute| attribute.value().as_str()).filter(|value| !value.is_empty())
}

/// An attribute, unless it is blank.
fn words(element: XmlElement<'_>, name: &str) -> Option<String> {
    attribute(element, name).map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn id(element: XmlElement<'_>) -> String {
    words(element, "id").unwrap_or_default()
}

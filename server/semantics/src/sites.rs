//! Sites: the attributes and texts that an engine may read as an expression.
//!
//! Each engine has one table that gives the [`Usage`] of a value. Rules, completion, hover, colours and rename all go
//! by it.

use std::ops::Range;

use bpmn_expr::{Language, Tree};
use bpmn_model::{Attribute, Element, TextRange, Value, marks};

use crate::camunda7::list_items;
use crate::{Engine, Profile};

/// A value that may be an expression.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Site<'m> {
    pub holder: Element<'m>,
    /// None if it is the holder's text.
    pub attribute: Option<Attribute<'m>>,
    pub language: Language,
    pub marking: Marking,
    pub parsed: Parsed,
    pub phase: Phase,
    pub expects: Expects,
    has_lambdas: bool,
}

/// How a value shows whether it is an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Marking {
    /// It is one if it has its language's mark, and plain text otherwise.
    Optional,
    /// The engine refuses it without the mark.
    Required,
    /// It is items with commas between, and each is [`Self::Optional`].
    List,
    /// It is a script in FEEL, which needs no mark.
    Script,
}

/// When the engine parses an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parsed {
    AtDeployment,
    WhenRun,
    /// Not here: another setting overrules it, or its process is not executable.
    Never,
}

/// When, in the life of its node, an expression is evaluated or a variable is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Before the instances of a multi-instance activity exist.
    Repeating,
    /// With the input mappings.
    Entering,
    Working,
    /// With the output mappings.
    Leaving,
    /// Not by the engine, and not on the process's variables: a connector evaluates it on its response.
    Elsewhere,
}

/// What an expression must give.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expects {
    Anything,
    Boolean,
    List,
    Number,
    Text,
}

/// A site's expression, or one item of its list, with its syntax tree.
#[non_exhaustive]
pub struct Expression<'m> {
    pub site: Site<'m>,
    /// The slice of the site's value that the tree was parsed from.
    pub text: &'m str,
    pub tree: Tree,
}

impl<'m> Expression<'m> {
    pub fn all_of(site: Site<'m>) -> impl Iterator<Item = Self> {
        site.parts().map(move |text| Self { site, text, tree: site.parse(text) })
    }

    /// Where these bytes of the tree's text are written.
    pub fn range_of(&self, bytes: Range<usize>) -> TextRange {
        self.site.range_of(self.text.get(bytes).unwrap_or(self.text))
    }
}

/// A row of an engine's table.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) language: Language,
    pub(crate) marking: Marking,
    pub(crate) parsed: Parsed,
    pub(crate) phase: Phase,
    pub(crate) expects: Expects,
}

impl Usage {
    pub(crate) const fn of(language: Language) -> Self {
        Self {
            language,
            marking: Marking::Optional,
            parsed: Parsed::AtDeployment,
            phase: Phase::Working,
            expects: Expects::Anything,
        }
    }

    pub(crate) const fn during(self, phase: Phase) -> Self {
        Self { phase, ..self }
    }

    pub(crate) const fn giving(self, expects: Expects) -> Self {
        Self { expects, ..self }
    }

    pub(crate) const fn marked(self, marking: Marking) -> Self {
        Self { marking, ..self }
    }

    pub(crate) const fn when_run(self) -> Self {
        Self { parsed: Parsed::WhenRun, ..self }
    }

    pub(crate) const fn parsed_if(self, is_parsed: bool) -> Self {
        if is_parsed { self } else { Self { parsed: Parsed::Never, ..self } }
    }
}

impl<'m> Site<'m> {
    /// The sites among the attributes and the text of `holder`.
    pub fn all_of(holder: Element<'m>, profile: Profile) -> impl Iterator<Item = Self> {
        holder.attributes().map(Some).chain([None]).filter_map(move |attribute| Self::at(holder, attribute, profile))
    }

    /// The site that an attribute is, or else the holder's text. Without an engine, the value's mark decides.
    pub fn at(holder: Element<'m>, attribute: Option<Attribute<'m>>, profile: Profile) -> Option<Self> {
        let by = |engine: &Engine| {
            let usage = match attribute {
                Some(attribute) => (engine.attribute_usage)(holder, attribute),
                None => (engine.text_usage)(holder),
            }?;
            let Usage { language, marking, parsed, phase, expects } = usage.parsed_if(engine.deploys(holder));
            Some(Self { holder, attribute, language, marking, parsed, phase, expects, has_lambdas: engine.has_lambdas })
        };
        match profile.engine {
            Some(engine) => by(engine),
            None => Engine::ALL.iter().filter_map(|engine| by(engine)).find(|site| site.expression().is_some()),
        }
    }

    pub fn value(self) -> Value<'m> {
        self.attribute.map_or_else(|| self.holder.text(), |attribute| attribute.value())
    }

    /// The value as the engine sees it, which trims an element's text but no attribute.
    pub fn text(self) -> &'m str {
        if self.attribute.is_some() { self.value().as_str() } else { self.value().trimmed() }
    }

    /// The part of the value that is an expression, if it is one.
    pub fn expression(self) -> Option<&'m str> {
        let text = self.text();
        let marked =
            if self.language == Language::Juel { marks::is_juel(text).then_some(text) } else { marks::feel_in(text) };
        if self.marking == Marking::Script { marked.or(Some(text)) } else { marked }
    }

    /// The parts that the engine parses one by one: the items of a list, or else the one expression.
    pub fn parts(self) -> impl Iterator<Item = &'m str> {
        let is_list = self.marking == Marking::List;
        let items = self.expression().filter(|_| is_list).into_iter().flat_map(list_items);
        items.chain(self.expression().filter(|_| !is_list))
    }

    /// Parses `text` as the engine would parse this value.
    pub fn parse(self, text: &str) -> Tree {
        if self.has_lambdas { Tree::parse_juel_with_lambdas(text) } else { Tree::parse(text, self.language) }
    }

    /// Where `part`, a slice of the value, is written.
    pub fn range_of(self, part: &str) -> TextRange {
        self.value().range_of(part)
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};
    use expect_test::expect;

    use crate::{Choice, Profile, Semantics};

    fn expressions(profile: &str, content: &str) -> String {
        let model = Model::parse(sample(content));
        let semantics = Semantics::new(&model, Profile::of(&model, profile.parse::<Choice>().unwrap(), None));
        let parts = semantics.sites().iter().flat_map(|site| site.parts().map(move |part| (site, part)));
        parts.map(|(site, part)| format!("{:?} {:?} {part}\n", site.language, site.parsed)).collect()
    }

    #[test]
    fn camunda_8_trims_a_text_but_no_attribute() {
        let content = r#"<task id="A"><extensionElements><zeebe:ioMapping>
              <zeebe:input source="=a" target="x"/><zeebe:input source=" =b" target="y"/>
            </zeebe:ioMapping><zeebe:properties><zeebe:property value="=c"/></zeebe:properties></extensionElements></task>
            <sequenceFlow><conditionExpression> =d </conditionExpression></sequenceFlow>"#;
        expect![[r#"
            Feel AtDeployment a
            Feel AtDeployment d
        "#]]
        .assert_eq(&expressions("c8", content));
    }

    #[test]
    fn camunda_7_parses_only_what_is_in_effect() {
        let content = r#"<serviceTask camunda:class="${a}" camunda:expression="${b}"/>
            <userTask camunda:candidateGroups="${f(c, d)},staff"/>
            <scriptTask scriptFormat="feel"><script>e + 1</script></scriptTask>
            <scriptTask scriptFormat="groovy"><script>println "${g}"</script></scriptTask>"#;
        expect![[r#"
            Juel Never ${b}
            Juel AtDeployment ${f(c, d)}
            Juel AtDeployment staff
            Feel WhenRun e + 1
        "#]]
        .assert_eq(&expressions("c7", content));
    }

    #[test]
    fn flowable_parses_most_values_only_when_it_runs() {
        let content = r#"<serviceTask flowable:class="A" flowable:expression="${a}" flowable:skipExpression="${b}"/>
            <userTask activiti:assignee="${c}"><extensionElements><flowable:taskListener expression="${d}"/></extensionElements></userTask>
            <startEvent><timerEventDefinition><timeDate>${e}</timeDate></timerEventDefinition></startEvent>"#;
        expect![[r#"
            Juel Never ${a}
            Juel AtDeployment ${b}
            Juel WhenRun ${c}
            Juel WhenRun ${d}
            Juel AtDeployment ${e}
        "#]]
        .assert_eq(&expressions("flowable", content));
    }

    #[test]
    fn without_an_engine_the_mark_tells_the_language() {
        let flow = |text| format!("<sequenceFlow><conditionExpression>{text}</conditionExpression></sequenceFlow>");
        expect![[r#"
            Feel AtDeployment a
            Juel AtDeployment ${b}
        "#]]
        .assert_eq(&expressions("none", &["=a", "${b}", "c"].map(flow).concat()));
    }
}

//! What a rule is given, and how it reports.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use bpmn_edit::{FixOp, Op};
use bpmn_flow::data::Order;
use bpmn_migrate::Migrator;
use bpmn_model::{Element, Model, TextRange};
use bpmn_semantics::{Engine, Profile, Semantics};

use crate::{Fix, Level, Related, Rule, Run, Settings, Source};

pub(crate) struct Context<'m> {
    pub(crate) source: Source<'m>,
    pub(crate) model: &'m Model,
    pub(crate) semantics: &'m Semantics<'m>,
    pub(crate) order: &'m OnceCell<Order<'m>>,
    pub(crate) migrator: OnceCell<Migrator<'m>>,
    pub(crate) settings: &'m Settings,
    pub(crate) profile: Profile,
    pub(crate) reports: Vec<Report<'m>>,
}

/// A finding before settings have had their say.
pub(crate) struct Report<'m> {
    pub(crate) rule: &'static Rule,
    pub(crate) level: Level,
    pub(crate) message: String,
    pub(crate) range: TextRange,
    pub(crate) subject: Option<Element<'m>>,
    pub(crate) related: Vec<Related>,
    pub(crate) fixes: Vec<Fix>,
    pub(crate) run: Option<Box<Run>>,
    pub(crate) is_once_per_subject: bool,
}

impl<'m> Context<'m> {
    /// Reports on the element's tag name.
    pub(crate) fn report(
        &mut self,
        rule: &'static Rule,
        element: impl Into<Element<'m>>,
        message: impl Into<String>,
    ) -> &mut Report<'m> {
        let element = element.into();
        let report = self.report_range(rule, element.tag_range(), message);
        report.subject = Some(element);
        report
    }

    /// Reports on text that is no element's.
    pub(crate) fn report_range(
        &mut self,
        rule: &'static Rule,
        range: TextRange,
        message: impl Into<String>,
    ) -> &mut Report<'m> {
        let (related, fixes) = Default::default();
        self.reports.push_mut(Report {
            rule,
            level: rule.level,
            message: message.into(),
            range,
            subject: None,
            related,
            fixes,
            run: None,
            is_once_per_subject: false,
        })
    }

    /// The engine that a rule of an engine's family speaks of.
    pub(crate) fn engine(&self) -> &'static Engine {
        self.profile.nearest_engine()
    }

    pub(crate) fn order(&self) -> &'m Order<'m> {
        self.order.get_or_init(|| Order::of(self.model))
    }

    /// Whether findings of `rule` would be shown. Those of other rules are dropped, so asking only saves time.
    pub(crate) fn is_enabled(&self, rule: &Rule) -> bool {
        rule.required_engine().is_none_or(|engine| self.profile.is(engine))
            && self.settings.severity(rule, rule.level.severity()).is_some()
    }

    /// Whether settings turn `rule` on by its code. It then reports even a fault that another finding covers.
    pub(crate) fn is_asked_for(&self, rule: &Rule) -> bool {
        self.settings.is_asked_for(rule.code)
    }
}

impl Report<'_> {
    /// Points at the attribute or text at fault.
    pub(crate) fn at(&mut self, range: TextRange) -> &mut Self {
        self.range = range;
        self
    }

    /// For a case that is more or less grave than the rule's usual one.
    pub(crate) fn level(&mut self, level: Level) -> &mut Self {
        self.level = level;
        self
    }

    /// For a fault that each user of its subject comes upon. Only the first report is kept.
    pub(crate) fn once_per_subject(&mut self) -> &mut Self {
        self.is_once_per_subject = true;
        self
    }

    pub(crate) fn related(&mut self, range: TextRange, message: impl Into<String>) -> &mut Self {
        self.related.push(Related { range, message: message.into() });
        self
    }

    /// A fix after which the process runs as before, and nothing that the author wrote is lost.
    pub(crate) fn safe_fix(&mut self, title: impl Into<String>, ops: impl IntoIterator<Item = FixOp>) -> &mut Self {
        self.fix(title, true, ops)
    }

    pub(crate) fn unsafe_fix(&mut self, title: impl Into<String>, ops: impl IntoIterator<Item = FixOp>) -> &mut Self {
        self.fix(title, false, ops)
    }

    pub(crate) fn fix(
        &mut self,
        title: impl Into<String>,
        is_safe: bool,
        ops: impl IntoIterator<Item = FixOp>,
    ) -> &mut Self {
        self.fixes.push(Fix {
            title: title.into(),
            is_safe,
            is_arbitrary: false,
            ops: ops.into_iter().collect(),
            file: None,
        });
        self
    }

    /// A fix that is one of several plausible ones, so that only a person can choose it.
    pub(crate) fn arbitrary_fix(&mut self, title: &str, op: FixOp) -> &mut Self {
        self.fixes.push(Fix { title: title.into(), is_safe: false, is_arbitrary: true, ops: vec![op], file: None });
        self
    }

    /// A fix that changes another file. Only a person can choose it.
    pub(crate) fn fix_in(&mut self, file: &Arc<Path>, title: String, ops: impl IntoIterator<Item = Op>) -> &mut Self {
        let ops = ops.into_iter().map(FixOp::from).collect();
        self.fixes.push(Fix { title, is_safe: false, is_arbitrary: true, ops, file: Some(Arc::clone(file)) });
        self
    }
}

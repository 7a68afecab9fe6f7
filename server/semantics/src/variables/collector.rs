//! Gathers the reads and writes of a model, and finds the variable that each means.

use bpmn_expr::tree::Expr;
use bpmn_expr::{Binding, Language, Type};
use bpmn_model::{Element, Kind, Link, Role, Subject, Value};
use bpmn_syntax::json;
use rustc_hash::FxHashSet;

use super::{Call, Interface, Manner, Origin, Place, Read, Source, Variables, Write};
use crate::forms::Form;
use crate::{Engine, Expression, Function, Parsed, Phase, Semantics, Site};

/// Calls times their results could fill the memory. Past this many, a call counts as a worker, which may set anything.
const MOST_RESULTS: usize = 100_000;

pub(crate) struct Collector<'s, 'm> {
    semantics: &'s Semantics<'m>,
    writes: Vec<Assignment<'m>>,
    reads: Vec<(&'m str, Read<'m>)>,
    /// Scopes that keep a variable of this name to themselves, once anything inside sets it.
    keepers: FxHashSet<(Element<'m>, &'m str)>,
    calls: Vec<Call<'m>>,
}

/// A write whose variable is yet to be found.
pub(crate) struct Assignment<'m> {
    name: &'m str,
    is_local: bool,
    write: Write<'m>,
}

impl<'m> Assignment<'m> {
    pub(crate) fn local_if(&mut self, is_local: bool) -> &mut Self {
        self.is_local = is_local;
        self
    }

    pub(crate) fn from(&mut self, source: Source<'m>) -> &mut Self {
        self.write.source = source;
        self
    }

    /// For a target such as `order.total`, which sets a part of `order`.
    pub(crate) fn as_path(&mut self, value: Value<'m>) -> &mut Self {
        if let Some((name, fields)) = self.name.split_once('.') {
            (self.name, self.write.fields, self.write.range) = (name, fields, Some(value.range_of(name)));
        }
        self
    }
}

/// What an engine's table calls.
impl<'m> Collector<'_, 'm> {
    /// A write of `name`, which is a slice of `value`.
    pub(crate) fn write(
        &mut self,
        place: Place<'m>,
        origin: Origin,
        value: Value<'m>,
        name: &'m str,
    ) -> &mut Assignment<'m> {
        let assignment = self.write_unnamed(place, origin, name);
        assignment.write.range = Some(value.range_of(name));
        assignment
    }

    /// A write of the variable that `value` names, if it names one.
    pub(crate) fn write_named(
        &mut self,
        place: Place<'m>,
        origin: Origin,
        value: Option<Value<'m>>,
    ) -> Option<&mut Assignment<'m>> {
        let value = value.filter(|value| is_fixed_name(value.trimmed()))?;
        Some(self.write(place, origin, value, value.trimmed()))
    }

    /// A variable that the engine gives to the node of `holder`.
    pub(crate) fn provide(&mut self, holder: Element<'m>, name: &'static str, r#type: Type) {
        self.write_unnamed(Place::new(holder, Phase::Repeating), Origin::Engine, name)
            .local_if(true)
            .from(Source::Typed(r#type));
    }

    /// A read of `name`, which is a slice of `value` outside any expression.
    pub(crate) fn read(&mut self, place: Place<'m>, value: Value<'m>, name: &'m str, manner: Manner) {
        if is_fixed_name(name) {
            self.reads.push((name, Read { place, range: value.range_of(name), manner, through: None }));
        }
    }

    pub(crate) fn keep_within(&mut self, scope: Element<'m>, name: &'m str) {
        self.keepers.insert((scope, name));
    }

    /// The site that an attribute of `holder` is, or else its text.
    pub(crate) fn site(&self, holder: Element<'m>, attribute: Option<&str>) -> Option<Site<'m>> {
        let named = |name| holder.attributes().find(|attribute| attribute.local_name() == name);
        let attribute = if let Some(name) = attribute { Some(named(name)?) } else { None };
        Site::at(holder, attribute, self.semantics.profile())
    }

    pub(crate) fn call(&mut self, holder: Element<'m>, inside: Place<'m>, passes_all: bool, returns_all: bool) {
        let callee = link_to(holder, Subject::Process);
        self.calls.extend(callee.map(|callee| Call { callee, inside, passes_all, returns_all }));
    }

    /// What the form that `holder` links to by id sets and reads. A form copes with an absent variable.
    pub(crate) fn linked_form(&mut self, holder: Element<'m>, is_local: bool) {
        let Some(link) = link_to(holder, Subject::Form) else { return };
        let Some(form) = self.semantics.outside.and_then(|it| it.interface(Subject::Form, link.name)) else { return };
        let place = Place::new(holder, Phase::Working);
        for (name, r#type) in &form.outputs {
            self.write_unnamed(place, Origin::FormField, name).local_if(is_local).from(Source::Typed(r#type.clone()));
        }
        for input in form.inputs.iter().take(MOST_RESULTS.saturating_sub(self.reads.len())) {
            // A field that sets a local variable is filled from the outer one, if there is one.
            if is_local || form.outputs.iter().all(|(own, _)| *own != input.name) {
                let manner = if input.is_needed_at_once { Manner::Guarded } else { Manner::InFilter };
                self.reads.push((&input.name, Read { place, range: link.range(), manner, through: Some(link) }));
            }
        }
    }

    /// Reads the inputs of the decision that `holder` links to by id, and gives what is known of it.
    pub(crate) fn linked_decision(&mut self, holder: Element<'m>) -> Option<&'m Interface> {
        let link = link_to(holder, Subject::Decision)?;
        let (decision, place) =
            (self.semantics.outside?.interface(link.subject, link.name)?, Place::new(holder, Phase::Working));
        for input in decision.inputs.iter().take(MOST_RESULTS.saturating_sub(self.reads.len())) {
            let manner = if input.is_needed_at_once { Manner::Plain } else { Manner::InFilter };
            self.reads.push((&input.name, Read { place, range: link.range(), manner, through: Some(link) }));
        }
        Some(decision)
    }

    /// The same for a form whose JSON is the text of `holder`.
    pub(crate) fn embedded_form(&mut self, place: Place<'m>, holder: Element<'m>, is_local: bool) {
        let value = holder.text();
        let form = Form::read(json::parse(value.as_str()).root.as_ref());
        let outputs = form.outputs();
        for mention in form.mentions().into_iter().filter(|it| value.as_str()[it.range] == *it.name) {
            let name = &value.as_str()[mention.range];
            match outputs.get(name) {
                Some(r#type) if mention.is_write => {
                    self.write(place, Origin::FormField, value, name)
                        .local_if(is_local)
                        .from(Source::Typed(r#type.clone()));
                }
                // It reads what its own field has set.
                Some(_) => self.read(Place { phase: Phase::Leaving, ..place }, value, name, Manner::Guarded),
                None => self.read(place, value, name, if mention.is_sure { Manner::Guarded } else { Manner::InFilter }),
            }
        }
    }

    /// The calls such as `execution.setVariable("total", 5)` in a script or an expression, in any language.
    pub(crate) fn variable_calls(&mut self, place: Place<'m>, value: Value<'m>) {
        let text = value.as_str();
        for (at, word) in text.match_indices("Variable") {
            let (verb, rest) = (text[..at].get(at.saturating_sub(3)..), &text[at + word.len()..]);
            let (is_local, rest) = rest.strip_prefix("Local").map_or((false, rest), |rest| (true, rest));
            let Some(name) = first_string_argument(rest.strip_prefix("Typed").unwrap_or(rest)) else { continue };
            match verb {
                // Where a local variable lives depends on the execution at hand, so it is taken to be seen afterwards.
                Some("set") if is_fixed_name(name) => {
                    _ = self
                        .write(place, Origin::Script, value, name)
                        .local_if(is_local && place.node.is(Kind::SubProcess))
                }
                Some("get" | "has") => self.read(place, value, name, Manner::Guarded),
                _ => {}
            }
        }
    }

    fn write_unnamed(&mut self, place: Place<'m>, origin: Origin, name: &'m str) -> &mut Assignment<'m> {
        let write = Write { place, range: None, fields: "", origin, source: Source::Unknown };
        self.writes.push_mut(Assignment { name, is_local: false, write })
    }
}

impl<'s, 'm> Collector<'s, 'm> {
    pub(super) fn gather(semantics: &'s Semantics<'m>, engine: &Engine) -> Self {
        let (writes, reads, keepers, calls) = Default::default();
        let mut collector = Self { semantics, writes, reads, keepers, calls };
        for process in semantics.model().all(Kind::Process).filter(|&it| it.is_executable() || engine.deploys(it)) {
            let elements = std::iter::once(process).chain(process.descendants());
            elements.for_each(|element| (engine.collect_variables)(&mut collector, element));
        }
        let evaluated = semantics.expressions().iter().filter(|it| it.site.parsed != Parsed::Never);
        evaluated.filter(|it| it.site.phase != Phase::Elsewhere).for_each(|it| collector.reads_in(it));
        collector
    }

    fn reads_in(&mut self, expression: &Expression<'m>) {
        let (tree, site) = (&expression.tree, expression.site);
        let names = tree.names();
        let is_bean = |node| {
            let mut methods = names.calls.iter().filter(|call| call.call.receiver == Some(node));
            site.attribute.is_some_and(|it| it.local_name().ends_with("legateExpression"))
                || (matches!(tree[node], Expr::Name(_)) && methods.any(|call| !is_method_of_values(call.name.name)))
        };
        let engine = self.semantics.profile().nearest_engine();
        let takes_variable = |name| engine.function(name).is_some_and(Function::takes_variable);
        let lookups = names.calls.iter().filter(|call| call.is_free() && takes_variable(call.name.name));
        let looked_up: Vec<_> = lookups.filter_map(|call| Some(call.call.arguments.first()?.value)).collect();
        for place in Place::all_of(site) {
            for &quoted in looked_up.iter().filter(|&&argument| matches!(tree[argument], Expr::String)) {
                self.read(
                    place,
                    site.value(),
                    expression.text[tree.range(quoted)].trim_matches(['"', '\'']),
                    Manner::Guarded,
                );
            }
            for read in names.free_reads() {
                let manner = match read.binding {
                    Binding::FieldOrFree => Manner::InFilter,
                    _ if looked_up.contains(&read.node) => Manner::Guarded,
                    _ if site.language == Language::Juel && is_bean(read.node) => Manner::AsBean,
                    _ => Manner::Plain,
                };
                let name = &expression.text[read.variable().range.clone()];
                self.reads.push((name, Read { place, range: site.range_of(name), manner, through: None }));
            }
        }
    }

    pub(super) fn resolve(mut self) -> Variables<'m> {
        let locals = self.writes.iter().filter(|assignment| assignment.is_local);
        self.keepers.extend(locals.map(|assignment| (assignment.write.place.scope, assignment.name)));
        self.add_results_of_calls();
        let mut variables = Variables::default();
        for assignment in std::mem::take(&mut self.writes) {
            let scope = self.scope_of(&assignment);
            variables.entry(scope, assignment.name).writes.push(assignment.write);
        }
        // A name in a filter counts only if there is such a variable, so all other reads go first.
        self.reads.sort_by_key(|(_, read)| read.manner == Manner::InFilter);
        for (name, read) in self.reads {
            match variables.index_at(name, read.place) {
                Some(index) => variables.all[index].reads.push(read),
                None if read.manner == Manner::InFilter => {}
                None => read
                    .place
                    .scopes()
                    .last()
                    .into_iter()
                    .for_each(|scope| variables.entry(scope, name).reads.push(read)),
            }
        }
        Variables { calls: self.calls, ..variables }
    }

    fn scope_of(&self, Assignment { name, is_local, write }: &Assignment<'m>) -> Element<'m> {
        let place = write.place;
        // An output mapping carries a value out of its node.
        let mut scopes = place.scopes().filter(|&scope| scope != place.node || place.phase < Phase::Leaving);
        let keeper =
            if *is_local { Some(place.scope) } else { scopes.find(|&scope| self.keepers.contains(&(scope, *name))) };
        keeper.or(place.node.process()).unwrap_or(place.node)
    }

    /// What a called process sets comes back to the inside of the call, or on into the caller's scopes.
    fn add_results_of_calls(&mut self) {
        let model = self.semantics.model();
        let mut results = Vec::new();
        for &call in &self.calls {
            if results.len() > MOST_RESULTS {
                break;
            }
            let mut add = |name: &'m str, source: Source<'m>| {
                let inside = Place { holder: call.callee.holder, phase: Phase::Working, ..call.inside };
                results.push((inside, name, source.clone(), !call.returns_all || inside.scope != inside.node));
                if call.returns_all && inside.scope != inside.node {
                    results.push((Place::new(inside.holder, Phase::Working), name, source, false));
                }
            };
            if let Some(callee) = model.by_id(call.callee.name).filter(|callee| callee.is(Kind::Process)) {
                let own = self
                    .writes
                    .iter()
                    .filter(|it| it.write.origin != Origin::Engine && callee.contains(it.write.place.node));
                let mut seen = FxHashSet::default();
                own.filter(|it| self.scope_of(it) == callee && seen.insert(it.name))
                    .for_each(|it| add(it.name, Source::Unknown));
            } else if let Some(callee) =
                self.semantics.outside.and_then(|it| it.interface(Subject::Process, call.callee.name))
            {
                callee.outputs.iter().for_each(|(name, r#type)| add(name, Source::Typed(r#type.clone())));
            }
        }
        for (place, name, source, is_local) in results {
            self.write_unnamed(place, Origin::CalledProcess, name).local_if(is_local).from(source);
        }
    }
}

fn link_to(holder: Element<'_>, subject: Subject) -> Option<Link<'_>> {
    holder.links().find(|link| link.subject == subject && link.role == Role::Uses)
}

fn is_fixed_name(name: &str) -> bool {
    !name.is_empty() && !bpmn_model::marks::is_expression(name)
}

fn is_method_of_values(name: &str) -> bool {
    let starts = ["get", "is", "has", "size", "length", "contains", "equals", "prop", "element", "to", "startsWith"];
    starts.iter().any(|start| name.starts_with(start))
}

/// The `total` of `("total", 5)`, unless more is added to it.
fn first_string_argument(call: &str) -> Option<&str> {
    let argument = call.trim_start().strip_prefix('(')?.trim_start();
    let quote = argument.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (name, rest) = argument[1..].split_once(quote)?;
    (rest.trim_start().starts_with([',', ')']) && !name.contains(['$', '\\', '\n'])).then_some(name)
}

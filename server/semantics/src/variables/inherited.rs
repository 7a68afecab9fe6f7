//! The ways to write and read a variable that Camunda 7 and Flowable both have from Activiti.

use bpmn_expr::Type;
use bpmn_model::{Element, Kind, Value};

use super::{Collector, Manner, Origin, Place, Source};
use crate::camunda7::sites::phase_of;
use crate::{Phase, forms};

const INSTANCE_COUNTS: [&str; 4] = ["loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"];

/// An `in` or `out` of a call activity, or an `in` of a signal.
pub(crate) fn call_mapping<'m>(out: &mut Collector<'_, 'm>, mapping: Element<'m>) {
    let (place, is_input) = (Place::new(mapping, phase_of(mapping)), mapping.is(Kind::InMapping));
    let (from, to) = if is_input { (place, place.in_callee()) } else { (place.in_callee(), place) };
    read_named(out, from, value(mapping, "source"), Manner::Plain);
    // What a signal carries goes to whoever catches it.
    if place.node.is(Kind::CallActivity) {
        let source = out.site(mapping, Some("sourceExpression")).map_or(Source::Copy, Source::Site);
        let origin = if is_input { Origin::InputMapping } else { Origin::OutputMapping };
        out.write_named(to, origin, value(mapping, "target")).map(|it| it.local_if(is_input).from(source));
    }
}

/// A multi-instance loop, with the engine's attributes `collection` and `elementVariable`.
pub(crate) fn repetition<'m>(
    out: &mut Collector<'_, 'm>,
    repetition: Element<'m>,
    collection: Option<Value<'m>>,
    element: Option<Value<'m>>,
) {
    let place = Place::new(repetition, Phase::Repeating);
    INSTANCE_COUNTS.into_iter().for_each(|name| out.provide(repetition, name, Type::Number));
    read_named(out, place, collection.or(repetition.child(Kind::LoopDataInputRef).map(Element::text)), Manner::Plain);
    let computed = out.site(repetition, Some("collection")).filter(|site| site.expression().is_some());
    let item = repetition.child(Kind::InputDataItem).and_then(|item| value(item, "name"));
    if let Some(element) = out.write_named(place, Origin::LoopElement, item.or(element)) {
        element.local_if(true).from(computed.map_or(Source::ItemOfCopy, Source::ItemOf));
    }
}

/// A field of a generated form.
pub(crate) fn form_field<'m>(out: &mut Collector<'_, 'm>, field: Element<'m>) {
    let options = field.children_of(Kind::NamedValue).filter_map(|option| option.value("id"));
    let r#type = forms::type_of_field(field.value("type").unwrap_or_default(), options.collect());
    let name = value(field, "variable").or(value(field, "id"));
    out.write_named(Place::new(field, Phase::Working), Origin::FormField, name)
        .map(|it| it.from(Source::Typed(r#type)));
}

/// The calls such as `execution.setVariable("total", 5)` in any value of `holder`.
pub(crate) fn variable_calls<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    let texts = holder.attributes().map(|attribute| attribute.value()).chain([holder.text()]);
    for text in texts.filter(|text| text.as_str().len() > 15 && text.as_str().contains("Variable")) {
        out.variable_calls(Place::new(holder, phase_of(holder)), text);
    }
}

pub(crate) fn read_named<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>, name: Option<Value<'m>>, manner: Manner) {
    name.inspect(|&name| out.read(place, name, name.trimmed(), manner));
}

pub(crate) fn value<'m>(holder: Element<'m>, name: &str) -> Option<Value<'m>> {
    holder.attribute(name).map(|attribute| attribute.value())
}

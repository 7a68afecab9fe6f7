//! Assignees and forms.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::{camunda, has_form};

use super::{camunda_name, deployed};
use crate::context::Context;
use crate::rules::deployment::{filled, place};
use crate::rules::fixes::set;

rules! {
    /// Finds a user task with two assignees.
    ASSIGNEE = "c7/assignee", Refused,
    wrong: r#"<userTask id="Review" camunda:assignee="clerk">
  <humanPerformer><resourceAssignmentExpression><formalExpression>manager</formalExpression></resourceAssignmentExpression></humanPerformer>
</userTask>"#,
    right: r#"<userTask id="Review" camunda:assignee="clerk"/>"#;

    /// Finds a reference to a form that is ambiguous or lacks its binding.
    ///
    /// A `formRef` excludes a `formKey`, and needs a `formRefBinding` of `latest`, `deployment` or `version`.
    FORM_REF = "c7/form-ref", Refused,
    wrong: r#"<userTask id="Review" camunda:formRef="review"/>"#,
    right: r#"<userTask id="Review" camunda:formRef="review" camunda:formRefBinding="latest"/>"#;

    /// Finds a form field without an id or a type, or with a faulty validator, flag or date pattern.
    FORM_FIELD = "c7/form-field", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><camunda:formData><camunda:formField id="approved"/></camunda:formData></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><camunda:formData><camunda:formField id="approved" type="boolean"/></camunda:formData></extensionElements>
</userTask>"#;

    /// Finds a form field with a type or constraint that a stock engine does not know.
    ///
    /// The engine refuses it unless a plugin registers it.
    FORM_CUSTOM = "c7/form-custom", Warning,
    wrong: r#"<userTask id="Review">
  <extensionElements><camunda:formData><camunda:formField id="count" type="integer"/></camunda:formData></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><camunda:formData><camunda:formField id="count" type="long"/></camunda:formData></extensionElements>
</userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed(model, Kind::UserTask).for_each(|task| check_assignee(cx, task));
    for holder in
        deployed(model, Kind::UserTask).chain(deployed(model, Kind::StartEvent)).filter(|&node| has_form(node))
    {
        check_reference(cx, holder);
        if camunda(holder, "formHandlerClass").is_none() {
            let fields = holder
                .extension(Kind::CamundaFormData)
                .into_iter()
                .flat_map(|data| data.children_of(Kind::CamundaFormField));
            let properties = holder.extensions().filter(|extension| extension.is(Kind::CamundaFormProperty));
            fields.chain(properties).for_each(|field| check_field(cx, field));
        }
    }
}

fn check_assignee<'m>(cx: &mut Context<'m>, task: Element<'m>) {
    let mut performers = task.children().filter(|child| child.kind() == Kind::HumanPerformer);
    let Some(first) = performers.next() else { return };
    let names_someone =
        first.child(Kind::ResourceAssignmentExpression).and_then(|found| found.child(Kind::FormalExpression)).is_some();
    let assignee = camunda(task, "assignee").filter(|_| names_someone).map(|assignee| assignee.range());
    if let Some(second) = performers.next().map(Element::tag_range).or(assignee) {
        cx.report(&ASSIGNEE, task, format!("{} has two assignees: keep one", task.title()))
            .at(second)
            .related(first.tag_range(), "The other is here");
    }
}

fn check_reference<'m>(cx: &mut Context<'m>, holder: Element<'m>) {
    let Some(reference) = camunda(holder, "formRef") else { return };
    if let Some(key) = camunda(holder, "formKey") {
        cx.report(&FORM_REF, holder, format!("{} has both a `formKey` and a `formRef`: keep one", holder.title()))
            .at(key.range())
            .related(reference.range(), "The other is here");
    }
    let binding = camunda(holder, "formRefBinding");
    let message = match binding.map(|binding| binding.as_str()) {
        Some("version") if camunda(holder, "formRefVersion").is_none() => {
            "The binding `version` needs a `camunda:formRefVersion`"
        }
        Some("latest" | "deployment" | "version") => return,
        _ => "A `formRef` needs a `formRefBinding` of `latest`, `deployment` or `version`",
    };
    cx.report(&FORM_REF, holder, message)
        .at(binding.unwrap_or(reference).range())
        .unsafe_fix("Use the latest form", [set(holder, camunda_name("formRefBinding"), "latest")]);
}

fn check_field<'m>(cx: &mut Context<'m>, field: Element<'m>) {
    let is_field = field.is(Kind::CamundaFormField);
    if field.value("id").is_none_or(|id| id.is_empty() && is_field) {
        cx.report(&FORM_FIELD, field, "This form field needs an `id`").at(place(field, "id"));
    }
    match field.value("type") {
        None if is_field => {
            cx.report(&FORM_FIELD, field, "This form field needs a `type`");
        }
        None | Some("string" | "long" | "date" | "boolean" | "enum") => {}
        Some(custom) => {
            let message = format!(
                "The type `{custom}` needs a plugin: built in are `string`, `long`, `date`, `boolean` and `enum`"
            );
            cx.report(&FORM_CUSTOM, field, message).at(place(field, "type"));
        }
    }
    check_options(cx, field);
    for constraint in
        field.children_of(Kind::CamundaValidation).flat_map(|all| all.children_of(Kind::CamundaConstraint))
    {
        match constraint.value("name").unwrap_or_default() {
            "validator" if filled(constraint, "config").is_none() => {
                cx.report(&FORM_FIELD, constraint, "A `validator` needs a class or an expression as its `config`");
            }
            "required" | "readonly" | "min" | "max" | "minlength" | "maxlength" | "validator" => {}
            "" => {
                cx.report(&FORM_FIELD, constraint, "This constraint needs a `name`");
            }
            custom => {
                cx.report(&FORM_CUSTOM, constraint, format!("The constraint `{custom}` needs a plugin"))
                    .at(place(constraint, "name"));
            }
        }
    }
}

fn check_options<'m>(cx: &mut Context<'m>, field: Element<'m>) {
    let booleans = ["true", "false", "yes", "no", "on", "off", "enabled", "disabled", "active", "inactive"];
    let flags = ["required", "readable", "writable"].into_iter().filter_map(|name| field.attribute(name));
    for flag in flags.filter(|flag| field.is(Kind::CamundaFormProperty) && !booleans.contains(&flag.as_str())) {
        cx.report(&FORM_FIELD, field, format!("`{}` must be `true` or `false`", flag.name())).at(flag.range());
    }
    let Some(pattern) = field.attribute("datePattern").filter(|_| field.value("type") == Some("date")) else { return };
    // Java's `SimpleDateFormat` reserves all letters outside single quotes.
    let is_unknown = |c: char| c.is_ascii_alphabetic() && !"GyMdkHmsSEDFwWahKzZYuXL".contains(c);
    if let Some(letter) = pattern.as_str().split('\'').step_by(2).find_map(|part| part.matches(is_unknown).next()) {
        cx.report(&FORM_FIELD, field, format!("`{letter}` means nothing in a date pattern: put it in single quotes"))
            .at(pattern.value().range_of(letter));
    }
}

//! The op `template`, with the templates of `fixtures/templates.json` and some small ones.

use super::*;

const TEMPLATES: &str = include_str!("../../../../../fixtures/templates.json");
const TASK: &str = r#"<task id="A"/><!-- zeebe: -->"#;
const HTTP_1: &str = r#"{"op":"template","id":"A","template":"shop.http","version":1,"values":{"url":"https://a"}}"#;

fn applied(templates: &str, text: &str, ops: &str) -> Result<(String, String)> {
    let ops = read_ops(&serde_json::from_str(&format!("[{ops}]")).unwrap())?;
    let mut draft = Draft::new(Arc::new(Model::parse(text))).with_templates(Library::of_text(templates), None);
    let outcome = apply(&mut draft, &ops, &Options { layout: Mode::None, ..Options::default() })?;
    assert_eq!(draft.model().document().errors(), []);
    assert!(draft.model().references().all(|found| found.target().is_some()), "{}", draft.text());
    let warnings = outcome.warnings.iter().map(|warning| format!("{}: {}\n", warning.code, warning.message));
    Ok((draft.text().to_owned(), warnings.collect()))
}

fn after(text: &str, ops: &str) -> String {
    applied(TEMPLATES, text, ops).unwrap().0
}

/// The lines that went and came, and the warnings.
fn changes(templates: &str, text: &str, ops: &str) -> String {
    let (new, warnings) = applied(templates, text, ops).unwrap();
    let diff = TextDiff::from_lines(text, &new);
    let lines = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
    let lines = lines.filter(|line| !line.value().starts_with("<definitions"));
    lines.map(|line| format!("{}{}\n", line.tag(), line.value().trim())).chain([warnings]).collect()
}

fn one_template(schema: &str, fields: &str, bindings: &[&str]) -> String {
    let properties = bindings.iter().map(|it| format!(r#"{{"value":"v","binding":{{{it}}}}}"#)).join(",");
    format!(r#"{{"$schema":"{schema}","id":"t","name":"T",{fields},"properties":[{properties}]}}"#)
}

#[test]
fn applying_retypes_and_writes_defaults_and_then_values() {
    let ops = r#"{"op":"template","id":"A","template":"shop.http","version":1,
        "values":{"timeout":5,"method":"POST","url":"https://a?b&c"}}"#;
    expect![[r#"
        -<task id="A"/><!-- zeebe: -->
        +<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="1">
        +<extensionElements>
        +<zeebe:taskDefinition type="http:1"/>
        +<zeebe:ioMapping>
        +<zeebe:input source="POST" target="method"/>
        +<zeebe:input source="https://a?b&amp;c" target="url"/>
        +<zeebe:input source="={}" target="body"/>
        +<zeebe:input source="=5" target="timeout"/>
        +</zeebe:ioMapping>
        +</extensionElements>
        +</serviceTask><!-- zeebe: -->
    "#]]
    .assert_eq(&changes(TEMPLATES, &file(TASK), ops));
}

#[test]
fn an_upgrade_keeps_what_was_entered_and_warns_of_what_it_drops() {
    let old = after(&file(TASK), &HTTP_1.replace(r#""url""#, r#""proxy":"p","url""#));
    let old = old.replace("</zeebe:ioMapping>", "<zeebe:output source=\"=x\" target=\"own\"/></zeebe:ioMapping>");
    expect![[r#"
        -<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="1">
        +<serviceTask id="A" zeebe:modelerTemplate="shop.http" zeebe:modelerTemplateVersion="2" zeebe:modelerTemplateIcon="data:image/svg+xml,&lt;svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'&gt;&lt;circle cx='1' cy='1' r='1'/&gt;&lt;/svg&gt;">
        -<zeebe:taskDefinition type="http:1"/>
        +<zeebe:taskDefinition type="http:2"/>
        -<zeebe:input source="=20" target="timeout"/>
        -<zeebe:input source="p" target="proxy"/>
        -<zeebe:output source="=x" target="own"/></zeebe:ioMapping>
        +<zeebe:input source="=30" target="timeout"/></zeebe:ioMapping>
        W_PROPERTY_DROPPED: Service task `A` loses `p` as its "Proxy", as it would in the Modeler
        W_PROPERTY_DROPPED: Service task `A` lost its `zeebe:output` `own`
    "#]].assert_eq(&changes(TEMPLATES, &old, r#"{"op":"template","id":"A","template":"shop.http"}"#));
}

#[test]
fn a_value_brings_and_takes_those_that_depend_on_it() {
    let get = after(&file(TASK), HTTP_1);
    let post = after(&get, &HTTP_1.replace(r#""url":"https://a""#, r#""method":"POST""#));
    assert!(post.contains(r#"source="={}" target="body""#), "{post}");
    assert_eq!(after(&post, &HTTP_1.replace(r#""url":"https://a""#, r#""method":"GET""#)), get);
    assert_eq!(after(&get, HTTP_1), get);
}

#[test]
fn an_event_gets_a_message_of_its_own_with_a_name_that_stays() {
    let catch = |id| {
        format!(
            r#"<intermediateCatchEvent id="{id}"><messageEventDefinition messageRef="M"/></intermediateCatchEvent>"#
        )
    };
    let text = file(&format!(
        "<process id=\"P\">\n{}\n{}\n</process>\n<message id=\"M\" name=\"shared\"/>",
        catch("A"),
        catch("B")
    ));
    let ops = r#"{"op":"template","id":"A","template":"shop.webhook"}"#;
    expect![[r#"
        -<intermediateCatchEvent id="A"><messageEventDefinition messageRef="M"/></intermediateCatchEvent>
        +<intermediateCatchEvent id="A" zeebe:modelerTemplate="shop.webhook"><messageEventDefinition messageRef="Message_A"/></intermediateCatchEvent>
        +<message id="Message_A" name="27733f69-99c3-81dd-8a37-eb9f8ced5f82" zeebe:modelerTemplate="shop.webhook">
        +<extensionElements>
        +<zeebe:subscription correlationKey="=orderId"/>
        +</extensionElements>
        +</message>
        W_PROPERTY_DROPPED: Intermediate catch event `A` loses `shared` as its `name`, as it would in the Modeler
    "#]].assert_eq(&changes(TEMPLATES, &text, ops));
    assert_eq!(after(&after(&text, ops), ops), after(&text, ops));
}

#[test]
fn a_template_without_a_message_takes_the_old_one_away() {
    let templates = one_template("zeebe-element-templates-json-schema", r#""appliesTo":["bpmn:Task"]"#, &[]);
    let text = file("<process id=\"P\">\n<receiveTask id=\"A\" messageRef=\"M\"/>\n</process>\n<message id=\"M\"/>");
    expect![[r#"
        -<receiveTask id="A" messageRef="M"/>
        +<receiveTask id="A" zeebe:modelerTemplate="t"/>
        -<message id="M"/>
        W_PROPERTY_DROPPED: Receive task `A` lost its message `M`
    "#]]
    .assert_eq(&changes(&templates, &text, r#"{"op":"template","id":"A","template":"t"}"#));
}

#[test]
fn a_cycle_replaces_another_time_and_lets_the_host_go_on() {
    let fields = r#""appliesTo":["bpmn:Event"],
        "elementType":{"value":"bpmn:BoundaryEvent","eventDefinition":"bpmn:TimerEventDefinition"}"#;
    let binding = r#""type":"bpmn:TimerEventDefinition#property","name":"timeCycle""#;
    let templates = one_template("zeebe-element-templates-json-schema", fields, &[binding]);
    let text = file(
        r#"task:T
        <boundaryEvent id="A" attachedToRef="T"><timerEventDefinition><timeDate>x</timeDate></timerEventDefinition></boundaryEvent>"#,
    );
    expect![[r#"
        -<boundaryEvent id="A" attachedToRef="T"><timerEventDefinition><timeDate>x</timeDate></timerEventDefinition></boundaryEvent>
        +<boundaryEvent id="A" attachedToRef="T" zeebe:modelerTemplate="t" cancelActivity="false"><timerEventDefinition><timeCycle xsi:type="tFormalExpression">v</timeCycle></timerEventDefinition></boundaryEvent>
    "#]].assert_eq(&changes(&templates, &text, r#"{"op":"template","id":"A","template":"t"}"#));
}

#[test]
fn camunda_7_gets_parameters_scripts_and_errors_and_keeps_them_through_an_upgrade() {
    let text = file(r#"<serviceTask id="A" camunda:asyncBefore="true"/>"#);
    let ops = r#"{"op":"template","id":"A","template":"shop.mail","version":1,"values":{"to":"${buyer}"}}"#;
    expect![[r#"
        -<serviceTask id="A" camunda:asyncBefore="true"/>
        +<serviceTask id="A" camunda:asyncBefore="true" camunda:modelerTemplate="shop.mail" camunda:modelerTemplateVersion="1" camunda:type="external" camunda:topic="mail">
        +<extensionElements>
        +<camunda:errorEventDefinition id="ErrorEventDefinition_Bounce6c66627" errorRef="Error_bounce_6c66627" expression="${bounced}"/>
        +<camunda:inputOutput>
        +<camunda:inputParameter name="to">${buyer}</camunda:inputParameter>
        +<camunda:inputParameter name="text">
        +<camunda:script scriptFormat="freemarker">Hello 1</camunda:script>
        +</camunda:inputParameter>
        +<camunda:outputParameter name="mailId">${id}</camunda:outputParameter>
        +</camunda:inputOutput>
        +</extensionElements>
        +</serviceTask>
        +<error id="Error_bounce_6c66627" errorCode="550"/>
    "#]].assert_eq(&changes(TEMPLATES, &text, ops));
    let upgrade = r#"{"op":"template","id":"A","template":"shop.mail"}"#;
    expect![[r#"
        -<serviceTask id="A" camunda:asyncBefore="true" camunda:modelerTemplate="shop.mail" camunda:modelerTemplateVersion="1" camunda:type="external" camunda:topic="mail">
        +<serviceTask id="A" camunda:asyncBefore="true" camunda:modelerTemplate="shop.mail" camunda:modelerTemplateVersion="2" camunda:type="external" camunda:topic="mail">
        -<camunda:script scriptFormat="freemarker">Hello 1</camunda:script>
        +<camunda:script scriptFormat="freemarker">Hello 2</camunda:script>
    "#]].assert_eq(&changes(TEMPLATES, &after(&text, ops), upgrade));
}

#[test]
fn each_other_binding_of_camunda_7_has_its_place() {
    let bindings = [
        r#""type":"property","name":"name""#,
        r#""type":"camunda:in","target":"a","expression":true"#,
        r#""type":"camunda:in","variables":"all""#,
        r#""type":"camunda:in","variables":"local""#,
        r#""type":"camunda:in:businessKey""#,
        r#""type":"camunda:out","source":"b""#,
        r#""type":"camunda:field","name":"c""#,
        r#""type":"camunda:property","name":"d""#,
        r#""type":"camunda:executionListener","event":"end","implementationType":"class""#,
    ];
    let templates = one_template("", r#""appliesTo":["bpmn:CallActivity"]"#, &bindings);
    let (text, ops) = (file("callActivity:A"), r#"{"op":"template","id":"A","template":"t"}"#);
    expect![[r#"
        -<callActivity id="A"/>
        +<callActivity id="A" camunda:modelerTemplate="t" name="v">
        +<extensionElements>
        +<camunda:in sourceExpression="v" target="a"/>
        +<camunda:in variables="all"/>
        +<camunda:in local="true" variables="all"/>
        +<camunda:in businessKey="v"/>
        +<camunda:out source="b" target="v"/>
        +<camunda:field name="c">
        +<camunda:string>v</camunda:string>
        +</camunda:field>
        +<camunda:properties>
        +<camunda:property name="d" value="v"/>
        +</camunda:properties>
        +<camunda:executionListener event="end" class="v"/>
        +</extensionElements>
        +</callActivity>
    "#]]
    .assert_eq(&changes(&templates, &text, ops));
    assert_eq!(changes(&templates, &applied(&templates, &text, ops).unwrap().0, ops), "");
}

#[test]
fn a_refusal_says_what_would_do() {
    let refusal = |fields: &str| {
        let text = file(&format!("{TASK}\nstartEvent:S"));
        let error = applied(TEMPLATES, &text, &format!(r#"{{"op":"template",{fields}}}"#)).unwrap_err();
        format!("{}: {error}. {}\n", error.code, error.hint.as_deref().unwrap_or_default())
    };
    let with_values = |values| format!(r#""id":"A","template":"shop.http","values":{{{values}}}"#);
    let refusals = [
        refusal(r#""id":"A","template":"shop.htp""#),
        refusal(r#""id":"A","template":"shop.mail""#),
        refusal(r#""id":"A","template":"shop.http","version":3"#),
        refusal(r#""id":"S","template":"shop.http""#),
        refusal(r#""id":"S","template":"shop.webhook""#),
        refusal(&with_values(r#""URL":"x""#)),
        refusal(&with_values(r#""type":"x""#)),
        refusal(&with_values(r#""body":"x""#)),
        refusal(&with_values(r#""timeout":"soon""#)),
    ];
    expect![[r#"
        E_NOT_FOUND: No template has the id `shop.htp`. Did you mean `shop.http`?
        E_NOT_FOUND: The template `shop.mail` is for Camunda 7, and this file for Camunda 8. `bpmn-lsp show --templates` lists those for this file
        E_NOT_FOUND: The template `shop.http` has no version 3. Leave `version` out, or use one of: 2, 1
        E_WRONG_KIND: Start event `S` does not take the template "HTTP call". Name a service task
        E_WRONG_KIND: Start event `S` does not take the template "Webhook". Name an intermediate catch event
        E_UNKNOWN_KEY: Template "HTTP call" has no property `URL`. Did you mean `url`?
        E_USAGE: Template "HTTP call" does not let `type` be changed. Leave it out
        E_USAGE: Template "HTTP call" uses `body` only if `method` is `POST`. Leave it out, or set what it depends on
        E_USAGE: `timeout` has the wrong type. Make it a number
    "#]].assert_eq(&refusals.concat());
}

//! Names that a file shares with the world outside it: the processes that it defines and calls, decisions, forms,
//! messages, signals, and the code behind its tasks. A name that an expression computes is no link.

use crate::{Element, Kind, Model, Namespace, TextRange, Value, marks};

/// What a link names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    Process,
    Decision,
    Form,
    Message,
    Signal,
    /// A Java class, with its package.
    Class,
    Bean,
    /// What workers subscribe to: the topic of an external task, or a job type.
    Job,
    /// The end of a file's path.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Defines,
    Uses,
    Sends,
    Receives,
}

#[derive(Clone, Copy)]
pub struct Link<'m> {
    pub subject: Subject,
    pub role: Role,
    pub name: &'m str,
    /// The element whose attribute it is.
    pub holder: Element<'m>,
    value: Value<'m>,
}

impl Subject {
    pub fn words(self) -> &'static str {
        match self {
            Self::Process => "process",
            Self::Decision => "decision",
            Self::Form => "form",
            Self::Message => "message",
            Self::Signal => "signal",
            Self::Class => "class",
            Self::Bean => "bean",
            Self::Job => "job type",
            Self::File => "file",
        }
    }

    /// Whether source code or a resource stands behind it, rather than a model.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Class | Self::Bean | Self::Job | Self::File)
    }
}

impl<'m> Link<'m> {
    /// Where the name is written; for a sender or receiver, its reference to the message or signal.
    pub fn range(self) -> TextRange {
        self.value.range_of(self.name)
    }

    /// The node, flow or root element that it belongs to.
    pub fn owner(self) -> Element<'m> {
        self.holder.owner()
    }

    /// Whether the engine looks for the target only among the files that were deployed with this one.
    pub fn is_bound_to_deployment(self) -> bool {
        let camunda = match self.subject {
            Subject::Process => "calledElementBinding",
            Subject::Decision => "decisionRefBinding",
            _ => "formRefBinding",
        };
        let binding =
            self.holder.attribute("bindingType").or(self.holder.vendor_attribute(Namespace::Camunda, camunda));
        binding.is_some_and(|binding| binding.as_str() == "deployment")
    }
}

impl Model {
    /// The links to processes, decisions and forms, in document order. It looks only where they can stand.
    pub fn calls(&self) -> Vec<Link<'_>> {
        use Kind::*;
        let holders = [
            CallActivity,
            BusinessRuleTask,
            UserTask,
            StartEvent,
            ZeebeCalledElement,
            ZeebeCalledDecision,
            ZeebeFormDefinition,
            InjectedField,
        ];
        let mut calls: Vec<_> = (holders.iter().flat_map(|&kind| self.all(kind)).flat_map(Element::links))
            .filter(|link| matches!(link.subject, Subject::Process | Subject::Decision | Subject::Form))
            .collect();
        calls.sort_by_key(|link| link.holder);
        calls
    }
}

impl<'m> Element<'m> {
    /// The links in its own attributes.
    pub fn links(self) -> impl Iterator<Item = Link<'m>> {
        let kind = self.kind();
        let attributes = self.attributes().filter(move |_| kind != Kind::Unknown);
        attributes.filter_map(move |attribute| {
            let value = attribute.value();
            let (subject, role) = self.link_slot(attribute.namespace(), attribute.local_name())?;
            let name = match (subject, role) {
                (_, Role::Sends | Role::Receives) => {
                    self.target(attribute.local_name())?.name().filter(|name| !marks::is_expression(name))?.trim()
                }
                (Subject::Bean, _) => bean_in(value.trimmed())?,
                _ if marks::is_expression(value.as_str()) => return None,
                (Subject::File, _) => path_in(value.trimmed())?,
                // BPMN makes this a QName, and engines a plain key.
                (Subject::Process, _) => value.trimmed().rsplit(':').next()?,
                _ => value.trimmed(),
            };
            (!name.is_empty()).then_some(Link { subject, role, name, holder: self, value })
        })
    }

    /// What an attribute of this name would link to.
    pub fn link_slot(self, namespace: Namespace, attribute: &str) -> Option<(Subject, Role)> {
        use Kind::*;
        let names_code =
            |namespace: Namespace| matches!(namespace.vocabulary(), Namespace::Camunda | Namespace::Flowable);
        if namespace != Namespace::None && !names_code(namespace) {
            return None;
        }
        let is_vendors = namespace != Namespace::None || names_code(self.kind().namespace());
        let subject = match (self.kind(), attribute) {
            (Process, "id") => return Some((Subject::Process, Role::Defines)),
            (Message, "name") => return Some((Subject::Message, Role::Defines)),
            (Signal, "name") => return Some((Subject::Signal, Role::Defines)),
            (SendTask | ReceiveTask | MessageEventDefinition, "messageRef") => {
                return Some((Subject::Message, self.direction()?));
            }
            (SignalEventDefinition, "signalRef") => return Some((Subject::Signal, self.direction()?)),
            (CallActivity, "calledElement") | (ZeebeCalledElement, "processId") => Subject::Process,
            (ZeebeCalledDecision, "decisionId") => Subject::Decision,
            (ZeebeFormDefinition, "formId") => Subject::Form,
            (ZeebeTaskDefinition | ZeebeExecutionListener | ZeebeTaskListener, "type") => Subject::Job,
            (Import, "location") => Subject::File,
            _ if !is_vendors => return None,
            (BusinessRuleTask, "decisionRef") => Subject::Decision,
            (UserTask | StartEvent, "formRef") => Subject::Form,
            (_, "topic") => Subject::Job,
            (_, "class" | "formHandlerClass" | "variableMappingClass" | "customPropertiesResolverClass") => {
                Subject::Class
            }
            (_, "stringValue") if self.value("name") == Some("decisionTableReferenceKey") => Subject::Decision,
            (kind, _) if kind.is(InjectedField) || kind.is(FormProperty) || kind == CamundaErrorEventDefinition => {
                return None;
            }
            (_, "delegateExpression" | "variableMappingDelegateExpression" | "expression") => Subject::Bean,
            (_, "formKey" | "resource") => Subject::File,
            _ => return None,
        };
        Some((subject, Role::Uses))
    }

    fn direction(self) -> Option<Role> {
        let node = std::iter::once(self).chain(self.parent()).find(|element| element.is(Kind::FlowNode))?;
        Some(if node.is(Kind::SendTask) || node.is(Kind::ThrowEvent) { Role::Sends } else { Role::Receives })
    }
}

/// The `billing` of `${billing}` or `${billing.charge(order)}`.
fn bean_in(expression: &str) -> Option<&str> {
    let body = expression.strip_prefix("${").or(expression.strip_prefix("#{"))?.trim_start();
    let (bean, rest) = body.split_at(body.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let is_built_in = matches!(bean, "true" | "false" | "null" | "execution" | "task");
    (bean.starts_with(char::is_alphabetic) && !is_built_in && rest.trim_start().starts_with(['.', '}'])).then_some(bean)
}

/// The `forms/pay.html` of `embedded:app:forms/pay.html?step=1`.
fn path_in(key: &str) -> Option<&str> {
    let path = key.split('?').next()?.rsplit(':').next()?.trim_start_matches(['/', '.']);
    (path.contains('.') && !key.starts_with("http")).then_some(path)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::{Element, Model, sample};

    #[test]
    fn links_are_the_static_names_of_things_elsewhere() {
        let model = Model::parse(sample(
            r#"<message id="M" name="Paid"/>
            <process id="P">
              <callActivity id="A" calledElement="ns:Ship" camunda:calledElementBinding="deployment"/>
              <callActivity id="B" calledElement="${a ? b : c}"/>
              <callActivity id="C"><extensionElements><zeebe:calledElement processId="=next"/></extensionElements></callActivity>
              <businessRuleTask id="E"><extensionElements><zeebe:calledDecision decisionId="risk"/></extensionElements></businessRuleTask>
              <userTask id="F" camunda:formKey="embedded:app:forms/pay.html?step=1"/>
              <serviceTask id="G" camunda:expression="${billing.charge(order)}">
                <extensionElements><camunda:executionListener class="shop.Audit"/></extensionElements>
              </serviceTask>
              <serviceTask id="H" camunda:expression="${amount + 1}"/>
              <endEvent id="I"><messageEventDefinition messageRef="M" camunda:topic="notify"/></endEvent>
            </process>"#,
        ));
        let lines = model.elements().flat_map(Element::links).map(|link| {
            let (written, bound) = (&model.text()[link.range()], link.is_bound_to_deployment());
            format!("{:?} {:?} {:?} {} at {written} {bound}\n", link.owner(), link.role, link.subject, link.name)
        });
        expect![[r#"
            Message(M) Defines Message Paid at Paid false
            Process(P) Defines Process P at P false
            CallActivity(A) Uses Process Ship at Ship true
            BusinessRuleTask(E) Uses Decision risk at risk false
            UserTask(F) Uses File forms/pay.html at forms/pay.html false
            ServiceTask(G) Uses Bean billing at billing false
            ServiceTask(G) Uses Class shop.Audit at shop.Audit false
            EndEvent(I) Sends Message Paid at M false
            EndEvent(I) Uses Job notify at notify false
        "#]]
        .assert_eq(&lines.collect::<String>());
        assert_eq!(model.calls().iter().map(|call| call.name).collect::<Vec<_>>(), ["Ship", "risk"]);
    }
}

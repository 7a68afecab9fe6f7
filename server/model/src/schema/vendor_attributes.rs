//! The attributes that engines and modelers add to BPMN's own elements.

use super::Kind::{self, *};
use super::ValueType::{Boolean, String, Usually};
use super::{AttributeSpec, ValueType};
use crate::Namespace;

#[derive(Debug)]
pub struct VendorAttributes {
    pub namespace: Namespace,
    pub hosts: &'static [Kind],
    pub attributes: &'static [AttributeSpec],
}

macro_rules! vendor_attributes {
    ($($namespace:ident in [$($host:ident),*] { $($attributes:tt)* })*) => {
        &[$(VendorAttributes { namespace: Namespace::$namespace, hosts: &[$($host),*], attributes: attributes!($($attributes)*) }),*]
    };
}

const BINDING: ValueType = Usually(&["latest", "deployment", "version", "versionTag"]);

pub static VENDOR_ATTRIBUTES: &[VendorAttributes] = vendor_attributes! {
    Modeler in [Definitions] { executionPlatform? Usually(&["Camunda Platform", "Camunda Cloud"]), executionPlatformVersion? String }

    Camunda in [Definitions] { diagramRelationId? String }
    Camunda in [Process] {
        historyTimeToLive? String, versionTag? String, candidateStarterGroups? String, candidateStarterUsers? String,
        isStartableInTasklist? Boolean, jobPriority? String, taskPriority? String,
    }
    Camunda in [Collaboration, Process, FlowElement] { modelerTemplate? String, modelerTemplateVersion? String }
    Camunda in [FlowNode, MultiInstanceLoopCharacteristics] {
        asyncBefore? Boolean, asyncAfter? Boolean, async? Boolean, exclusive? Boolean, jobPriority? String,
    }
    Camunda in [ServiceTask, SendTask, BusinessRuleTask, MessageEventDefinition] {
        type? Usually(&["external", "mail", "shell"]), topic? String, class? String, delegateExpression? String,
        expression? String, resultVariable? String, resultVariableName? String, taskPriority? String,
    }
    Camunda in [BusinessRuleTask] {
        decisionRef? String, decisionRefBinding? BINDING, decisionRefVersion? String, decisionRefVersionTag? String,
        decisionRefTenantId? String, mapDecisionResult? Usually(&["singleEntry", "singleResult", "collectEntries", "resultList"]),
    }
    Camunda in [ScriptTask] { resultVariable? String, resource? String }
    Camunda in [UserTask] {
        assignee? String, candidateUsers? String, candidateGroups? String, dueDate? String, followUpDate? String, priority? String,
    }
    Camunda in [UserTask, StartEvent] {
        formKey? String, formRef? String, formRefBinding? Usually(&["latest", "deployment", "version"]),
        formRefVersion? String, formHandlerClass? String,
    }
    Camunda in [StartEvent] { initiator? String }
    Camunda in [CallActivity] {
        calledElementBinding? BINDING, calledElementVersion? String, calledElementVersionTag? String,
        calledElementTenantId? String, caseRef? String, caseBinding? BINDING, caseVersion? String, caseTenantId? String,
        variableMappingClass? String, variableMappingDelegateExpression? String,
    }
    Camunda in [MultiInstanceLoopCharacteristics] { collection? String, elementVariable? String }
    Camunda in [ConditionExpression, Condition] { resource? String }
    Camunda in [Error] { errorMessage? String }
    Camunda in [ErrorEventDefinition] { errorCodeVariable? String, errorMessageVariable? String }
    Camunda in [EscalationEventDefinition] { escalationCodeVariable? String }
    Camunda in [SignalEventDefinition] { async? Boolean }
    Camunda in [ConditionalEventDefinition] { variableName? String, variableEvents? String }

    Zeebe in [Collaboration, Process, FlowElement, Message, Signal, Error, Escalation] {
        modelerTemplate? String, modelerTemplateVersion? String, modelerTemplateIcon? String,
    }

    Flowable in [Process] { candidateStarterUsers? String, candidateStarterGroups? String, isEagerExecutionFetching? Boolean }
    Flowable in [FlowNode] { async? Boolean, exclusive? Boolean, asyncLeave? Boolean, asyncLeaveExclusive? Boolean }
    Flowable in [ServiceTask] {
        type? Usually(&["external-worker", "http", "mail", "dmn", "shell", "send-event", "case", "camel"]), topic? String,
        class? String, delegateExpression? String, expression? String, resultVariableName? String, resultVariable? String,
        useLocalScopeForResultVariable? Boolean, storeResultVariableAsTransient? Boolean, triggerable? Boolean,
        parallelInSameTransaction? Boolean, caseDefinitionKey? String, caseInstanceName? String,
    }
    Flowable in [SendTask] { type? Usually(&["mail", "camel"]) }
    Flowable in [ServiceTask, UserTask] { extensionId? String }
    Flowable in [ServiceTask, UserTask, ScriptTask, ReceiveTask, SequenceFlow] { skipExpression? String }
    Flowable in [ServiceTask, ScriptTask] { doNotIncludeVariables? Boolean }
    Flowable in [ScriptTask] { resultVariable? String, resultVariableName? String, autoStoreVariables? Boolean }
    Flowable in [BusinessRuleTask] { class? String, ruleVariablesInput? String, rules? String, exclude? Boolean, resultVariable? String }
    Flowable in [UserTask] {
        assignee? String, owner? String, candidateUsers? String, candidateGroups? String, dueDate? String, priority? String,
        category? String, taskIdVariableName? String, taskCompleterVariableName? String,
    }
    Flowable in [UserTask, TimerEventDefinition] { businessCalendarName? String }
    Flowable in [UserTask, StartEvent, ServiceTask] { formKey? String, formFieldValidation? String }
    Flowable in [UserTask, StartEvent, ServiceTask, CallActivity] { sameDeployment? Boolean }
    Flowable in [StartEvent] { initiator? String }
    Flowable in [CallActivity] {
        calledElementType? Usually(&["key", "id"]), calledElementBinding? Usually(&["deployment"]), inheritVariables? Boolean,
        processInstanceName? String, useLocalScopeForOutParameters? Boolean, completeAsync? Boolean,
    }
    Flowable in [CallActivity, ServiceTask] {
        businessKey? String, inheritBusinessKey? Boolean, fallbackToDefaultTenant? Boolean, idVariableName? String,
    }
    Flowable in [MultiInstanceLoopCharacteristics] {
        collection? String, elementVariable? String, elementIndexVariable? String, noWaitStatesAsyncLeave? Boolean,
    }
    Flowable in [Signal] { scope? Usually(&["global", "processInstance"]) }
    Flowable in [SignalEventDefinition] { signalExpression? String, async? Boolean }
    Flowable in [MessageEventDefinition] { messageExpression? String }
    Flowable in [ErrorEventDefinition] { errorVariableName? String, errorVariableTransient? Boolean, errorVariableLocalScope? Boolean }
    Flowable in [TerminateEventDefinition] { terminateAll? Boolean, terminateMultiInstance? Boolean }
    Flowable in [TimeCycle] { endDate? String }
};

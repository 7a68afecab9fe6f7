//! Every element of BPMN 2.0, its diagram interchange, Camunda 7, Camunda 8 and Flowable. See `notation` for how to read a row.

use Kind::*;

use super::ValueType::{Boolean, Id, IdRef, Integer, Key, Number, OneOf, QName, String, TypeName, Usually};
use super::{AttributeSpec, Row, Slot, ValueType};
use crate::Namespace;

const IMPLEMENTATION: ValueType = Usually(&["##unspecified", "##WebService"]);
const BINDING: ValueType = Usually(&["latest", "deployment", "versionTag"]);
const TRANSACTION_STATE: ValueType = Usually(&["before-commit", "committed", "rolled-back"]);

kinds! {
    Other {
        /// An element that is not in the table.
        Unknown;
        // What Camunda 7 and Flowable both have from Activiti. The element of each extends one of these.
        ExecutionListener;
        TaskListener;
        InlineScript;
        InjectedField;
        FieldString;
        FieldExpression;
        InMapping: CamundaVariableMapping;
        OutMapping: CamundaVariableMapping;
        FormProperty;
        NamedValue;
        RetryCycle;
    }
    Bpmn {
        /// The root of a BPMN file.
        Definitions "definitions" {
            id? Id, name? String, targetNamespace! String, expressionLanguage? String, typeLanguage? String,
            exporter? String, exporterVersion? String,
        } [Import*, Extension*, RootElement*, Diagram*, Relationship*];
        /// Makes the definitions of another file available under a namespace.
        Import "import" { namespace! String, location! String, importType! String };
        Extension "extension" { definition? TypeName, mustUnderstand? Boolean } [Documentation*];
        BaseElement { id? Id } [Documentation*, ExtensionElements?];
        /// Notes for readers. They are not drawn.
        Documentation "documentation" (String) { id? Id, textFormat? String };
        /// Holds the settings of engines and modelers.
        ExtensionElements "extensionElements";
        Relationship "relationship": BaseElement { type! String, direction? OneOf(&["None", "Forward", "Backward", "Both"]) } [Source+, Target+];
        Expression "expression": BaseElement (String);
        FormalExpression "formalExpression": Expression { language? String, evaluatesToTypeRef? TypeName };
        Auditing "auditing": BaseElement;
        Monitoring "monitoring": BaseElement;

        RootElement: BaseElement;
        /// What a message event, send task or receive task sends or waits for.
        Message "message": RootElement { name? String, itemRef? QName(ItemDefinition) };
        /// A broadcast, which every waiting signal event of its name receives.
        Signal "signal": RootElement { name? String, structureRef? QName(ItemDefinition) };
        /// A business error. Error events throw and catch it by its code.
        Error "error": RootElement { name? String, errorCode? String, structureRef? QName(ItemDefinition) };
        /// A call for attention to an enclosing scope, which unlike an error need not stop the work.
        Escalation "escalation": RootElement { name? String, escalationCode? String, structureRef? QName(ItemDefinition) };
        /// The type of a piece of data.
        ItemDefinition "itemDefinition": RootElement { structureRef? TypeName, isCollection? Boolean, itemKind? OneOf(&["Information", "Physical"]) };
        Category "category": RootElement { name? String } [CategoryValue*];
        /// The name of a group.
        CategoryValue "categoryValue": BaseElement { value? String };
        Interface "interface": RootElement { name! String, implementationRef? TypeName } [Operation+];
        Operation "operation": BaseElement { name! String, implementationRef? TypeName } [InMessageRef!, OutMessageRef?, ErrorRef*];
        EndPoint "endPoint": RootElement;
        Resource "resource": RootElement { name! String } [ResourceParameter*];
        ResourceParameter "resourceParameter": BaseElement { name? String, type? TypeName, isRequired? Boolean };
        PartnerEntity "partnerEntity": RootElement { name? String } [ParticipantRef*];
        PartnerRole "partnerRole": RootElement { name? String } [ParticipantRef*];

        CallableElement: RootElement { name? String } [SupportedInterfaceRef*, IoSpecification?, IoBinding*];
        /// A flow of work. An engine deploys it if `isExecutable` is true.
        Process "process": CallableElement {
            processType? OneOf(&["None", "Public", "Private"]), isClosed? Boolean, isExecutable? Boolean,
            definitionalCollaborationRef? QName(Collaboration),
        } [Auditing?, Monitoring?, Property*, LaneSet*, FlowElement*, Artifact*, ResourceRole*, CorrelationSubscription*, Supports*];
        GlobalTask "globalTask": CallableElement [ResourceRole*];
        GlobalBusinessRuleTask "globalBusinessRuleTask": GlobalTask { implementation? IMPLEMENTATION };
        GlobalManualTask "globalManualTask": GlobalTask;
        GlobalScriptTask "globalScriptTask": GlobalTask { scriptLanguage? String } [Script?];
        GlobalUserTask "globalUserTask": GlobalTask { implementation? IMPLEMENTATION } [Rendering*];
        /// The lanes of a process.
        LaneSet "laneSet": BaseElement { name? String } [Lane*];
        /// The lanes inside a lane.
        ChildLaneSet "childLaneSet" = LaneSet;
        /// A band that shows who does the work. It does not change how the process runs.
        Lane "lane": BaseElement { name? String, partitionElementRef? QName(BaseElement) } [PartitionElement?, FlowNodeRef*, ChildLaneSet?];
        PartitionElement "partitionElement" = BaseElement;

        FlowElement: BaseElement { name? String } [Auditing?, Monitoring?, CategoryValueRef*];
        FlowNode: FlowElement [Incoming*, Outgoing*];
        /// Leads from one node to the next, within one process or sub-process.
        SequenceFlow "sequenceFlow": FlowElement { sourceRef! IdRef(FlowNode), targetRef! IdRef(FlowNode), isImmediate? Boolean } [ConditionExpression?];
        /// The flow is taken only if this is true.
        ConditionExpression "conditionExpression" = Expression;

        Activity: FlowNode { isForCompensation? Boolean, startQuantity? Integer, completionQuantity? Integer, default? IdRef(SequenceFlow) }
            [IoSpecification?, Property*, DataInputAssociation*, DataOutputAssociation*, ResourceRole*, LoopCharacteristics?];
        /// A piece of work of no stated type. Engines pass straight through it.
        Task "task": Activity;
        /// Work that a person does in a task list. The process waits until it is completed.
        UserTask "userTask": Task { implementation? IMPLEMENTATION } [Rendering*];
        /// Work that software does.
        ServiceTask "serviceTask": Task { implementation? IMPLEMENTATION, operationRef? QName(Operation) };
        /// Sends a message to another participant.
        SendTask "sendTask": Task { implementation? IMPLEMENTATION, messageRef? QName(Message), operationRef? QName(Operation) };
        /// Waits for a message.
        ReceiveTask "receiveTask": Task { implementation? IMPLEMENTATION, instantiate? Boolean, messageRef? QName(Message), operationRef? QName(Operation) };
        /// Work that a person does without software. Engines pass straight through it.
        ManualTask "manualTask": Task;
        /// Evaluates a decision.
        BusinessRuleTask "businessRuleTask": Task { implementation? IMPLEMENTATION };
        /// Runs a script in the engine.
        ScriptTask "scriptTask": Task { scriptFormat? String } [Script?];
        Script "script" (String);
        Rendering "rendering": BaseElement;
        /// Starts another process and waits for its end.
        CallActivity "callActivity": Activity { calledElement? Key(CallableElement) };
        /// An activity with a flow of its own. With `triggeredByEvent`, its start event starts it at any time.
        SubProcess "subProcess": Activity { triggeredByEvent? Boolean } [LaneSet*, FlowElement*, Artifact*];
        /// A sub-process whose activities run in any order, any number of times.
        AdHocSubProcess "adHocSubProcess": SubProcess { cancelRemainingInstances? Boolean, ordering? OneOf(&["Parallel", "Sequential"]) } [CompletionCondition?];
        /// A sub-process whose completed work is compensated if it is cancelled.
        Transaction "transaction": SubProcess { method? Usually(&["##Compensate", "##Image", "##Store"]) };

        LoopCharacteristics: BaseElement;
        /// Repeats the activity while a condition holds.
        StandardLoopCharacteristics "standardLoopCharacteristics": LoopCharacteristics { testBefore? Boolean, loopMaximum? Integer } [LoopCondition?];
        /// Runs the activity once for each item, all at once unless `isSequential` is true.
        MultiInstanceLoopCharacteristics "multiInstanceLoopCharacteristics": LoopCharacteristics {
            isSequential? Boolean, behavior? OneOf(&["None", "One", "All", "Complex"]),
            oneBehaviorEventRef? QName(EventDefinition), noneBehaviorEventRef? QName(EventDefinition),
        } [LoopCardinality?, LoopDataInputRef?, LoopDataOutputRef?, InputDataItem?, OutputDataItem?, ComplexBehaviorDefinition*, CompletionCondition?];
        LoopCondition "loopCondition" = Expression;
        /// How many instances to run.
        LoopCardinality "loopCardinality" = Expression;
        /// Ends the remaining work once it is true.
        CompletionCondition "completionCondition" = Expression;
        InputDataItem "inputDataItem" = DataInput;
        OutputDataItem "outputDataItem" = DataOutput;
        ComplexBehaviorDefinition "complexBehaviorDefinition": BaseElement [Condition!, BehaviorEvent?];
        BehaviorEvent "event" = ImplicitThrowEvent;

        ResourceRole "resourceRole": BaseElement { name? String } [ResourceRef?, ResourceParameterBinding*, ResourceAssignmentExpression?];
        Performer "performer": ResourceRole;
        /// Who does the task.
        HumanPerformer "humanPerformer": Performer;
        /// Who may claim the task.
        PotentialOwner "potentialOwner": HumanPerformer;
        ResourceParameterBinding "resourceParameterBinding": BaseElement { parameterRef! QName(ResourceParameter) } [Expression!];
        ResourceAssignmentExpression "resourceAssignmentExpression": BaseElement [Expression!];

        Gateway: FlowNode { gatewayDirection? OneOf(&["Unspecified", "Converging", "Diverging", "Mixed"]) };
        /// Takes the first flow whose condition is true, else the default. As a join, it does not wait.
        ExclusiveGateway "exclusiveGateway": Gateway { default? IdRef(SequenceFlow) };
        /// Takes all flows. As a join, it waits for all.
        ParallelGateway "parallelGateway": Gateway;
        /// Takes every flow whose condition is true. As a join, it waits for all that can still arrive.
        InclusiveGateway "inclusiveGateway": Gateway { default? IdRef(SequenceFlow) };
        /// Waits for the events after it, and takes the flow of the first that occurs.
        EventBasedGateway "eventBasedGateway": Gateway { instantiate? Boolean, eventGatewayType? OneOf(&["Exclusive", "Parallel"]) };
        /// Splits and joins by a condition of its own.
        ComplexGateway "complexGateway": Gateway { default? IdRef(SequenceFlow) } [ActivationCondition?];
        ActivationCondition "activationCondition" = Expression;

        Event: FlowNode [Property*];
        CatchEvent: Event { parallelMultiple? Boolean } [DataOutput*, DataOutputAssociation*, OutputSet?, EventDefinition*, EventDefinitionRef*];
        ThrowEvent: Event [DataInput*, DataInputAssociation*, InputSet?, EventDefinition*, EventDefinitionRef*];
        /// Where a process or sub-process begins.
        StartEvent "startEvent": CatchEvent { isInterrupting? Boolean };
        /// Waits for its trigger.
        IntermediateCatchEvent "intermediateCatchEvent": CatchEvent;
        /// Reacts to its trigger while its host runs, and stops the host unless `cancelActivity` is false.
        BoundaryEvent "boundaryEvent": CatchEvent { cancelActivity? Boolean, attachedToRef! QName(Activity) };
        /// Raises its trigger, or marks a milestone, and goes on.
        IntermediateThrowEvent "intermediateThrowEvent": ThrowEvent;
        /// Where a path ends.
        EndEvent "endEvent": ThrowEvent;
        ImplicitThrowEvent "implicitThrowEvent": ThrowEvent;

        EventDefinition: RootElement;
        /// Sends or waits for a message.
        MessageEventDefinition "messageEventDefinition": EventDefinition { messageRef? QName(Message) } [OperationRef?];
        /// Fires at a date, after a duration, or in a cycle.
        TimerEventDefinition "timerEventDefinition": EventDefinition [TimeDate?, TimeDuration?, TimeCycle?];
        /// Broadcasts or waits for a signal.
        SignalEventDefinition "signalEventDefinition": EventDefinition { signalRef? QName(Signal) };
        /// Throws or catches an error. Without `errorRef` it catches any.
        ErrorEventDefinition "errorEventDefinition": EventDefinition { errorRef? QName(Error) };
        /// Throws or catches an escalation. Without `escalationRef` it catches any.
        EscalationEventDefinition "escalationEventDefinition": EventDefinition { escalationRef? QName(Escalation) };
        /// Fires when its condition becomes true.
        ConditionalEventDefinition "conditionalEventDefinition": EventDefinition [Condition!];
        /// Jumps from the throwing link to the catching one of the same name.
        LinkEventDefinition "linkEventDefinition": EventDefinition { name! String } [Source*, Target?];
        /// Undoes completed activities through their compensation handlers.
        CompensateEventDefinition "compensateEventDefinition": EventDefinition { waitForCompletion? Boolean, activityRef? QName(Activity) };
        /// Cancels a transaction, or reacts to that.
        CancelEventDefinition "cancelEventDefinition": EventDefinition;
        /// Ends all other paths of its scope too.
        TerminateEventDefinition "terminateEventDefinition": EventDefinition;
        /// A point in time, such as `2030-01-31T09:00:00Z`.
        TimeDate "timeDate" = Expression;
        /// A span of time, such as `PT15M` or `P2D`.
        TimeDuration "timeDuration" = Expression;
        /// A repetition, such as `R3/PT10M`, or a cron expression.
        TimeCycle "timeCycle" = Expression;
        Condition "condition" = Expression;

        /// Data that lives as long as its process. A `dataObjectReference` draws it.
        DataObject "dataObject": FlowElement { itemSubjectRef? QName(ItemDefinition), isCollection? Boolean } [DataState?];
        /// Shows a data object in the diagram.
        DataObjectReference "dataObjectReference": FlowElement { itemSubjectRef? QName(ItemDefinition), dataObjectRef? IdRef(DataObject) } [DataState?];
        /// Data that outlives the process.
        DataStore "dataStore": RootElement { name? String, capacity? Integer, isUnlimited? Boolean, itemSubjectRef? QName(ItemDefinition) } [DataState?];
        /// Shows a data store in the diagram.
        DataStoreReference "dataStoreReference": FlowElement { itemSubjectRef? QName(ItemDefinition), dataStoreRef? QName(DataStore) } [DataState?];
        DataState "dataState": BaseElement { name? String };
        Property "property": BaseElement { name? String, itemSubjectRef? QName(ItemDefinition) } [DataState?];
        DataInput "dataInput": BaseElement { name? String, itemSubjectRef? QName(ItemDefinition), isCollection? Boolean } [DataState?];
        DataOutput "dataOutput": BaseElement { name? String, itemSubjectRef? QName(ItemDefinition), isCollection? Boolean } [DataState?];
        IoSpecification "ioSpecification": BaseElement [DataInput*, DataOutput*, InputSet+, OutputSet+];
        IoBinding "ioBinding": BaseElement { operationRef! QName(Operation), inputDataRef! IdRef(BaseElement), outputDataRef! IdRef(BaseElement) };
        InputSet "inputSet": BaseElement { name? String } [DataInputRefs*, OptionalInputRefs*, WhileExecutingInputRefs*, OutputSetRefs*];
        OutputSet "outputSet": BaseElement { name? String } [DataOutputRefs*, OptionalOutputRefs*, WhileExecutingOutputRefs*, InputSetRefs*];
        DataAssociation: BaseElement [SourceRef*, TargetRef!, Transformation?, Assignment*];
        /// Shows that a node reads data.
        DataInputAssociation "dataInputAssociation": DataAssociation;
        /// Shows that a node writes data.
        DataOutputAssociation "dataOutputAssociation": DataAssociation;
        Transformation "transformation" = FormalExpression;
        Assignment "assignment": BaseElement [From!, To!];
        From "from" = Expression;
        To "to" = Expression;

        Artifact: BaseElement;
        /// A note in the diagram. An association ties it to an element.
        TextAnnotation "textAnnotation": Artifact { textFormat? String } [Text?];
        Text "text" (String);
        /// A dotted line to an annotation, or from a compensation event to its handler.
        Association "association": Artifact { sourceRef! QName(BaseElement), targetRef! QName(BaseElement), associationDirection? OneOf(&["None", "One", "Both"]) };
        /// A box around elements that belong together. It does not change how the process runs.
        Group "group": Artifact { categoryValueRef? QName(CategoryValue) };

        /// The pools of a diagram, and the messages between them.
        Collaboration "collaboration": RootElement { name? String, isClosed? Boolean } [
            Participant*, MessageFlow*, Artifact*, ConversationNode*, ConversationAssociation*, ParticipantAssociation*,
            MessageFlowAssociation*, CorrelationKey*, ChoreographyRef*, ConversationLink*,
        ];
        /// A pool. Without `processRef` it is a black box.
        Participant "participant": BaseElement { name? String, processRef? QName(Process) } [InterfaceRef*, EndPointRef*, ParticipantMultiplicity?];
        ParticipantMultiplicity "participantMultiplicity": BaseElement { minimum? Integer, maximum? Integer };
        ParticipantAssociation "participantAssociation": BaseElement [InnerParticipantRef!, OuterParticipantRef!];
        /// A message from one pool to another.
        MessageFlow "messageFlow": BaseElement { name? String, sourceRef! QName(BaseElement), targetRef! QName(BaseElement), messageRef? QName(Message) };
        MessageFlowAssociation "messageFlowAssociation": BaseElement { innerMessageFlowRef! QName(MessageFlow), outerMessageFlowRef! QName(MessageFlow) };
        CorrelationKey "correlationKey": BaseElement { name? String } [CorrelationPropertyRef*];
        CorrelationProperty "correlationProperty": RootElement { name? String, type? TypeName } [CorrelationPropertyRetrievalExpression+];
        CorrelationPropertyRetrievalExpression "correlationPropertyRetrievalExpression": BaseElement { messageRef! QName(Message) } [MessagePath!];
        CorrelationSubscription "correlationSubscription": BaseElement { correlationKeyRef! QName(CorrelationKey) } [CorrelationPropertyBinding*];
        CorrelationPropertyBinding "correlationPropertyBinding": BaseElement { correlationPropertyRef! QName(CorrelationProperty) } [DataPath!];
        MessagePath "messagePath" = FormalExpression;
        DataPath "dataPath" = FormalExpression;

        ConversationNode: BaseElement { name? String } [ParticipantRef*, MessageFlowRef*, CorrelationKey*];
        Conversation "conversation": ConversationNode;
        SubConversation "subConversation": ConversationNode [ConversationNode*];
        CallConversation "callConversation": ConversationNode { calledCollaborationRef? QName(Collaboration) } [ParticipantAssociation*];
        GlobalConversation "globalConversation": Collaboration;
        ConversationLink "conversationLink": BaseElement { name? String, sourceRef! QName(BaseElement), targetRef! QName(BaseElement) };
        ConversationAssociation "conversationAssociation": BaseElement { innerConversationNodeRef! QName(ConversationNode), outerConversationNodeRef! QName(ConversationNode) };
        Choreography "choreography": Collaboration [FlowElement*];
        GlobalChoreographyTask "globalChoreographyTask": Choreography { initiatingParticipantRef? QName(Participant) };
        ChoreographyActivity: FlowNode {
            initiatingParticipantRef! QName(Participant),
            loopType? OneOf(&["None", "Standard", "MultiInstanceSequential", "MultiInstanceParallel"]),
        } [ParticipantRef 2, CorrelationKey*];
        ChoreographyTask "choreographyTask": ChoreographyActivity [MessageFlowRef+];
        SubChoreography "subChoreography": ChoreographyActivity [FlowElement*, Artifact*];
        CallChoreography "callChoreography": ChoreographyActivity { calledChoreographyRef? QName(Choreography) } [ParticipantAssociation*];

        /// Lists a flow that enters this node. The flow's own `targetRef` is what counts.
        Incoming "incoming" (QName(SequenceFlow));
        /// Lists a flow that leaves this node. The flow's own `sourceRef` is what counts.
        Outgoing "outgoing" (QName(SequenceFlow));
        /// Puts a node into this lane.
        FlowNodeRef "flowNodeRef" (IdRef(FlowNode));
        SourceRef "sourceRef" (IdRef(BaseElement));
        TargetRef "targetRef" (IdRef(BaseElement));
        Source "source" (QName(BaseElement));
        Target "target" (QName(BaseElement));
        CategoryValueRef "categoryValueRef" (QName(CategoryValue));
        EventDefinitionRef "eventDefinitionRef" (QName(EventDefinition));
        OperationRef "operationRef" (QName(Operation));
        InMessageRef "inMessageRef" (QName(Message));
        OutMessageRef "outMessageRef" (QName(Message));
        ErrorRef "errorRef" (QName(Error));
        InterfaceRef "interfaceRef" (QName(Interface));
        SupportedInterfaceRef "supportedInterfaceRef" (QName(Interface));
        Supports "supports" (QName(Process));
        EndPointRef "endPointRef" (QName(EndPoint));
        ResourceRef "resourceRef" (QName(Resource));
        ParticipantRef "participantRef" (QName(Participant));
        InnerParticipantRef "innerParticipantRef" (QName(Participant));
        OuterParticipantRef "outerParticipantRef" (QName(Participant));
        MessageFlowRef "messageFlowRef" (QName(MessageFlow));
        ChoreographyRef "choreographyRef" (QName(Choreography));
        CorrelationPropertyRef "correlationPropertyRef" (QName(CorrelationProperty));
        // Engines read these two as the names of variables.
        LoopDataInputRef "loopDataInputRef" (Key(BaseElement));
        LoopDataOutputRef "loopDataOutputRef" (Key(BaseElement));
        DataInputRefs "dataInputRefs" (IdRef(DataInput));
        OptionalInputRefs "optionalInputRefs" (IdRef(DataInput));
        WhileExecutingInputRefs "whileExecutingInputRefs" (IdRef(DataInput));
        InputSetRefs "inputSetRefs" (IdRef(InputSet));
        DataOutputRefs "dataOutputRefs" (IdRef(DataOutput));
        OptionalOutputRefs "optionalOutputRefs" (IdRef(DataOutput));
        WhileExecutingOutputRefs "whileExecutingOutputRefs" (IdRef(DataOutput));
        OutputSetRefs "outputSetRefs" (IdRef(OutputSet));
    }
    BpmnDi {
        /// One picture of a process or collaboration.
        Diagram "BPMNDiagram" { id? Id, name? String, documentation? String, resolution? Number } [Plane!, LabelStyle*];
        /// The shapes and edges of a diagram.
        Plane "BPMNPlane" = DiagramElement { bpmnElement? QName(BaseElement) } [DiagramElement*];
        /// Where an element is drawn.
        Shape "BPMNShape": DiagramElement {
            bpmnElement? QName(BaseElement), isHorizontal? Boolean, isExpanded? Boolean, isMarkerVisible? Boolean,
            isMessageVisible? Boolean, choreographyActivityShape? QName(Shape),
            participantBandKind? OneOf(&[
                "top_initiating", "middle_initiating", "bottom_initiating",
                "top_non_initiating", "middle_non_initiating", "bottom_non_initiating",
            ]),
        } [Bounds!, Label?];
        /// The line of a flow or association.
        Edge "BPMNEdge": DiagramElement {
            bpmnElement? QName(BaseElement), sourceElement? QName(DiagramElement), targetElement? QName(DiagramElement),
            messageVisibleKind? OneOf(&["initiating", "non_initiating"]),
        } [Waypoint 2, Label?];
        /// Where the name is drawn.
        Label "BPMNLabel" = DiagramElement { labelStyle? QName(LabelStyle) } [Bounds?];
        LabelStyle "BPMNLabelStyle" { id? Id } [Font!];
    }
    Di {
        DiagramElement { id? Id } [DiExtension?];
        DiExtension "extension";
        /// A point that the line passes through.
        Waypoint "waypoint" { x! Number, y! Number };
    }
    Dc {
        /// A box, from its top left corner.
        Bounds "Bounds" { x! Number, y! Number, width! Number, height! Number };
        Font "Font" { name? String, size? Number, isBold? Boolean, isItalic? Boolean, isUnderline? Boolean, isStrikeThrough? Boolean };
    }
    Camunda {
        /// Sets local variables before an element runs, and passes results on after it.
        CamundaInputOutput "inputOutput" in [FlowNode] [CamundaInputParameter*, CamundaOutputParameter*];
        CamundaParameter (String) { name! String } [CamundaScript?, CamundaList?, CamundaMap?];
        /// A local variable, set before the element runs.
        CamundaInputParameter "inputParameter": CamundaParameter;
        /// A variable of the enclosing scope, set after the element has run.
        CamundaOutputParameter "outputParameter": CamundaParameter;
        CamundaList "list" [CamundaValue*, CamundaScript*, CamundaList*, CamundaMap*];
        CamundaMap "map" [CamundaEntry*];
        CamundaEntry "entry" (String) { key! String } [CamundaScript?, CamundaList?, CamundaMap?];
        CamundaValue "value": NamedValue (String) { id? String, name? String };
        CamundaScript "script": InlineScript (String) { scriptFormat! String, resource? String };
        CamundaVariableMapping { source? String, sourceExpression? String, target? String, businessKey? String, local? Boolean, variables? Usually(&["all"]) };
        /// Passes variables to the called process, or with the signal.
        CamundaIn "in": InMapping in [CallActivity, SignalEventDefinition];
        /// Takes variables back from the called process.
        CamundaOut "out": OutMapping in [CallActivity];
        /// Runs code when an element starts or ends, or a flow is taken.
        CamundaExecutionListener "executionListener": ExecutionListener in [Process, FlowNode, SequenceFlow] {
            event? Usually(&["start", "end", "take"]), class? String, expression? String, delegateExpression? String,
        } [CamundaScript?, CamundaField*];
        /// Runs code when a user task changes.
        CamundaTaskListener "taskListener": TaskListener in [UserTask] {
            event! Usually(&["create", "assignment", "update", "complete", "delete", "timeout"]), id? String, class? String,
            expression? String, delegateExpression? String,
        } [CamundaScript?, CamundaField*, TimerEventDefinition?];
        /// A value that is injected into a delegate.
        CamundaField "field": InjectedField in [ServiceTask, SendTask, BusinessRuleTask, MessageEventDefinition] {
            name! String, stringValue? String, expression? String,
        } [CamundaString?, CamundaExpression?];
        CamundaString "string": FieldString (String);
        CamundaExpression "expression": FieldExpression (String);
        /// Calls an HTTP or SOAP service without Java code.
        CamundaConnector "connector" in [ServiceTask, SendTask, BusinessRuleTask, MessageEventDefinition] [CamundaInputOutput?, CamundaConnectorId?];
        CamundaConnectorId "connectorId" (String);
        /// Turns a failure of an external task into a BPMN error.
        CamundaErrorEventDefinition "errorEventDefinition" in [ServiceTask] {
            id? String, errorRef? QName(Error), expression? String, errorCodeVariable? String, errorMessageVariable? String,
        };
        /// How often, and how far apart, a failed job is retried, such as `R3/PT5M`.
        CamundaFailedJobRetryTimeCycle "failedJobRetryTimeCycle": RetryCycle (String) in [FlowNode, MultiInstanceLoopCharacteristics];
        /// Names and values that the engine keeps but does not read.
        CamundaProperties "properties" in [BaseElement] [CamundaProperty*];
        CamundaProperty "property" { id? String, name? String, value? String };
        /// The fields of a generated form.
        CamundaFormData "formData" in [StartEvent, UserTask] { businessKey? String } [CamundaFormField*];
        CamundaFormField "formField" {
            id! String, label? String, type! Usually(&["string", "long", "date", "boolean", "enum"]), datePattern? String, defaultValue? String,
        } [CamundaProperties?, CamundaValidation?, CamundaValue*];
        CamundaValidation "validation" [CamundaConstraint*];
        CamundaConstraint "constraint" { name! Usually(&["required", "readonly", "min", "max", "minlength", "maxlength", "validator"]), config? String };
        CamundaFormProperty "formProperty": FormProperty in [StartEvent, UserTask] {
            id! String, name? String, type? String, required? Boolean, readable? Boolean, writable? Boolean, variable? String,
            expression? String, datePattern? String, default? String,
        } [CamundaValue*];
        CamundaPotentialStarter "potentialStarter" in [Process] [ResourceAssignmentExpression?];
    }
    Zeebe {
        /// The type of job that workers fetch for this element.
        ZeebeTaskDefinition "taskDefinition" in [ServiceTask, SendTask, BusinessRuleTask, ScriptTask, EndEvent, IntermediateThrowEvent, AdHocSubProcess] {
            type! String, retries? String,
        };
        /// Sets local variables before an element runs, and passes results on after it.
        ZeebeIoMapping "ioMapping" in [Activity, Event] [ZeebeInput*, ZeebeOutput*];
        /// A local variable, set before the element runs.
        ZeebeInput "input" { source? String, target! String, modelerConfigurationTemplate? String, modelerConfigurationName? String };
        /// A variable of the enclosing scope, set after the element has run.
        ZeebeOutput "output" { source! String, target! String };
        /// Fixed values that a worker gets with each job.
        ZeebeTaskHeaders "taskHeaders" in [ServiceTask, SendTask, BusinessRuleTask, ScriptTask, UserTask, EndEvent, IntermediateThrowEvent, AdHocSubProcess] [ZeebeHeader*];
        ZeebeHeader "header" { key! String, value? String, id? String };
        /// The key by which a message finds its process instance.
        ZeebeSubscription "subscription" in [Message] { correlationKey! String };
        ZeebePublishMessage "publishMessage" in [SendTask, MessageEventDefinition] { correlationKey! String, messageId? String, timeToLive? String };
        /// The collection that a multi-instance activity runs over.
        ZeebeLoopCharacteristics "loopCharacteristics" in [MultiInstanceLoopCharacteristics] {
            inputCollection! String, inputElement? String, outputCollection? String, outputElement? String,
        };
        /// The process that a call activity starts.
        ZeebeCalledElement "calledElement" in [CallActivity] {
            processId! Key(Process), propagateAllChildVariables? Boolean, propagateAllParentVariables? Boolean,
            bindingType? BINDING, versionTag? String, businessId? String,
        };
        /// The DMN decision that a business rule task evaluates.
        ZeebeCalledDecision "calledDecision" in [BusinessRuleTask] { decisionId! String, resultVariable! String, bindingType? BINDING, versionTag? String };
        /// The FEEL expression that a script task evaluates.
        ZeebeScript "script" in [ScriptTask] { expression! String, resultVariable! String };
        /// Lets the engine manage the user task, in place of a job worker.
        ZeebeUserTask "userTask" in [UserTask];
        /// The form that is shown.
        ZeebeFormDefinition "formDefinition" in [UserTask, StartEvent] {
            formId? String, formKey? String, externalReference? String, bindingType? BINDING, versionTag? String,
        };
        /// A form that is stored in this file.
        ZeebeUserTaskForm "userTaskForm" (String) in [Process] { id? String };
        /// Who does, or may claim, the task.
        ZeebeAssignmentDefinition "assignmentDefinition" in [UserTask] { assignee? String, candidateGroups? String, candidateUsers? String };
        ZeebeTaskSchedule "taskSchedule" in [UserTask] { dueDate? String, followUpDate? String };
        /// How urgent the task is, from 0 to 100.
        ZeebePriorityDefinition "priorityDefinition" in [UserTask] { priority? String };
        ZeebeJobPriorityDefinition "jobPriorityDefinition" in [Process, Task, EndEvent, IntermediateThrowEvent, AdHocSubProcess] { priority? String };
        /// Jobs that run when an element starts or ends.
        ZeebeExecutionListeners "executionListeners" in [Process, FlowNode] [ZeebeExecutionListener*];
        ZeebeExecutionListener "executionListener" { eventType! Usually(&["start", "end", "beforeAll", "cancel"]), type! String, retries? String } [ZeebeTaskHeaders?];
        /// Jobs that run when a user task changes.
        ZeebeTaskListeners "taskListeners" in [UserTask] [ZeebeTaskListener*];
        ZeebeTaskListener "taskListener" {
            eventType! Usually(&["creating", "assigning", "updating", "completing", "canceling"]), type! String, retries? String,
        };
        ZeebeLinkedResources "linkedResources" in [ServiceTask] [ZeebeLinkedResource*];
        ZeebeLinkedResource "linkedResource" { resourceId! String, resourceType! String, bindingType? BINDING, linkName? String, versionTag? String };
        /// A name for this version of the process, which callers can bind to.
        ZeebeVersionTag "versionTag" in [Process] { value? String };
        /// Which activities of an ad-hoc sub-process start, and what it collects from them.
        ZeebeAdHoc "adHoc" in [AdHocSubProcess] { activeElementsCollection? String, outputCollection? String, outputElement? String };
        ZeebeAgentDefinition "agentDefinition" in [ServiceTask, AdHocSubProcess] { agentType! Usually(&["aiAgentTask", "aiAgentSubProcess", "external"]) };
        /// Which changes of variables make the engine test the condition.
        ZeebeConditionalFilter "conditionalFilter" in [ConditionalEventDefinition] { variableNames? String, variableEvents? String };
        /// Names and values that the engine keeps but does not read.
        ZeebeProperties "properties" in [BaseElement] [ZeebeProperty*];
        ZeebeProperty "property" { name? String, value? String, modelerConfigurationTemplate? String, modelerConfigurationName? String };
    }
    Flowable {
        /// Runs code when an element starts or ends, or a flow is taken.
        FlowableExecutionListener "executionListener": ExecutionListener in [Process, FlowNode, SequenceFlow] {
            event? Usually(&["start", "end", "take"]), class? String, expression? String, delegateExpression? String,
            type? Usually(&["script"]), onTransaction? TRANSACTION_STATE, customPropertiesResolverClass? String,
            customPropertiesResolverExpression? String, customPropertiesResolverDelegateExpression? String,
        } [FlowableScript?, FlowableField*];
        /// Runs code when a user task changes.
        FlowableTaskListener "taskListener": TaskListener in [UserTask] {
            event! Usually(&["create", "assignment", "complete", "delete", "all"]), id? String, class? String, expression? String,
            delegateExpression? String, type? Usually(&["script"]), onTransaction? TRANSACTION_STATE,
            customPropertiesResolverClass? String, customPropertiesResolverExpression? String,
            customPropertiesResolverDelegateExpression? String,
        } [FlowableScript?, FlowableField*];
        /// Runs code, or throws an event, when the engine reports something of this process.
        FlowableEventListener "eventListener" in [Process] {
            events? String, class? String, delegateExpression? String, onTransaction? TRANSACTION_STATE,
            entityType? Usually(&["attachment", "comment", "execution", "identity-link", "job", "process-definition", "process-instance", "task"]),
            throwEvent? Usually(&["signal", "globalSignal", "message", "error"]), signalName? String, messageName? String, errorCode? String,
        };
        /// What a listener or handler with `type="script"` runs.
        FlowableScript "script": InlineScript (String) { language! String, resultVariable? String };
        /// A value that is injected into a delegate, or a setting of a mail, shell, HTTP or decision task.
        FlowableField "field": InjectedField in [ServiceTask, SendTask] {
            name! String, stringValue? String, expression? String,
        } [FlowableString?, FlowableExpression?];
        FlowableString "string": FieldString (String);
        FlowableExpression "expression": FieldExpression (String);
        /// Passes a variable to the called process, case or script, or stores a value of the error that is caught.
        FlowableIn "in": InMapping in [CallActivity, ServiceTask, ScriptTask, CatchEvent] { transient? Boolean };
        /// Takes a variable back from the called process or case, or sends one with the error or signal.
        FlowableOut "out": OutMapping in [CallActivity, ServiceTask, ThrowEvent] { transient? Boolean };
        /// A field of a generated form.
        FlowableFormProperty "formProperty": FormProperty in [StartEvent, UserTask] {
            id! String, name? String, type? Usually(&["string", "long", "double", "date", "boolean", "enum"]), required? Boolean,
            readable? Boolean, writable? Boolean, variable? String, expression? String, datePattern? String, default? String,
        } [FlowableValue*];
        /// The first value of a data object, or a choice of a form field.
        FlowableValue "value": NamedValue (String) in [DataObject] { id? String, name? String };
        /// How often, and how far apart, a failed job is retried, such as `R3/PT5M`.
        FlowableFailedJobRetryTimeCycle "failedJobRetryTimeCycle": RetryCycle (String) in [Activity];
        /// Only executors that take this category run the element's jobs.
        FlowableJobCategory "jobCategory" (String) in [Process, FlowNode];
        /// Turns a Java exception of this class into a BPMN error. Without a class, it takes any other.
        FlowableMapException "mapException" (String) in [ServiceTask, CallActivity] {
            errorCode! String, includeChildExceptions? Boolean, rootCause? String,
        };
        FlowableHttpHandler { class? String, delegateExpression? String, type? Usually(&["script"]) } [FlowableScript?, FlowableField*];
        /// Changes the request of an HTTP task before it is sent.
        FlowableHttpRequestHandler "httpRequestHandler": FlowableHttpHandler in [ServiceTask];
        /// Reads the response of an HTTP task.
        FlowableHttpResponseHandler "httpResponseHandler": FlowableHttpHandler in [ServiceTask];

        FlowableTrigger;
        /// The key of the event in the event registry that is awaited or sent.
        FlowableEventType "eventType": FlowableTrigger (String) in [CatchEvent, ReceiveTask, ServiceTask];
        /// Fires when a variable is set.
        FlowableVariableListenerEventDefinition "variableListenerEventDefinition": FlowableTrigger in [CatchEvent] {
            variableName! String, variableChangeType? Usually(&["all", "create", "update", "createupdate"]),
        };
        /// The key of the event that a send event task awaits as its answer.
        FlowableTriggerEventType "triggerEventType" (String) in [ServiceTask];
        /// The channel on which a send event task sends.
        FlowableChannelKey "channelKey" (String) in [ServiceTask, CatchEvent, ReceiveTask];
        /// Sends the event within the engine, in place of a channel.
        FlowableSystemChannel "systemChannel" in [ServiceTask];
        /// With `true`, the event is sent at once, and not by a job.
        FlowableSendSynchronously "sendSynchronously" (Boolean) in [ServiceTask];
        FlowableStartEventCorrelationConfiguration "startEventCorrelationConfiguration"
            (Usually(&["storeAsUniqueReferenceId", "manualSubscription"])) in [StartEvent];
        FlowableCorrelation { name! String, value! String };
        /// The value that a field of the event must have to reach this instance.
        FlowableEventCorrelationParameter "eventCorrelationParameter": FlowableCorrelation in [CatchEvent, ReceiveTask];
        /// The value that a field of the answer must have to reach this instance.
        FlowableTriggerEventCorrelationParameter "triggerEventCorrelationParameter": FlowableCorrelation in [ServiceTask];
        FlowableParameter {
            source? String, sourceExpression? String, sourceType? String, target? String, targetExpression? String,
            targetType? String, transient? Boolean,
        };
        /// A field of the event that is sent.
        FlowableEventInParameter "eventInParameter": FlowableParameter in [ServiceTask];
        /// Stores a field of the event in a variable.
        FlowableEventOutParameter "eventOutParameter": FlowableParameter in [CatchEvent, ReceiveTask, ServiceTask];
        /// A variable that the worker gets. With one of these, it gets no other.
        FlowableExternalWorkerInParameter "externalWorkerInParameter": FlowableParameter in [ServiceTask];
        /// A variable that is taken from the worker. With one of these, no other is.
        FlowableExternalWorkerOutParameter "externalWorkerOutParameter": FlowableParameter in [ServiceTask];

        /// The items to run over, with the code that parses them.
        FlowableCollection "collection" in [MultiInstanceLoopCharacteristics] { class? String, delegateExpression? String } [FlowableString?, FlowableExpression?];
        /// Collects variables of all instances in one JSON array.
        FlowableVariableAggregation "variableAggregation" in [MultiInstanceLoopCharacteristics] {
            target? String, targetExpression? String, class? String, delegateExpression? String,
            storeAsTransientVariable? Boolean, createOverviewVariable? Boolean,
        } [FlowableVariable*];
        FlowableVariable "variable" = FlowableParameter;
        /// Who may start the process.
        FlowablePotentialStarter "potentialStarter" in [Process] [ResourceAssignmentExpression?];
        /// Links users or groups to the task in a role of your own.
        FlowableCustomResource "customResource" in [UserTask] { name? String } [ResourceAssignmentExpression?];
        /// The name and documentation in another language.
        FlowableLocalization "localization" in [Process, FlowElement] { locale! String, name? String } [FlowableDocumentation?];
        FlowableDocumentation "documentation" (String);
        /// How much history is kept of this process.
        FlowableHistoryLevel "historyLevel" (Usually(&["none", "instance", "task", "activity", "audit", "full"])) in [Process];
        /// With `true`, the element is kept in the history whatever the level.
        FlowableIncludeInHistory "includeInHistory" (Boolean) in [FlowNode];
    }
}

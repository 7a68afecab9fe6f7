//! The part of DMN's XML schema that tables, literal expressions and their requirements use.
//!
//! A row has the tags, their children in order, and their attributes. `?`, `*` and `+` count children, `|` separates
//! choices, and `!` marks a required attribute. What only some versions of DMN allow is allowed for all.

#[rustfmt::skip]
const ROWS: &[(&str, &str, &str)] = &[
    ("definitions",
        "… import* itemDefinition* decision|inputData|businessKnowledgeModel|knowledgeSource|decisionService* \
         textAnnotation|association|group* elementCollection* performanceIndicator|organizationUnit* DMNDI?",
        "… name! namespace! expressionLanguage typeLanguage exporter exporterVersion"),
    ("decision",
        "… question? allowedAnswers? variable? informationRequirement* knowledgeRequirement* authorityRequirement* \
         supportedObjective* impactedPerformanceIndicator* decisionMaker* decisionOwner* usingProcess* usingTask* \
         decisionTable|literalExpression|context|invocation|list|relation|functionDefinition|conditional|filter|for|every|some?",
        "… name!"),
    ("inputData", "… variable?", "… name!"),
    ("businessKnowledgeModel", "… variable? encapsulatedLogic? variable? knowledgeRequirement* authorityRequirement*", "… name!"),
    ("knowledgeSource", "… authorityRequirement* type? owner?", "… name! locationURI"),
    ("variable", "…", "… name! typeRef"),
    ("informationRequirement", "… requiredDecision|requiredInput", "…"),
    ("knowledgeRequirement", "… requiredKnowledge", "…"),
    ("authorityRequirement", "… requiredDecision|requiredInput|requiredAuthority", "…"),
    ("requiredDecision requiredInput requiredKnowledge requiredAuthority sourceRef targetRef", "", "href!"),
    ("decisionTable", "… input* output+ annotation* rule*", "… hitPolicy aggregation typeRef preferredOrientation outputLabel"),
    ("input", "… inputExpression inputValues?", "…"),
    ("output", "… outputValues? defaultOutputEntry?", "… name typeRef"),
    ("annotation", "", "name"),
    ("rule", "… inputEntry* outputEntry+ annotationEntry*", "…"),
    ("inputEntry inputValues outputValues", "… text", "… expressionLanguage typeRef"),
    ("literalExpression inputExpression outputEntry defaultOutputEntry", "… text|importedValues?", "… typeRef expressionLanguage"),
    ("annotationEntry", "text?", ""),
    ("textAnnotation", "… text?", "… textFormat"),
    ("association", "… sourceRef targetRef", "… associationDirection"),
];

/// What `…` stands for: the children and the attributes that most elements have.
const COMMON: [&str; 2] = ["description? extensionElements?", "id label"];

/// What an element may hold.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    children: &'static str,
    attributes: &'static str,
}

/// One place in the order of an element's children.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    choices: &'static str,
    pub is_required: bool,
    pub repeats: bool,
}

impl Shape {
    /// None for an element that holds text, and for one that is not described here.
    pub fn of(tag: &str) -> Option<Self> {
        let &(_, children, attributes) = ROWS.iter().find(|(tags, ..)| tags.split(' ').any(|known| known == tag))?;
        Some(Self { children, attributes })
    }

    pub fn slots(self) -> impl Iterator<Item = Slot> + Clone {
        words(self.children, COMMON[0]).map(|word| Slot {
            choices: word.trim_end_matches(['?', '*', '+']),
            is_required: !word.ends_with(['?', '*']),
            repeats: word.ends_with(['*', '+']),
        })
    }

    /// Each name, and whether it is required.
    pub fn attributes(self) -> impl Iterator<Item = (&'static str, bool)> + Clone {
        words(self.attributes, COMMON[1]).map(|word| (word.trim_end_matches('!'), word.ends_with('!')))
    }
}

impl Slot {
    pub fn tags(self) -> impl Iterator<Item = &'static str> + Clone {
        self.choices.split('|')
    }
}

/// All the values that an attribute may have, if they are few.
pub fn choices(attribute: &str) -> Option<Vec<&'static str>> {
    Some(match attribute {
        "hitPolicy" => crate::HitPolicy::ALL.map(crate::HitPolicy::name).into(),
        "aggregation" => crate::Aggregator::ALL.map(crate::Aggregator::name).into(),
        "preferredOrientation" => vec!["Rule-as-Row", "Rule-as-Column", "CrossTable"],
        "associationDirection" => vec!["None", "One", "Both"],
        _ => return None,
    })
}

fn words(row: &'static str, common: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    let (common, own) = row.strip_prefix('…').map_or(("", row), |own| (common, own));
    common.split_ascii_whitespace().chain(own.split_ascii_whitespace())
}

//! Random steps that suit a model. Most are valid; the rest must be refused properly.

use bpmn_ide::{Action, refactorings};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::reading::{Reading, Tag};
use crate::step::{Cursor, Step, analyse};

type Generator = fn(&mut Dice<'_>) -> Option<Step>;

/// Each with its name and its weight.
#[rustfmt::skip]
pub const GENERATORS: &[(&str, usize, Generator)] = &[
    ("add", 6, add), ("branch", 2, branch), ("boundary", 3, boundary), ("artifact", 3, artifact), ("frame", 3, frame),
    ("connect", 4, connect), ("remove", 5, remove), ("move", 4, relocate), ("retype", 3, retype), ("set", 5, set),
    ("ext", 2, ext), ("template", 2, template), ("split", 2, split), ("wrap", 2, wrap), ("order", 2, order),
    ("place", 2, place), ("align", 1, align), ("color", 1, color), ("route", 1, route), ("label", 1, label),
    ("space", 1, space), ("tidy", 1, tidy), ("compact", 1, compact),
    ("drag", 4, drag), ("shift", 1, shift), ("resize", 2, resize), ("bend", 1, bend),
    ("several", 3, several), ("layout", 1, |_| Some(Step::Layout)),
    ("fix", 5, fix), ("fixAll", 1, |dice| Some(Step::FixAll { risky: dice.rng.bool() })), ("refactor", 7, refactor),
];

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "Review", "Check stock", "Notify the customer", "Prüfen & freigeben", "Is \"total\" < 100?", "請求書を送る", "Ship 📦",
    "First line\nsecond line", "2nd reminder", "]]> -->", "",
    "Compare the delivery note with the order and the invoice, and record every difference found",
];
const ACTIVITIES: &[&str] =
    &["task", "userTask", "serviceTask", "scriptTask", "sendTask", "receiveTask", "callActivity", "subProcess"];
const GATEWAYS: &[&str] = &["exclusiveGateway", "parallelGateway", "inclusiveGateway", "eventBasedGateway"];
const EVENTS: &[&str] = &["intermediateCatchEvent:signal", "intermediateThrowEvent", "intermediateCatchEvent:message"];
const SIDES: &[&str] = &["left", "right", "top", "bottom"];

pub struct Dice<'a> {
    rng: &'a mut Rng,
    model: &'a Reading<'a>,
}

/// A step from one of the generators named in `only`, or from any if that is empty.
pub fn step(rng: &mut Rng, model: &Reading<'_>, only: &[String]) -> Option<(&'static str, Step)> {
    let wanted = GENERATORS.iter().filter(|(name, ..)| only.is_empty() || only.iter().any(|it| it == name));
    let urn = wanted.flat_map(|entry| std::iter::repeat_n(entry, entry.1)).collect_vec();
    (0..20).find_map(|_| {
        let &&(name, _, generator) = rng.choice(&urn)?;
        Some((name, generator(&mut Dice { rng, model })?))
    })
}

impl<'a> Dice<'a> {
    /// An index of fixed width keeps a seed's meaning on every platform.
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = items.into_iter().collect_vec();
        (!items.is_empty()).then(|| items.swap_remove(self.rng.u32(..items.len() as u32) as usize))
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        self.pick(words).copied().unwrap_or_default()
    }

    fn tag(&mut self, is_wanted: impl Fn(&Tag) -> bool) -> Option<&'a Tag> {
        self.pick(self.model.named().filter(|tag| is_wanted(tag)))
    }

    fn id(&mut self, is_wanted: impl Fn(&Tag) -> bool) -> Option<&'a str> {
        self.tag(is_wanted).map(Tag::id)
    }

    fn one_of(&mut self, names: &[&str]) -> Option<&'a str> {
        self.id(|tag| names.contains(&&*tag.name))
    }

    /// Two nodes of one scope.
    fn siblings(&mut self) -> Option<(&'a str, &'a str)> {
        let first = self.tag(is_free_node)?;
        Some((first.id(), self.id(|tag| is_free_node(tag) && tag.parent == first.parent && tag.id() != first.id())?))
    }

    fn placement(&mut self) -> Option<(&'static str, &'a str)> {
        Some(match self.rng.u8(..10) {
            0..3 => ("after", self.id(|tag| tag.is_node() && tag.name != "endEvent")?),
            3..5 => ("before", self.id(|tag| is_free_node(tag) && tag.name != "startEvent")?),
            5..9 => ("flow", self.one_of(&["sequenceFlow"])?),
            _ => ("in", self.id(is_container)?),
        })
    }

    /// A distance for a hand's move: none, a nudge, or as far as the next lane.
    fn pixels(&mut self) -> f64 {
        let reach = [0, 30, 250][self.rng.u8(..3) as usize];
        self.rng.i32(-reach..=reach).into()
    }

    fn node(&mut self) -> Value {
        let kinds = [ACTIVITIES, ACTIVITIES, GATEWAYS, EVENTS][self.rng.u8(..4) as usize];
        let kind = self.word(kinds);
        json!({"kind": kind, "name": self.word(NAMES), "collapsed": kind == "subProcess" && self.rng.bool()})
    }
}

fn is_free_node(tag: &Tag) -> bool {
    tag.is_node() && tag.name != "boundaryEvent"
}

fn is_container(tag: &Tag) -> bool {
    tag.is_sub_process() || tag.name == "process"
}

fn batch(ops: Value) -> Option<Step> {
    Some(Step::batch(ops))
}

fn add(dice: &mut Dice<'_>) -> Option<Step> {
    let (mut op, (key, anchor)) = (dice.node(), dice.placement()?);
    (op["op"], op[key]) = (json!("add"), json!(anchor));
    batch(op)
}

fn branch(dice: &mut Dice<'_>) -> Option<Step> {
    batch(json!([
        {"op": "add", "kind": dice.word(ACTIVITIES), "name": dice.word(NAMES), "after": dice.id(Tag::is_gateway)?,
         "flowName": dice.word(&["yes", "no", "more than 1,000 euros"]), "as": "$task"},
        {"op": "add", "kind": dice.word(&["endEvent", "endEvent:terminate"]), "name": dice.word(NAMES), "after": "$task"},
    ]))
}

fn boundary(dice: &mut Dice<'_>) -> Option<Step> {
    let triggers = [("timer", "PT1H"), ("error", "Failed"), ("message", "Withdrawn"), ("signal", "Stop")];
    let (trigger, detail) = dice.pick(triggers)?;
    let mut ops = vec![
        json!({"op": "add", "kind": format!("boundaryEvent:{trigger}"), trigger: detail, "name": dice.word(NAMES),
               "on": dice.id(Tag::is_activity)?, "as": "$event"}),
        json!({"op": "add", "kind": "sendTask", "name": dice.word(NAMES), "after": "$event", "as": "$task"}),
        json!({"op": "add", "kind": "endEvent", "after": "$task"}),
    ];
    ops.truncate(dice.rng.u8(1..=3).into());
    Some(Step::Batch { ops })
}

fn artifact(dice: &mut Dice<'_>) -> Option<Step> {
    let node = dice.tag(Tag::is_activity)?;
    let (scope, name) = (dice.model.parent(node)?.id(), dice.word(NAMES));
    let (source, target) = if dice.rng.bool() { ("$new", node.id()) } else { (node.id(), "$new") };
    let link = json!({"op": "connect", "source": source, "target": target});
    batch(match dice.word(&["textAnnotation", "dataObject", "dataStore", "group"]) {
        "group" => json!({"op": "add", "kind": "group", "name": name, "in": scope, "members": [node.id()]}),
        kind @ "textAnnotation" => json!([{"op": "add", "kind": kind, "text": name, "in": scope, "as": "$new"}, link]),
        kind => json!([{"op": "add", "kind": kind, "name": name, "in": scope, "as": "$new"}, link]),
    })
}

fn frame(dice: &mut Dice<'_>) -> Option<Step> {
    let name = dice.word(NAMES);
    batch(match dice.rng.u8(..5) {
        0 => json!({"op": "add", "kind": "participant", "name": name, "blackBox": dice.rng.bool()}),
        1 => json!({"op": "add", "kind": "eventSubProcess:signal", "name": name, "in": dice.id(is_container)?}),
        2 => {
            let node = dice.tag(is_free_node)?;
            let scope = dice.model.parent(node)?.id();
            json!({"op": "add", "kind": "lane", "name": name, "in": scope, "members": [node.id()]})
        }
        _ => json!({"op": "add", "kind": "lane", "name": name, "in": dice.one_of(&["process", "lane"])?}),
    })
}

fn connect(dice: &mut Dice<'_>) -> Option<Step> {
    let is_end = |tag: &Tag| tag.is_task() || tag.name == "participant";
    let (source, target) = if dice.rng.u8(..4) == 0 { (dice.id(is_end)?, dice.id(is_end)?) } else { dice.siblings()? };
    batch(json!({"op": "connect", "source": source, "target": target, "name": dice.word(&["", "again"])}))
}

fn remove(dice: &mut Dice<'_>) -> Option<Step> {
    let others = ["sequenceFlow", "messageFlow", "lane", "participant", "textAnnotation", "dataObjectReference"];
    let id = if dice.rng.u8(..3) == 0 { dice.one_of(&others)? } else { dice.id(Tag::is_node)? };
    let (key, value) = dice.pick([("bridge", true), ("bridge", false), ("bridgeAll", true), ("withBranch", true)])?;
    batch(json!({"op": "remove", "ids": [id], key: value}))
}

fn relocate(dice: &mut Dice<'_>) -> Option<Step> {
    let lane = dice.one_of(&["lane"]).filter(|_| dice.rng.bool());
    let (key, anchor) = lane.map(|lane| ("lane", lane)).or_else(|| dice.placement())?;
    batch(json!({"op": "move", "ids": [dice.id(is_free_node)?], key: anchor}))
}

fn retype(dice: &mut Dice<'_>) -> Option<Step> {
    let node = dice.tag(Tag::is_node)?;
    let kind = match node.is_event() {
        true => format!("{}:{}", node.name, dice.word(&["none", "message", "signal", "escalation"])),
        false => dice.word(if node.is_gateway() { GATEWAYS } else { ACTIVITIES }).to_owned(),
    };
    batch(json!({"op": "retype", "id": node.id(), "kind": kind}))
}

fn set(dice: &mut Dice<'_>) -> Option<Step> {
    let is_labelled = |tag: &Tag| tag.is_node() || ["sequenceFlow", "lane", "participant"].contains(&&*tag.name);
    let (id, values) = match dice.rng.u8(..10) {
        0..3 => (dice.id(is_labelled)?, json!({"name": dice.word(NAMES)})),
        3 => (dice.id(|tag| is_labelled(tag) || is_container(tag))?, json!({"id": format!("Id_{}", dice.rng.u8(..))})),
        4 => (dice.id(is_labelled)?, json!({"doc": dice.word(NAMES)})),
        5 => (dice.one_of(&["sequenceFlow"])?, json!({"condition": dice.word(&["${a < b}", "= total > 5", ""])})),
        6 => (dice.id(Tag::is_activity)?, json!({"loop": dice.word(&["none", "standard", "parallel", "sequential"])})),
        7 => {
            let flow = dice.tag(|tag| tag.name == "sequenceFlow")?;
            let end = dice.id(|tag| is_free_node(tag) && tag.parent == flow.parent)?;
            (flow.id(), json!({(dice.word(&["source", "target"])): end}))
        }
        _ => (dice.id(Tag::is_sub_process)?, json!({"expanded": dice.rng.bool()})),
    };
    batch(json!({"op": "set", "id": id, "values": values}))
}

fn template(dice: &mut Dice<'_>) -> Option<Step> {
    let (template, values) = match dice.model.text.contains("xmlns:zeebe") {
        true => ("shop.http", json!({"url": dice.word(NAMES), "method": dice.word(&["GET", "POST"])})),
        false => ("shop.mail", json!({"to": dice.word(NAMES)})),
    };
    let (id, version) = (dice.id(Tag::is_task)?, dice.rng.u8(1..=2));
    batch(json!({"op": "template", "id": id, "template": template, "version": version, "values": values}))
}

fn ext(dice: &mut Dice<'_>) -> Option<Step> {
    let kinds = [("camunda:inputParameter", "name"), ("camunda:property", "name"), ("zeebe:property", "name")];
    let (id, (kind, key)) = (dice.id(Tag::is_task)?, dice.pick(kinds)?);
    let add = json!({"op": "ext", "id": id, "action": "add", "type": kind, "attrs": {key: dice.word(NAMES)}});
    let remove = json!({"op": "ext", "id": id, "action": "remove", "type": kind, "index": 0});
    batch(if dice.rng.bool() { add } else { json!([add, remove]) })
}

fn split(dice: &mut Dice<'_>) -> Option<Step> {
    let branches = (0..dice.rng.u8(2..5)).map(|_| {
        let nodes = (0..dice.rng.u8(..3)).map(|_| json!({"kind": dice.word(ACTIVITIES), "name": dice.word(NAMES)}));
        json!({"nodes": nodes.collect_vec()})
    });
    let (branches, kind) = (branches.collect_vec(), dice.word(&GATEWAYS[..3]));
    batch(json!({"op": "split", "after": dice.id(Tag::is_activity)?, "kind": kind, "branches": branches}))
}

fn wrap(dice: &mut Dice<'_>) -> Option<Step> {
    let first = dice.tag(Tag::is_activity)?;
    let next = dice.model.outgoing(first).first().map(|flow| flow.reference("targetRef")).filter(|_| dice.rng.bool());
    batch(json!({"op": "wrap", "ids": std::iter::once(first.id()).chain(next).collect_vec(), "name": dice.word(NAMES)}))
}

fn order(dice: &mut Dice<'_>) -> Option<Step> {
    let first = dice.tag(|tag| tag.is_gateway() || ["lane", "participant"].contains(&&*tag.name))?;
    let parent = dice.model.parent(first)?;
    batch(match &*first.name {
        "lane" => json!({"op": "order", "id": dice.model.parent(parent)?.id(), "lanes": [first.id()]}),
        "participant" => json!({"op": "order", "id": parent.id(), "pools": [first.id()]}),
        _ => json!({"op": "order", "id": first.id(), "flows": [dice.model.outgoing(first).last()?.id()]}),
    })
}

fn place(dice: &mut Dice<'_>) -> Option<Step> {
    if let Some(event) = dice.one_of(&["boundaryEvent"]).filter(|_| dice.rng.u8(..3) == 0) {
        return batch(json!({"op": "place", "ids": [event], "side": dice.word(&SIDES[2..])}));
    }
    let ((id, anchor), key) =
        (dice.siblings()?, dice.word(&["rowOf", "below", "above", "columnOf", "after", "before"]));
    batch(json!({"op": "place", "ids": [id], key: anchor}))
}

fn align(dice: &mut Dice<'_>) -> Option<Step> {
    batch(json!({"op": "align", "ids": dice.siblings()?, "axis": dice.word(&["row", "column"])}))
}

fn color(dice: &mut Dice<'_>) -> Option<Step> {
    let (ends, flow) = (json!(dice.siblings()?), json!(dice.one_of(&["sequenceFlow"])?));
    let (key, value) = dice.pick([("ids", ends.clone()), ("path", ends), ("branch", flow), ("kind", json!("end"))])?;
    batch(json!({"op": "color", key: value, "color": dice.word(&["blue", "red", "green", "default"])}))
}

fn route(dice: &mut Dice<'_>) -> Option<Step> {
    let id = dice.one_of(&["sequenceFlow", "messageFlow"])?;
    batch(json!({"op": "route", "id": id, (dice.word(&["exit", "entry"])): dice.word(SIDES)}))
}

fn label(dice: &mut Dice<'_>) -> Option<Step> {
    let id = dice.id(|tag| !tag.get("name").is_empty() && (tag.is_event() || tag.is_gateway()))?;
    batch(json!({"op": "label", "id": id, "side": dice.word(&["above", "below", "left", "right"])}))
}

fn space(dice: &mut Dice<'_>) -> Option<Step> {
    let (key, step) = dice.pick([("after", "column"), ("below", "row")])?;
    let by = if dice.rng.bool() { json!(step) } else { json!(dice.rng.i32(-60..200)) };
    batch(json!({"op": "space", key: dice.id(is_free_node)?, "by": by}))
}

fn tidy(_: &mut Dice<'_>) -> Option<Step> {
    batch(json!({"op": "tidy"}))
}

fn compact(dice: &mut Dice<'_>) -> Option<Step> {
    batch(json!({"op": "compact", "ids": Vec::from_iter(dice.one_of(&["participant"]).filter(|_| dice.rng.bool()))}))
}

fn drag(dice: &mut Dice<'_>) -> Option<Step> {
    let others = ["participant", "textAnnotation", "dataObjectReference", "dataStoreReference", "group"];
    let ids = match dice.rng.u8(..6) {
        0 => json!(dice.siblings()?),
        1 => json!([dice.one_of(&others)?]),
        _ => json!([dice.id(Tag::is_node)?]),
    };
    batch(json!({"op": "drag", "ids": ids, "dx": dice.pixels(), "dy": dice.pixels()}))
}

fn shift(dice: &mut Dice<'_>) -> Option<Step> {
    let id = dice.id(|tag| tag.is_node() || tag.name == "sequenceFlow")?;
    batch(json!({"op": "shift", "ids": [id], "dx": dice.pixels(), "dy": dice.pixels(), "label": dice.rng.bool()}))
}

fn resize(dice: &mut Dice<'_>) -> Option<Step> {
    let frames = dice.rng.bool();
    let id = dice.id(|tag| {
        tag.is_sub_process() || ["lane", "participant"].contains(&&*tag.name) || (!frames && tag.is_task())
    })?;
    let &[x, y, width, height] = &dice.model.sole_figures().get(id)?.numbers[..] else { return None };
    let (dx, dy) = (dice.pixels(), dice.pixels());
    batch(match dice.rng.bool() {
        true => json!({"op": "resize", "id": id, "width": width + dx, "height": height + dy}),
        false => {
            json!({"op": "resize", "id": id, "x": x + dx, "y": y + dy, "width": width - dx, "height": height - dy})
        }
    })
}

/// Moves one segment sideways, as a hand does.
fn bend(dice: &mut Dice<'_>) -> Option<Step> {
    let id = dice.one_of(&["sequenceFlow", "messageFlow", "association"])?;
    let mut via = dice.model.sole_figures().get(id)?.numbers.iter().tuples().map(|(&x, &y)| [x, y]).collect_vec();
    let (first, by) = (dice.pick(0..via.len().checked_sub(1)?)?, dice.pixels());
    let across = usize::from(via[first][1] == via[first + 1][1]);
    via[first..=first + 1].iter_mut().for_each(|point| point[across] += by);
    batch(json!({"op": "bend", "id": id, "via": via}))
}

fn several(dice: &mut Dice<'_>) -> Option<Step> {
    let generators: [Generator; 7] = [add, add, connect, remove, relocate, set, color];
    let steps = (0..3).filter_map(|_| dice.pick(generators)?(dice));
    Some(Step::Batch {
        ops: steps.flat_map(|step| if let Step::Batch { ops } = step { ops } else { vec![] }).collect(),
    })
}

fn fix(dice: &mut Dice<'_>) -> Option<Step> {
    let analysis = analyse(dice.model.text);
    let fixable = analysis.findings().iter().filter(|finding| !finding.fixes.is_empty());
    // The rule is drawn first, so that a common one does not crowd out the others.
    let code = dice.pick(fixable.clone().map(|finding| &finding.code).unique())?;
    let finding = dice.pick(fixable.filter(|finding| finding.code == *code))?;
    let title = dice.pick(&finding.fixes)?.title.clone();
    Some(Step::Fix { code: code.to_string(), element: finding.element.clone(), title })
}

fn refactor(dice: &mut Dice<'_>) -> Option<Step> {
    let action = *dice.pick(Action::ALL)?;
    refactoring(dice.rng, dice.model, action)
}

/// A refactoring of this kind, if some place offers one.
pub fn refactoring(rng: &mut Rng, model: &Reading<'_>, action: Action) -> Option<Step> {
    let on = model.named().flat_map(|tag| [Cursor::On(tag.id().into()), Cursor::OnShapeOf(tag.id().into())]);
    let across = |flow: &Tag| Cursor::Across(flow.reference("sourceRef").into(), flow.reference("targetRef").into());
    let mut cursors = on.chain(model.flows().map(across)).collect_vec();
    rng.shuffle(&mut cursors);
    let (mut dice, analysis) = (Dice { rng, model }, analyse(model.text));
    cursors.into_iter().find_map(|cursor| {
        let offers = refactorings(&analysis, cursor.range(analysis.model())?);
        let title = dice.pick(offers.into_iter().filter(|offer| offer.action == action))?.title;
        Some(Step::Refactor { cursor, title })
    })
}

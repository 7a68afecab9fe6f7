//! The modes of a batch, and its report.

use expect_test::expect;

use crate::redraw::Mode;
use crate::redraw::sketch::{self, ROW};

const SPLICE: &str = "{'op':'add','kind':'task','id':'N','after':'A'}";
const UNDRAWN: &str = "startEvent S\ntask A\nendEvent E\nS > A > E";

#[test]
fn auto_keeps_a_hand_made_drawing() {
    assert_eq!(sketch::apply(ROW, SPLICE, Mode::Auto).unwrap().1.layout.mode, Mode::Incremental);
}

#[test]
fn auto_draws_anew_what_it_drew_itself_until_somebody_arranges_it() {
    let (mut draft, first) = sketch::apply(UNDRAWN, SPLICE, Mode::Auto).unwrap();
    let mut mode_of = |ops| sketch::apply_to(&mut draft, ops, Mode::Auto).unwrap().layout.mode;
    let second = mode_of("{'op':'remove','ids':['N']},{'op':'space','after':'A','by':30}");
    assert_eq!([first.layout.mode, second, mode_of(SPLICE)], [Mode::Full, Mode::Full, Mode::Incremental]);
}

#[test]
fn an_empty_batch_draws_only_if_full_is_asked_for() {
    let is_changed = |mode| !sketch::apply(UNDRAWN, "", mode).unwrap().0.edits().is_empty();
    assert_eq!([Mode::Auto, Mode::Incremental, Mode::None, Mode::Full].map(is_changed), [false, false, false, true]);
}

#[test]
fn full_remembers_what_the_ops_said_of_the_drawing() {
    let ops = "{'op':'add','kind':'subProcess','id':'Sub','after':'A','collapsed':true},
        {'op':'add','kind':'task','id':'N','in':'Sub'},{'op':'add','kind':'group','id':'G','members':['A']},
        {'op':'set','id':'Sub','values':{'id':'Renamed'}}";
    expect![[r#"
        S 98,150
        A 226,150
        Renamed 386,150
        N 130,150 in Renamed
        E 514,150
        G 156,70 140x140
        S > A : 116,150 176,150
        A > Renamed : 276,150 336,150
        Renamed > E : 436,150 496,150
    "#]]
    .assert_eq(&sketch::changes(&sketch::apply(UNDRAWN, ops, Mode::Full).unwrap().0));
}

#[test]
fn none_only_prunes() {
    let (draft, outcome) = sketch::apply(ROW, &format!("{SPLICE},{{'op':'remove','ids':['E']}}"), Mode::None).unwrap();
    assert_eq!(outcome.layout.pruned, ["E".into(), "B_E".into()]);
    assert!(outcome.layout.placed.is_empty() && outcome.layout.moved.is_empty(), "{}", draft.text());
}

#[test]
fn the_report_follows_renames_and_omits_nothing() {
    let ops = format!("{{'op':'set','id':'B','values':{{'id':'Pack'}}}},{SPLICE},{{'op':'remove','ids':['S']}}");
    let report = sketch::apply(ROW, &ops, Mode::Incremental).unwrap().1.layout;
    expect![[r#"
        {"mode":"incremental", "placed":["N", "N_Pack"],
        "moved":["Pack", "E"],
        "rerouted":["A_N", "Pack_E"],
        "reshaped":[],
        "relabelled":[],
        "pruned":["S", "S_A"],
        "format":[],
        "metrics":{"before":{"score":0, "hard":0, "problems":0}, "after":{"score":0, "hard":0, "problems":0}, "added":[],
        "resolved":[]}}"#]].assert_eq(&serde_json::to_string(&report).unwrap().replace(",\"", ", \"").replace("], ", "],\n"));
}

#[test]
fn a_batch_draws_what_its_ops_draw_one_by_one() {
    let ops = [
        SPLICE,
        "{'op':'add','kind':'boundaryEvent:error','id':'T','on':'N'}",
        "{'op':'add','kind':'task','id':'M','after':'T'}",
    ];
    let mut stepwise = sketch::draft(ROW);
    ops.iter().for_each(|op| _ = sketch::apply_to(&mut stepwise, op, Mode::Incremental).unwrap());
    assert_eq!(sketch::apply(ROW, &ops.join(","), Mode::Incremental).unwrap().0.text(), stepwise.text());
}

#[test]
fn a_second_diagram_is_only_pruned() {
    let text = sketch::xml(ROW);
    let diagram = &text[text.find("<bpmndi:BPMNDiagram").unwrap()..text.find("</definitions>").unwrap()];
    let second = diagram.replace(" id=\"", " id=\"second_");
    let text = text.replace("</definitions>", &format!("{second}</definitions>"));
    let mut draft = crate::Draft::new(bpmn_model::Model::parse(text).into());
    sketch::apply_to(&mut draft, SPLICE, Mode::Incremental).unwrap();
    let after = &draft.text()[draft.text().rfind("<bpmndi:BPMNDiagram").unwrap()..];
    let lost: Vec<_> = second.lines().filter(|line| !after.contains(line)).collect();
    assert!(matches!(lost[..], [line] if line.contains("\"A_B\"")) && !after.contains("\"N\""), "{after}");
}

#[test]
fn an_order_of_pools_holds_in_a_whole_new_drawing() {
    let pools = "pool Shop\n  task A\npool Bank\n  task B\npool Buyer\n  task C\nA ~ C\nC ~ A";
    let (draft, _) = sketch::apply(pools, "{'op':'order','id':'Collaboration','pools':['Shop']}", Mode::Auto).unwrap();
    let top = |id| draft.model().by_id(id).unwrap().shape().unwrap().bounds().unwrap().y;
    assert!(["Shop", "Bank", "Buyer"].map(top).is_sorted());
}

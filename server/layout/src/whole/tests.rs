use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::redraw;
use crate::testing::{edge, flow, problems, read, shape};
use crate::{Drawing, Point, metrics};

fn laid_out(content: &str) -> Drawing {
    let mut drawing = read(content);
    redraw(&mut drawing);
    drawing
}

#[track_caller]
fn clean(content: &str) -> Drawing {
    let drawing = laid_out(content);
    assert_eq!(problems(&drawing), "", "{content}");
    drawing
}

fn centre(drawing: &Drawing, id: &str) -> Point {
    drawing[shape(drawing, id)].bounds.unwrap().centre()
}

#[test]
fn the_main_path_is_one_row_with_branches_below() {
    let drawing = clean(&flow("s>x1>t3>x2>e x1>t1>t2>x2"));
    let y = |id| centre(&drawing, id).y;
    assert!(["x1", "t1", "t2", "x2", "e"].into_iter().all(|id| y(id) == y("s")));
    assert!(y("t3") > y("s"));
    assert_eq!(centre(&drawing, "t3").x, centre(&drawing, "t1").x);
}

#[test]
fn odd_processes_come_out_clean() {
    for chains in [
        "s>t>e t^b",
        "s>t>t2>e t^b1>t3>e2 t^b2>t3",
        "s>t>e t^b>t",
        "s>t1>t2>e t2^b>t1",
        "t1>t2>t3>t1",
        "s>t>t>e",
        "s>x1>x2>e x1>x2 x1>x2",
        "s>t>e t^b1>e1 t^b2>e2 t^b3>e3 t^b4>e4",
        "s>x1>t1>x2>t2>x3>t3>x4>e x1>x3 x2>x4",
        "s1>x>t>e s2>x s3>t2>x t9 b",
    ] {
        clean(&flow(chains));
    }
}

#[test]
fn seven_levels_of_sub_processes_nest() {
    let nest = |inner: String, level: usize| {
        format!(
            "{}<subProcess id='P{level}' name='Level {level}'>{inner}</subProcess>",
            flow(&format!("s{level}>P{level}>e{level}"))
        )
    };
    clean(&(1..=7).fold(flow("s>t>e"), nest));
}

#[test]
fn a_collapsed_sub_process_gets_its_content_on_its_own_plane() {
    let diagram = "<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement='Sub'/></bpmndi:BPMNDiagram>";
    let drawing = clean(&format!("{}<subProcess id='Sub'>{}</subProcess>{diagram}", flow("s>Sub>e"), flow("s2>t>e2")));
    let plane = drawing[shape(&drawing, "t")].plane;
    assert_eq!(drawing[plane].sub_process, Some(shape(&drawing, "Sub")));
    assert_eq!(drawing[edge(&drawing, "s2-t")].plane, plane);
}

fn collaboration(pools: &str, messages: &[(&str, &str)], first: &str, second: &str) -> String {
    let messages = messages
        .iter()
        .map(|(from, to)| format!("<messageFlow id='{from}-{to}' sourceRef='{from}' targetRef='{to}'/>"));
    format!(
        "<collaboration id='C'>{pools}{}</collaboration><process id='P1'>{first}</process><process id='P2'>{second}</process>",
        messages.collect::<String>()
    )
}

const TWO_POOLS: &str = "<participant id='A' processRef='P1'/><participant id='B' processRef='P2'/>";

#[test]
fn message_flows_run_straight_and_pass_no_pool() {
    let pools = format!("{TWO_POOLS}<participant id='Box'/>");
    let messages = [("t2", "s2"), ("e2", "t3"), ("t1", "Box")];
    let drawing = clean(&collaboration(&pools, &messages, &flow("s1>t1>t2>t3>e1"), &flow("s2>t4>t5>e2")));
    assert!(drawing.edges.iter().all(|edge| edge.waypoints.len() == 2));
}

#[test]
fn a_process_without_a_pool_joins_those_that_it_sends_to() {
    let drawing =
        clean(&collaboration("<participant id='A' processRef='P1'/>", &[("t2", "t1")], &flow("s1>t1"), &flow("s2>t2")));
    assert_eq!(drawing[edge(&drawing, "t2-t1")].waypoints.len(), 2);
}

#[test]
fn a_tangle_that_uses_up_the_steps_still_has_no_hard_defect() {
    let row: String = (0..120).map(|n| format!(">t{n}")).collect();
    let jumps: String = (0..120).map(|n| format!(" t{n}>t{}", (n * 37 + 11) % 120)).collect();
    let drawing = laid_out(&flow(&format!("s{row}>e{jumps}")));
    assert_eq!(metrics::measure(&drawing).hard().map(|problem| &problem.ids).next(), None);
}

#[test]
fn pools_keep_their_order_where_another_would_save_only_one_crossing() {
    let first = flow("s1>x1>t1>x2>e1 x1>t2>x2");
    let drawing = laid_out(&collaboration(TWO_POOLS, &[("t1", "t4"), ("t2", "t5")], &first, &flow("s2>t4>t5>e2")));
    assert!(centre(&drawing, "A").y < centre(&drawing, "B").y);
}

/// The score of each scenario that is not clean. Lower these when layout improves; never raise them.
const BUDGETS: &[(&str, u32)] = &[
    ("customs-clearance", 5),
    ("hiring", 10),
    ("invoice-approval", 5),
    ("loan-application", 5),
    ("make-to-order", 10),
    ("pizza-delivery", 10),
    ("purchase-to-pay", 5),
];

#[test]
fn scenarios_keep_to_their_budgets() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenarios")).unwrap();
    let files =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "bpmn"));
    let mut scores = Vec::new();
    for path in files {
        let metrics = metrics::measure(&laid_out(&std::fs::read_to_string(&path).unwrap()));
        assert_eq!(metrics.hard().count(), 0, "{}", path.display());
        scores.push((path.file_stem().unwrap().to_string_lossy().into_owned(), metrics.score()));
    }
    assert!(scores.len() >= 40);
    scores.sort();
    let unclean: Vec<_> =
        scores.iter().filter(|(_, score)| *score > 0).map(|(name, score)| (name.as_str(), *score)).collect();
    assert_eq!(unclean, BUDGETS, "a score may fall, and its budget with it, but must not rise");
}

/// Two pools with lanes, random flows, boundary events, data, a sub-process and message flows.
fn tangle() -> impl Strategy<Value = String> {
    let pairs = |most| prop::collection::vec((0..9_usize, 0..9_usize), 0..most);
    (pairs(14), pairs(5), pairs(4), pairs(4), prop::collection::vec(0..3_usize, 9)).prop_map(
        |(flows, inner, messages, data, lanes)| {
            const IDS: [&str; 9] = ["s", "t1", "t2", "t3", "x1", "x2", "e", "Sub", "b1"];
            const INNER: [&str; 3] = ["t7", "x7", "t8"];
            let chains = flows.iter().map(|&(from, to)| format!(" {}>{}", IDS[from], IDS[to % 8])).collect::<String>();
            let mut first = String::from("<laneSet>");
            for lane in 0..3 {
                let members = IDS
                    .iter()
                    .zip(&lanes)
                    .filter(|(_, own)| **own == lane)
                    .map(|(id, _)| format!("<flowNodeRef>{id}</flowNodeRef>"));
                write!(first, "<lane id='L{lane}'>{}</lane>", members.collect::<String>()).unwrap();
            }
            let inner =
                inner.iter().map(|&(from, to)| format!(" {}>{}", INNER[from % 3], INNER[to % 3])).collect::<String>();
            write!(
                first,
                "</laneSet>{}<subProcess id='Sub'>{}</subProcess>",
                flow(&format!("s t1^b1 t2 t3 x1 x2 e{chains}")),
                flow(&format!("t7{inner}"))
            )
            .unwrap();
            for (index, (a, b)) in data.into_iter().enumerate() {
                let ties = [a, b]
                    .map(|user| format!("<association sourceRef='N{index}' targetRef='{}'/>", IDS[user]))
                    .concat();
                write!(first, "<textAnnotation id='N{index}'><text>A note</text></textAnnotation>{ties}").unwrap();
            }
            let messages: std::collections::BTreeSet<_> = messages
                .into_iter()
                .map(|(from, to)| (["t1", "t2", "t7", "A"][from % 4], ["s2", "t4", "t5", "B"][to % 4]))
                .collect();
            collaboration(TWO_POOLS, &Vec::from_iter(messages), &first, &flow("s2>t4>t5>e2"))
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tangle_is_drawn_without_hard_defects_and_alike_twice(content in tangle()) {
        let drawing = laid_out(&content);
        let metrics = metrics::measure(&drawing);
        prop_assert_eq!(metrics.hard().count(), 0, "{}", problems(&drawing));
        prop_assert!(metrics.counts().all(|(kind, _)| kind != metrics::ProblemKind::Diagonal));
        let mut again = drawing.clone();
        redraw(&mut again);
        prop_assert!(again == drawing);
    }
}

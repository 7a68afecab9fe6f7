//! Times whole layout, and the reading and measuring that runs on every keystroke.
//!
//! `cargo bench -p bpmn-layout`

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use bpmn_layout::{Drawing, metrics, redraw};
use bpmn_model::{Model, sample};

fn main() {
    println!("{:<8} {:>6} {:>10} {:>10} {:>10} {:>6}", "model", "nodes", "layout", "read", "measure", "score");
    for (name, lanes) in [("plain", 0), ("laned", 3)] {
        for nodes in [200, 2_000, 20_000] {
            let model = Model::parse(decisions(nodes / 4, lanes));
            let mut drawing = Drawing::read(&model);
            let layout = fastest(3, || redraw(&mut drawing));
            let read = fastest(20, || Drawing::read(&model));
            let measure = fastest(20, || metrics::measure(&drawing));
            let score = metrics::measure(&drawing).score();
            println!("{name:<8} {nodes:>6} {layout:>10.1?} {read:>10.1?} {measure:>10.1?} {score:>6}");
        }
    }
}

fn fastest<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..runs).map(timed).min().unwrap_or_default()
}

/// A row of decisions with two tasks each. With lanes it has a pool, and loops that cannot all avoid each other.
fn decisions(count: usize, lanes: usize) -> String {
    let (mut content, mut members) = (String::from("<startEvent id='J0'/>"), vec![String::new(); lanes]);
    for n in 1..=count {
        _ = write!(content, "<exclusiveGateway id='S{n}' name='Item {n} small?'/><exclusiveGateway id='J{n}'/>");
        _ = write!(content, "<task id='A{n}' name='Approve item {n}'/><task id='R{n}' name='Review item {n}'/>");
        let mut flows =
            vec![("J", n - 1, "S", n), ("S", n, "A", n), ("S", n, "R", n), ("A", n, "J", n), ("R", n, "J", n)];
        flows.extend((lanes > 0 && n % 10 == 0 && n > 15).then(|| ("R", n, "A", n - 15)));
        for (from, a, to, b) in flows {
            _ = write!(content, "<sequenceFlow id='{from}{a}{to}{b}' sourceRef='{from}{a}' targetRef='{to}{b}'/>");
        }
        for (index, kind) in ["S", "A", "J", "R"].into_iter().enumerate().filter(|_| lanes > 0) {
            _ = write!(members[(n / 3 + index / 3) % lanes], "<flowNodeRef>{kind}{n}</flowNodeRef>");
        }
    }
    if lanes == 0 {
        return sample(&content);
    }
    let lanes = members.iter().enumerate().map(|(n, members)| format!("<lane id='L{n}'>{members}</lane>"));
    let pool = "<collaboration id='C'><participant id='Pool' processRef='P'/></collaboration>";
    sample(&format!("{pool}<process id='P'><laneSet>{}</laneSet>{content}</process>", lanes.collect::<String>()))
}

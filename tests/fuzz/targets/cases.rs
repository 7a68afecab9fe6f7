//! Any test file is read, checked and played on the seeds. What is read can be written and read again.
#![no_main]

use bpmn_fuzz::project::Fuzzed;
use bpmn_run::cases::{append, play, read};

bpmn_fuzz::mutate_by_pieces!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = Fuzzed::new("order.json", text);
    bpmn_fuzz::editor::exercise(&file);
    let Some(Ok(cases)) = read(text) else { return };
    let project = file.project();
    for case in &cases {
        let verdict = play(&project, file.path.clone(), case);
        verdict.notes();
        verdict.failure.inspect(|failure| assert!(case.range.contains_range(failure.range)));
    }
    let twice = append(text, &cases).expect("the file has a list of cases");
    assert_eq!(read(&twice).and_then(Result::ok).map(|all| all.len()), Some(2 * cases.len()));
});

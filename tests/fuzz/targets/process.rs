//! Any model is checked, migrated and played. The test cases that are drafted for it pass.
#![no_main]

use bpmn_fuzz::expressions::VARIABLES;
use bpmn_fuzz::project::Fuzzed;
use bpmn_run::cases::{self, Recording};
use bpmn_run::{draft, story, unattended};

bpmn_fuzz::mutate_by_pieces!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = Fuzzed::new("order.bpmn", text);
    bpmn_fuzz::editor::exercise(&file);
    let project = file.project();
    let own = &project.at_hand().processes[0];
    let Some(process) = own.main_process() else { return };
    let (mut recording, mut plan) = (Recording::new(&project, process), unattended::Plan::default());
    plan.advances = true;
    _ = unattended::play(&mut recording, &VARIABLES.parse().expect("they are JSON"), &plan);
    story::lines(&recording.run, recording.run.events());
    story::waiting(&recording.run);
    bpmn_ide::runs::snapshot(&recording.run, own);

    let Ok(drafts) = draft::draft(&project, process, &[]) else { return };
    let written = cases::write(&drafts.cases);
    for case in cases::read(&written).and_then(Result::ok).expect("the drafts can be read") {
        assert_eq!(cases::play(&project, file.path.clone(), &case).failure, None, "{written}");
    }
});

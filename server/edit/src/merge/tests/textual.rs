//! Merges of random edits to the text, with `git merge-file` as a second opinion.

use std::process::Command;

use bpmn_model::{Model, sample};
use fastrand::Rng;
use itertools::Itertools;

use super::{model, resolved};
use crate::diff::diff;
use crate::merge::merge;

const BASE: &str = r#"<exclusiveGateway id="Size" name="Size">
<outgoing>Big</outgoing>
<outgoing>Some</outgoing>
<outgoing>Few</outgoing>
</exclusiveGateway>
<sequenceFlow id="Big" name="big" sourceRef="Size" targetRef="Call"/>
<sequenceFlow id="Some" name="some" sourceRef="Size" targetRef="Ask"/>
<sequenceFlow id="Few" name="few" sourceRef="Size" targetRef="Count"/>
<!-- bpmn-lsp-ignore lint/fake-join -->
<callActivity id="Call" name="Call" activiti:async="true">
<extensionElements>
<camunda:in source="a" target="first"/>
<camunda:in source="b" target="second"/>
<camunda:in businessKey="key"/>
<activiti:executionListener event="start" class="Audit"/>
<activiti:executionListener event="start" class="Trace"/>
<activiti:executionListener event="start" expression="go"/>
<camunda:inputOutput>
<camunda:inputParameter name="greeting">Dear</camunda:inputParameter>
<camunda:inputParameter name="list">
<camunda:list>
<camunda:value>one</camunda:value>
<camunda:value>two </camunda:value>
<camunda:value>three</camunda:value>
</camunda:list>
</camunda:inputParameter>
</camunda:inputOutput>
</extensionElements>
</callActivity>
<!-- The clerk -->
<userTask id="Ask" name="Ask" activiti:assignee="kim">
<documentation>Ask twice</documentation>
<extensionElements>
<v:steps xmlns:v="urn:vendor">
<v:step kind="v:Open"/>
<v:pause seconds="5"/>
<v:step kind="v:Close"/>
</v:steps>
<zeebe:ioMapping>
<zeebe:input source="=net" target="gross"/>
<zeebe:input source="=gross" target="due"/>
</zeebe:ioMapping>
</extensionElements>
</userTask>
<scriptTask id="Count" name="Count">
<script>
let a = 1
let b = 2
let c = 3
let d = 4
</script>
</scriptTask>
<task id="Spare" name="Spare"/>
<bpmndi:BPMNDiagram id="Picture" name="Main">
<bpmndi:BPMNPlane bpmnElement="P">
<bpmndi:BPMNShape bpmnElement="Ask" bioc:fill="red">
<dc:Bounds x="0" y="0" width="100" height="80"/>
</bpmndi:BPMNShape>
</bpmndi:BPMNPlane>
</bpmndi:BPMNDiagram>"#;

const CASES: u64 = 150;

#[test]
fn a_clean_merge_has_what_gits_has() {
    let base = sample(BASE);
    let (mut clean_for_git, mut clean_for_both) = (0, 0);
    for seed in 0..CASES {
        let mut rng = Rng::with_seed(seed);
        let [ours, theirs] = ["ours", "theirs"].map(|side| {
            (0..rng.usize(1..4)).fold(base.clone(), |text, step| edited(&text, &format!("{side}{step}"), &mut rng))
        });
        let merged = merge(&model(&base), &model(&ours), &model(&theirs)).unwrap();
        let story = [&ours, &theirs, &merged.text]
            .map(|it| similar::TextDiff::from_lines(&base, it).unified_diff().to_string());
        let story = format!("seed {seed}: {:?}\n{}", merged.conflicts, story.join("\n=====\n"));

        assert_eq!(merged.conflicts.is_empty(), !merged.text.contains("<<<<<<<"), "{story}");
        assert!(!merged.conflicts.iter().any(|conflict| conflict.contains("could not be merged")), "{story}");
        (0..2)
            .for_each(|side| assert_eq!(Model::parse(resolved(&merged.text, side)).document().errors(), [], "{story}"));
        for word in ["ours0", "ours1", "ours2", "theirs0", "theirs1", "theirs2"] {
            assert_eq!(merged.text.contains(word), ours.contains(word) || theirs.contains(word), "{word} in {story}");
        }
        let Some(by_git) = merged_by_git([&ours, &base, &theirs]) else { continue };
        clean_for_git += 1;
        if merged.conflicts.is_empty() {
            clean_for_both += 1;
            assert_eq!(sorted_words(&merged.text), sorted_words(&by_git), "{story}");
            assert_eq!(
                diff(&model(&by_git), &model(&merged.text)).to_string(),
                "No change to the process\n",
                "{story}"
            );
        }
    }
    assert!(
        clean_for_git > CASES / 2 && clean_for_both * 100 >= clean_for_git * 95,
        "{clean_for_both} of {clean_for_git}"
    );
}

#[test]
fn diff_sees_each_edit_but_to_a_plain_comment() {
    let base = sample(BASE);
    let without_comments = |text: &str| text.lines().filter(|line| !line.starts_with("<!--")).join("\n");
    for seed in 0..CASES {
        let new = edited(&base, "new", &mut Rng::with_seed(seed));
        let is_seen = diff(&model(&base), &model(&new)).to_string() != "No change to the process\n";
        assert!(is_seen || without_comments(&base) == without_comments(&new), "seed {seed}: {new}");
    }
}

/// `text` after one edit of the kind that people make in an editor. What it writes has `word` in it.
fn edited(text: &str, word: &str, rng: &mut Rng) -> String {
    loop {
        let mut lines = text.lines().map(str::to_owned).collect_vec();
        let (at, other) = (rng.usize(2..lines.len() - 3), rng.usize(2..lines.len() - 3));
        let (line, next) = (lines[at].clone(), lines[at + 1].clone());
        let is_whole = |line: &str| line.ends_with("/>") || line.matches('<').count() == 2 || line.starts_with("let ");
        let is_entry = |line: &str| {
            is_whole(line) && !line.contains(" id=") && !line.starts_with("<dc:") && !line.starts_with("<out")
        };
        let is_tag = |line: &str| {
            line.starts_with('<')
                && !line.starts_with("</")
                && !line.starts_with("<!")
                && !line.starts_with("<dc:")
                && !line.starts_with("<out")
        };
        let value = [" name=\"", " class=\"", " source=\"", ":fill=\"", ":assignee=\"", " seconds=\"", "let "];
        let value = value.into_iter().find(|&start| line.contains(start));
        let tag = |line: &str| line.split([' ', '>']).next().map(str::to_owned);
        match (rng.u8(0..11), value) {
            (0, Some(start)) => lines[at] = line.replacen(start, &format!("{start}{word}"), 1),
            (1, _) if is_tag(&line) => {
                let end = line.find("/>").or(line.find('>')).unwrap();
                lines[at].insert_str(end, &format!(" camunda:{word}=\"1\""));
            }
            (2, _) if is_entry(&line) || line.starts_with("<!--") => drop(lines.remove(at)),
            (3, Some(start)) if is_entry(&line) && !line.contains(" target=") => {
                lines.insert(at, line.replacen(start, &format!("{start}{word}"), 1));
            }
            (4 | 5, _) if is_whole(&line) && is_whole(&next) && tag(&line) == tag(&next) => lines.swap(at, at + 1),
            (6, _) if is_entry(&line) && line.contains("</") => lines[at] = line.replacen("</", " </", 1),
            (7, _) if line.contains(" id=") => lines.insert(at, format!("<!-- {word} -->")),
            (8, _) if line.starts_with("<!--") && lines[other].contains(" id=") => {
                lines.insert(other, line);
                lines.remove(at + usize::from(other <= at));
            }
            (9, _) if at % 8 == 0 => {
                lines[0] = lines[0].replace("http://activiti.org/bpmn", "http://operaton.org/schema/1.0/bpmn")
            }
            (10, _) if line.contains(" name=") && is_tag(&line) && !line.contains("xmlns") => {
                lines[at] = line.replacen(" name=", &format!(" xmlns:w=\"urn:{word}\" camunda:sort=\"w:A\" name="), 1);
            }
            _ => continue,
        }
        let new = lines.join("\n") + "\n";
        if new != text && Model::parse(&*new).document().errors().is_empty() {
            return new;
        }
    }
}

fn merged_by_git(versions: [&str; 3]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["ours", "base", "theirs"].map(|name| folder.path().join(name));
    paths.iter().zip(versions).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let result = Command::new("git").args(["merge-file", "--stdout"]).args(paths).output().unwrap();
    result.status.success().then(|| String::from_utf8(result.stdout).unwrap())
}

/// All that a text has, read without the product's help. A space before an end tag is a word too.
fn sorted_words(text: &str) -> Vec<String> {
    let text = text.replace(" </", " _ ").replace("</", " ").replace("/>", " ");
    let words = text.split(['<', '>', ' ', '\n']).filter(|word| !word.is_empty()).map(str::to_owned);
    // An element that loses its last child is closed with `/>`, so tags count once.
    let (values, tags): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('=') || !word.contains(':'));
    values.into_iter().chain(tags.into_iter().unique()).sorted().collect()
}

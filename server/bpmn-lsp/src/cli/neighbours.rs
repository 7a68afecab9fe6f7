//! The processes, decisions and forms that one file uses, looked for in the files around it.
//!
//! A command on one file runs at every save, so it cannot read the whole project. It looks in the file's folder, then in
//! each folder above up to the project's root, and stops when it has found everything or has come to a limit.

use std::path::Path;
use std::sync::Arc;

use bpmn_ide::Analysis;
use bpmn_ide::workspace::Summary;
use bpmn_lint::{Catalog, Details, Surroundings};
use bpmn_model::{Format, Subject};

use crate::file::{SourceFile, is_stdio};
use crate::project;

const MOST_ENTRIES: usize = 5_000;
const MOST_READ: usize = 300;

/// The analysis among the files that define what it uses. Of all else in them it learns nothing.
pub(super) fn among_neighbours(analysis: Analysis, path: &Path) -> Analysis {
    let model = analysis.model();
    let mut wanted = model.calls();
    wanted.retain(|call| call.subject != Subject::Process || model.by_id(call.name).is_none());
    let tests = (analysis.format() == Format::Tests).then(|| analysis.summary().details());
    let tested = tests.iter().flat_map(|it| &it.tested).map(|id| Wanted { subject: Subject::Process, name: id });
    let wanted: Vec<_> = wanted.iter().map(|it| Wanted { subject: it.subject, name: it.name }).chain(tested).collect();
    let surroundings = (!wanted.is_empty() && !is_stdio(path)).then(|| find(wanted, tests, path)).flatten();
    if surroundings.is_some() { analysis.among(surroundings) } else { analysis }
}

struct Wanted<'a> {
    subject: Subject,
    name: &'a str,
}

/// `own` are the details of the file itself, if it has test cases.
fn find(mut wanted: Vec<Wanted<'_>>, own: Option<&Arc<Details>>, path: &Path) -> Option<Surroundings> {
    let path: Arc<Path> = path.canonicalize().ok()?.into();
    let root = project::root_of(&path);
    let folders = path.ancestors().skip(1).take_while(|folder| root.is_some_and(|root| folder.starts_with(root)));
    let (mut definitions, mut contents) = (Vec::new(), Vec::new());
    let mut details = Vec::from_iter(own.map(|own| (Arc::clone(&path), Arc::clone(own))));
    let (mut entries, mut reads, mut searched) = (0, 0, path.to_path_buf());
    for folder in folders.chain(path.parent().filter(|_| root.is_none())) {
        let inner = std::mem::replace(&mut searched, folder.to_owned());
        let mut walk = project::walk_without(folder, inner);
        // Outside a project, the folder may be anything, such as the user's home.
        walk.max_depth(root.is_none().then_some(2)).sort_by_file_name(Ord::cmp);
        let known = definitions.len();
        for entry in walk.build().flatten().take(MOST_ENTRIES - entries) {
            entries += 1;
            let is_useful = |format: &Format| wanted.iter().any(|call| defining(call.subject) == *format);
            let format = Format::of_path(entry.path()).filter(is_useful).filter(|_| entry.path().is_file());
            let Some(format) = format.filter(|_| reads < MOST_READ) else { continue };
            reads += 1;
            let names_one = |file: &SourceFile| wanted.iter().any(|call| file.text.contains(call.name));
            let Some(file) = SourceFile::read(entry.path()).ok().filter(names_one) else { continue };
            let (other, summary) = (Arc::from(entry.path()), Summary::read(format, &file.text));
            let is_wanted =
                |subject, name: &str| wanted.iter().any(|call| (call.subject, call.name) == (subject, name));
            definitions.extend(summary.definitions(&other).filter(|found| is_wanted(found.subject, &found.name)));
            let mut interfaces = Details::default();
            interfaces.interfaces.clone_from(&summary.details().interfaces);
            interfaces.decisions.clone_from(&summary.details().decisions);
            contents.push((Arc::clone(&other), Arc::clone(summary.contents())));
            details.push((other, Arc::new(interfaces)));
        }
        wanted
            .retain(|call| !definitions[known..].iter().any(|it| (it.subject, &*it.name) == (call.subject, call.name)));
        if wanted.is_empty() || entries == MOST_ENTRIES || reads == MOST_READ {
            break;
        }
    }
    let catalog = Catalog::new(definitions, Vec::new()).with_details(details).with_contents(contents);
    Some(Surroundings { catalog: Arc::new(catalog), path })
}

fn defining(subject: Subject) -> Format {
    match subject {
        Subject::Decision => Format::Dmn,
        Subject::Form => Format::Form,
        _ => Format::Bpmn,
    }
}

//! Definition, references and rename between test files and the models that they name.

use bpmn_ide::test_names::{self, ModelName, Named};
use bpmn_model::{TextRange, TextSize};
use itertools::Itertools;
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::workspace::{Freshness, index, key, load};

/// A place in a model.
pub(super) struct Target {
    pub(super) model: Snapshot,
    pub(super) range: TextRange,
}

/// The name under the cursor of a test file, and where the models write it.
pub(super) fn targets(place: &Place<'_>) -> Option<(Named, TextRange, Vec<Target>)> {
    let (name, places) = (test_names::name_at(&place.snapshot.analysis, place.offset)?, Places::new(place.state));
    let targets = name.holders.iter().filter_map(|(path, holder)| {
        let model = load(place.state, places.uri(path)?).ok()?;
        Some(Target { range: name.place_in(model.analysis.model(), holder)?, model })
    });
    Some((name.named, name.range, targets.collect()))
}

pub(super) fn definition(place: &Place<'_>) -> Option<(TextRange, Vec<Location>)> {
    targets(place).map(|(_, origin, all)| (origin, all.iter().map(|it| it.model.location(it.range)).collect()))
}

/// The id or job type under the cursor of a test file, and its place in the one model that has it.
pub(super) fn home(place: &Place<'_>) -> Option<(TextRange, Snapshot, TextSize)> {
    let (named, origin, mut all) = targets(place).filter(|(.., all)| all.iter().map(|it| &it.model.uri).all_equal())?;
    let Target { model, range } = all.pop()?;
    let is_job_type = test_names::job_type_at(model.analysis.model(), range.start()).is_some();
    (named == Named::ElementId || is_job_type).then_some((origin, model, range.start()))
}

/// Where test files use the id or job type under the cursor of a model.
pub(super) fn references(place: &Place<'_>) -> Vec<Location> {
    let (model, path) = (place.snapshot.analysis.model(), key(&place.snapshot.uri));
    let id = || Some(ModelName::id(&model.text()[bpmn_ide::navigation::renamable(model, place.offset)?]));
    let Some(name) = test_names::job_type_at(model, place.offset).map(|it| ModelName::job_type(&it.name)).or_else(id)
    else {
        return Vec::new();
    };
    let uses = |tests: Snapshot| name.uses_in(&tests.analysis, &path).into_iter().map(move |it| tests.location(it));
    test_files(place).into_iter().flat_map(uses).collect()
}

/// The edits by which test files follow these new names in the model `home`.
pub(super) fn following(place: &Place<'_>, home: &Snapshot, renamed: &[(ModelName, &str)]) -> Vec<(Url, TextEdit)> {
    let (path, mut all) = (key(&home.uri), Vec::new());
    for tests in if renamed.is_empty() { Vec::new() } else { test_files(place) } {
        let edits = renamed.iter().flat_map(|(old, new)| old.rename_in(&tests.analysis, &path, new));
        all.extend(tests.text_edits(edits.collect()).into_iter().map(|edit| (tests.uri.clone(), edit)));
    }
    all
}

fn test_files(place: &Place<'_>) -> Vec<Snapshot> {
    let (index, places) = (index(place.state, Freshness::Recent), Places::new(place.state));
    index.test_files().filter_map(|path| load(place.state, places.uri(path)?).ok()).collect()
}

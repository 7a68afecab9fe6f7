//! The seeds as one project, in which a fuzzed file takes the place of the seed of its name.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use bpmn_ide::workspace::Index;
use bpmn_ide::{Analysis, runs};
use bpmn_lint::Surroundings;
use bpmn_model::Format;
use bpmn_run::{Files, Project};

const SEEDS: [(&str, &str); 4] = [
    ("order.bpmn", include_str!("../seeds/order.bpmn")),
    ("price.dmn", include_str!("../seeds/price.dmn")),
    ("review.form", include_str!("../seeds/review.form")),
    ("order.json", include_str!("../seeds/order.json")),
];

static ANALYSED: LazyLock<[(Arc<Path>, Analysis); 4]> = LazyLock::new(|| SEEDS.map(|(name, text)| read(name, text)));

pub struct Fuzzed {
    pub path: Arc<Path>,
    pub analysis: Analysis,
    pub index: Index,
}

impl Fuzzed {
    pub fn new(name: &str, text: &str) -> Self {
        let ((path, analysis), mut index) = (read(name, text), Index::default());
        index.files.extend(ANALYSED.iter().map(|(path, seed)| (path.clone(), seed.summary().clone())));
        index.files.insert(path.clone(), analysis.summary().clone());
        let analysis = analysis.among(Some(Surroundings { catalog: Arc::new(index.catalog()), path: path.clone() }));
        Self { path, analysis, index }
    }

    pub fn project(&self) -> Project {
        runs::project(self.path.clone(), &self.analysis, || {
            let mut files = Files::default();
            ANALYSED.iter().for_each(|(path, seed)| runs::add_file(&mut files, path.clone(), seed));
            files
        })
    }
}

fn read(name: &str, text: &str) -> (Arc<Path>, Analysis) {
    let format = Format::of_path(Path::new(name)).expect("the name tells a format");
    (Path::new(name).into(), Analysis::of(format, text, Arc::default()))
}

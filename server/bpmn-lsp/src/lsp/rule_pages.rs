//! The pages that diagnostics link to. Each is written to the user's cache folder when it is first needed.

use std::path::PathBuf;
use std::sync::LazyLock;

use bpmn_lint::Rule;
use dashmap::DashMap;
use tower_lsp::lsp_types::{CodeDescription, Url};

static LINKS: LazyLock<DashMap<String, Option<Url>>> = LazyLock::new(DashMap::new);

/// None for a validator's code, or where nothing can be written.
pub(super) fn link(code: &str) -> Option<CodeDescription> {
    let known = LINKS.get(code).map(|link| link.clone());
    let write_once = || LINKS.entry(code.to_owned()).or_insert_with(|| write(Rule::by_code(code)?)).clone();
    known.unwrap_or_else(write_once).map(|href| CodeDescription { href })
}

fn write(rule: &Rule) -> Option<Url> {
    let (path, page) = (cache_folder()?.join("bpmn-lsp/rules").join(format!("{}.md", rule.code)), rule.page(1));
    if std::fs::read(&path).ok().is_none_or(|old| old != page.as_bytes()) {
        std::fs::create_dir_all(path.parent()?).ok()?;
        std::fs::write(&path, page).ok()?;
    }
    Url::from_file_path(path).ok()
}

fn cache_folder() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    named.chain(std::env::home_dir().map(|home| home.join(".cache"))).find(|folder| folder.is_absolute())
}

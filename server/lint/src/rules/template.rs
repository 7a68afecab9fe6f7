//! An element against its element template.

mod file;
mod values;

#[cfg(test)]
mod tests;

use bpmn_edit::{Op, takes_template};
use bpmn_model::wording::{capitalised, one_line};
use bpmn_model::{Element, Kind, TextRange, closest};
use bpmn_template::{Applied, Library, Link, Template};
use itertools::Itertools;

use crate::Level;
use crate::context::{Context, Report};
use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[&CHECK, &values::CHECK, &file::CHECK];

rules! {
    /// Finds an element whose template, or whose version of it, is not among those of the project.
    ///
    /// Nothing of such an element is checked against its template. In a project without any templates this is only a
    /// hint, on the first element that names each. If other versions are there, the fix moves the element to the newest.
    MISSING = "template/missing", Warning;

    /// Finds an element whose template has a newer version that runs on the file's engine.
    ///
    /// The fix upgrades the element as Camunda Modeler does: it keeps the values that were entered, and drops those
    /// that the new version has no property for.
    OUTDATED = "template/outdated", Info;

    /// Finds an element whose template says that it is deprecated.
    DEPRECATED = "template/deprecated", Info;

    /// Finds an element whose template is for other versions of Camunda 8 than the file's.
    ///
    /// The version that a file states is often stale, so this is a warning only if the settings name the version.
    INCOMPATIBLE = "template/incompatible", Warning;
}

fn check(cx: &mut Context<'_>) {
    let library = &cx.settings.templates;
    let mut links = links(cx);
    if library.is_empty() {
        links = links.into_iter().unique_by(|link| link.id()).collect();
    }
    for link in links {
        match library.linked(link) {
            Some(template) => check_version(cx, link, template),
            None => report_missing(cx, link, library),
        }
    }
}

/// The elements that name a template for the file's engine.
fn links<'m>(cx: &Context<'m>) -> Vec<Link<'m>> {
    let holders =
        [Kind::Collaboration, Kind::Process, Kind::FlowElement].into_iter().flat_map(|kind| cx.model.all(kind));
    let links = holders.filter_map(Link::of);
    links.filter(|link| cx.profile.engine.is_none_or(|engine| engine == link.engine)).collect()
}

fn report_missing<'m>(cx: &mut Context<'m>, link: Link<'m>, library: &Library) {
    let (id, engine) = (one_line(link.id(), 80), Some(link.engine));
    let place = link.id_attribute.value().range();
    if library.is_empty() {
        let message = format!("The template `{id}` is not in `{}`, so nothing is checked against it", Library::FOLDER);
        cx.report(&MISSING, link.element, message).at(place).level(Level::Hint);
    } else if let Some(path) = library.broken(link.id()) {
        let file = path.file_name().unwrap_or_default().display();
        cx.report(&MISSING, link.element, format!("The template `{id}` is not loaded, as {file} has errors")).at(place);
    } else if let Some(other) = library.versions(engine, link.id()).first() {
        let message = match link.version_attribute {
            Some(stated) => {
                format!("The project lacks version {} of the {}", one_line(stated.as_str(), 20), other.mention())
            }
            None => {
                format!("The project has the {} only with a version, and this element states none", other.mention())
            }
        };
        let newest = library.newest(engine, link.id(), cx.profile.version);
        cx.report(&MISSING, link.element, message)
            .at(version_range(link))
            .fix_by_changing_version(link.element, newest);
    } else {
        let meant = closest(link.id(), library.all(engine).map(|template| template.id.as_str()));
        let advice = bpmn_model::suggestion(meant);
        let report =
            cx.report(&MISSING, link.element, format!("The project lacks the template `{id}`{advice}")).at(place);
        if let Some(meant) = meant {
            report.fix_by_changing(place, meant);
        }
    }
}

fn check_version<'m>(cx: &mut Context<'m>, link: Link<'m>, template: &Template) {
    let (element, title) = (link.element, capitalised(template.mention()));
    let newest = cx.settings.templates.newest(Some(link.engine), &template.id, cx.profile.version);
    if let Some(newest) = newest.filter(|newest| newest.version > template.version) {
        let report = cx.report(&OUTDATED, element, format!("{title} has a newer {}", version_of(newest)));
        report.at(version_range(link)).fix_by_applying(format!("Upgrade to {}", version_of(newest)), element, newest);
    } else if let Some(why) = &template.deprecation {
        let why =
            if why.is_empty() { String::new() } else { format!(": {}", one_line(why.trim_end_matches('.'), 200)) };
        cx.report(&DEPRECATED, element, format!("{title} is deprecated{why}")).at(link.id_attribute.value().range());
    }
    if let Some((version, wanted)) = cx.profile.version.zip(template.engine_versions())
        && !template.runs_on(Some(version))
    {
        let message = format!("{title} is for Camunda `{}`, and this file for {version}", one_line(wanted, 40));
        let level = if cx.profile.version_is_set { Level::Warning } else { Level::Info };
        cx.report(&INCOMPATIBLE, element, message)
            .at(version_range(link))
            .level(level)
            .fix_by_changing_version(element, newest);
    }
}

fn version_range(link: Link<'_>) -> TextRange {
    link.version_attribute.unwrap_or(link.id_attribute).value().range()
}

fn version_of(template: &Template) -> String {
    template.version.map_or("the one without a version".to_owned(), |version| format!("version {version}"))
}

impl Report<'_> {
    fn fix_by_applying(&mut self, title: impl Into<String>, element: Element<'_>, template: &Template) {
        if let Some(id) = element.id().filter(|_| takes_template(element, template)) {
            self.unsafe_fix(title, [Op::template(id, template).into()]);
        }
    }

    fn fix_by_changing_version(&mut self, element: Element<'_>, template: Option<&Template>) {
        if let Some(template) = template {
            self.fix_by_applying(format!("Change to {}", version_of(template)), element, template);
        }
    }

    /// The op has no way to ask for a template without a version, if there is a newer one.
    fn fix_by_applying_again(&mut self, applied: &Applied<'_>, library: &Library) {
        let Applied { link, template, .. } = applied;
        if template.version.is_some() || library.versions(Some(link.engine), &template.id).len() == 1 {
            self.fix_by_applying("Apply the template again", link.element, template);
        }
    }
}

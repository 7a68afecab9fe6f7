//! The steps of a migration, for one element or the file.

use bpmn_migrate::{has_old_names, is_pending, unit_of};
use bpmn_model::{Element, Format};

use super::{Action, Offers, Plan};
use crate::Analysis;
use crate::migration::{Request, is_for_camunda_7};

/// Most who edit a file for Camunda 7 do not mean to migrate it, so only the root's tag shows it unasked.
pub(super) fn offer(offers: &mut Offers, analysis: &Analysis, at_cursor: Option<Element<'_>>) {
    let model = analysis.model();
    if !is_for_camunda_7(analysis, Request::default()).is_some_and(|is_old| is_old || has_old_names(model)) {
        return;
    }
    let element = at_cursor.map(|element| element.depicted().unwrap_or(element)).map(unit_of);
    if let Some(unit) =
        element.filter(|&unit| model.format() == Format::Bpmn && unit.parent().is_some() && is_pending(unit))
    {
        let title = format!("Convert {} to Camunda 8", unit.mention());
        offers.add_plan(Action::Migrate, title, Plan::Convert(unit.key())).prominent_if(false);
    }
    let is_on_root = element.is_none_or(|element| element.parent().is_none());
    offers.add_plan(Action::Migrate, "Migrate the file to Camunda 8", Plan::Migrate).prominent_if(is_on_root);
}

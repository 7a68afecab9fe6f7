//! Reads a file of templates, and says what is wrong with it. As in the Modeler, a broken template is not loaded.

mod binding;
mod combinations;
mod fields;
mod property;

use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Kind, Namespace, TextRange, closest};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine};
use bpmn_syntax::json::{self, Json, Parsed};
use rustc_hash::FxHashSet;

use self::binding::Scope;
use crate::Template;
use crate::engines::Versions;

/// The largest connectors have a few hundred.
const MOST_PROPERTIES: usize = 2_000;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    pub templates: Vec<Template>,
    pub faults: Vec<Fault>,
    /// The ids of the templates that are not loaded.
    pub broken: Vec<String>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fault {
    pub range: TextRange,
    pub message: String,
    /// Whether it keeps the template from being loaded.
    pub is_fatal: bool,
}

impl Contents {
    /// Reads one template, or a list of them.
    pub fn of(parsed: &Parsed, path: &Arc<Path>) -> Self {
        let mut contents = Self::default();
        let objects = match &parsed.root {
            Some(Json { kind: json::Kind::Array(items), .. }) => items.as_slice(),
            root => root.as_slice(),
        };
        let id_of = |object: &Json| object.get("id").and_then(Json::as_str).map(str::to_owned);
        if let Some(error) = parsed.error.clone() {
            contents.faults.push(Fault { range: error.range, message: error.message, is_fatal: true });
            contents.broken = objects.iter().filter_map(id_of).collect();
            return contents;
        }
        let mut seen = FxHashSet::default();
        for object in objects {
            let mut reader = Reader { engine: engine_of(object), faults: Vec::new() };
            let template = reader.template(object, path);
            if let Some(twin) = template.as_ref().filter(|it| !seen.insert((it.engine.name, it.id.clone(), it.version)))
            {
                reader.refuse(twin.range, "An earlier template in this file has the same id and version");
            }
            match template.filter(|_| !reader.faults.iter().any(|fault| fault.is_fatal)) {
                Some(template) => contents.templates.push(template),
                None => contents.broken.extend(id_of(object)),
            }
            contents.faults.append(&mut reader.faults);
        }
        contents.faults.sort_by_key(|fault| fault.range.start());
        contents
    }
}

/// Only its `$schema` makes a template one for Camunda 8.
fn engine_of(template: &Json) -> &'static Engine {
    let schema = template.get("$schema").and_then(Json::as_str).unwrap_or_default();
    if schema.contains("zeebe-element-templates-json-schema") { &CAMUNDA_8 } else { &CAMUNDA_7 }
}

/// Reads one template. It goes on after a fault, to find the others.
struct Reader {
    engine: &'static Engine,
    faults: Vec<Fault>,
}

impl Reader {
    fn template(&mut self, json: &Json, path: &Arc<Path>) -> Option<Template> {
        self.object(json, "A template")?;
        let [id, name, applies_to, own] = ["id", "name", "appliesTo", "properties"].map(|key| self.required(json, key));
        let applies_to: Vec<_> = self.items(applies_to).iter().filter_map(|name| self.kind(name)).collect();
        let (kind, trigger) = self.element_type(json, &applies_to).unzip();
        let mut sources: Vec<_> = self.items(own).iter().map(|property| (property, Scope::Element)).collect();
        self.add_scopes(json, &mut sources);
        if sources.len() > MOST_PROPERTIES {
            self.refuse(fields::head(json), format!("A template may have at most {MOST_PROPERTIES} properties"));
            return None;
        }
        let properties = self.properties(&sources);
        for group in self.items(json.get("groups")) {
            self.required(group, "id");
            self.required(group, "label");
        }
        let [id_text, name] = [id, name].map(|json| self.string(json?));
        let deprecation = json.get("deprecated").filter(|flag| flag.as_bool() != Some(false));
        let template = Template {
            engine: self.engine,
            version: self.whole_number(json, "version"),
            description: self.text(json, "description").map(str::to_owned),
            documentation_url: self.text(json, "documentationRef").map(str::to_owned),
            deprecation: deprecation.map(|about| self.text(about, "message").unwrap_or_default().to_owned()),
            applies_to,
            kind,
            trigger: trigger.flatten(),
            icon: self.icon(json),
            engine_versions: self.engine_versions(json),
            leaves_outputs: json.get("entriesVisible").and_then(|it| it.get("outputs")?.as_bool()) == Some(true),
            path: Arc::clone(path),
            name: name?.to_owned(),
            id: id_text?.to_owned(),
            range: id?.as_text()?.range(),
            properties: properties?,
        };
        self.check_combinations(&template, &sources);
        Some(template)
    }

    /// The kind that `bpmn:ServiceTask` names.
    fn kind(&mut self, json: &Json) -> Option<Kind> {
        let name = self.string(json)?;
        let found = Kind::with_type_name(name);
        if found.is_none() {
            let names: Vec<_> =
                Kind::all().filter(|kind| kind.namespace() == Namespace::Bpmn).map(Kind::type_name).collect();
            let prefixed = format!("bpmn:{}", name.trim_start_matches("bpmn:"));
            let meant = if names.contains(&prefixed) {
                Some(&*prefixed)
            } else {
                closest(&prefixed, names.iter().map(String::as_str))
            };
            let message =
                format!("{} is no type of BPMN element{}", fields::quoted(name), bpmn_model::suggestion(meant));
            self.report(json.range, message, !name.contains(':'));
        }
        found
    }

    fn element_type(&mut self, template: &Json, applies_to: &[Kind]) -> Option<(Kind, Option<Kind>)> {
        let json = self.object(template.get("elementType")?, "`elementType`")?;
        let value = self.required(json, "value")?;
        let Some(kind) = self.kind(value) else {
            self.faults.last_mut()?.is_fatal = true;
            return None;
        };
        let family = |kind: Kind| [Kind::Activity, Kind::Event, Kind::Gateway].into_iter().find(|&it| kind.is(it));
        if !applies_to.iter().any(|&base| kind.is(base)) {
            self.refuse(value.range, "The template does not apply to this type: add it to `appliesTo`");
        } else if let Some(other) =
            applies_to.iter().find(|&&it| it != kind && (family(it).is_none() || family(it) != family(kind)))
        {
            self.refuse(
                value.range,
                format!("A `{}`, which `appliesTo` lists, cannot become this type", other.type_name()),
            );
        }
        Some((kind, json.get("eventDefinition").and_then(|name| self.kind(name))))
    }

    /// Camunda 7's scopes are a list, or in old templates an object with the types as keys.
    fn add_scopes<'j>(&mut self, template: &'j Json, sources: &mut Vec<(&'j Json, Scope<'j>)>) {
        let Some(scopes) = template.get("scopes").filter(|_| *self.engine == CAMUNDA_7) else { return };
        let listed = scopes.items().iter().map(|scope| (scope.get("type").and_then(Json::as_str), scope));
        for (name, json) in listed.chain(scopes.members().iter().map(|(name, scope)| (Some(name.as_str()), scope))) {
            let scope = match name {
                Some("camunda:Connector") => Some(Scope::Connector),
                Some("bpmn:Error") => self.required(json, "id").and_then(|id| self.string(id)).map(Scope::Error),
                _ => {
                    self.refuse(fields::head(json), "The `type` of a scope is `camunda:Connector` or `bpmn:Error`");
                    None
                }
            };
            let properties = self.required(json, "properties");
            sources.extend(self.items(properties).iter().filter_map(|property| Some((property, scope?))));
        }
    }

    fn icon(&mut self, template: &Json) -> Option<String> {
        let icon = template.get("icon").filter(|_| *self.engine == CAMUNDA_8)?;
        let json = self.required(icon, "contents")?;
        let url = self.string(json)?;
        if !["data:", "http://", "https://"].iter().any(|scheme| url.starts_with(scheme)) {
            self.refuse(json.range, "An icon is a `data:` or `https:` URL");
        }
        Some(url.to_owned())
    }

    /// The Modeler acts on `engines` only in a template for Camunda 8.
    fn engine_versions(&mut self, template: &Json) -> Option<Versions> {
        let json = template.get("engines")?.get("camunda")?;
        let versions = Versions::parse(self.string(json)?);
        if versions.is_none() {
            self.refuse(json.range, "This is no range of versions, such as `^8.6` or `>=8.5 <8.8`");
        }
        versions.filter(|_| *self.engine == CAMUNDA_8)
    }
}

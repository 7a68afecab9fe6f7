//! The places that name an element by its id: the references that the schema knows, and those in vendor content.
//!
//! Vendors publish no schema, and `start` may be an id or just a word. So a value there counts only if its attribute
//! or element is named like a reference, or if the id is one that nobody would write by chance.

use crate::{Element, Kind, Namespace, TextRange, Value};

/// An id, where it is written.
#[derive(Debug, Clone, Copy)]
pub struct Mention<'m> {
    /// The element that has the id.
    pub element: Element<'m>,
    pub range: TextRange,
}

impl<'m> Element<'m> {
    /// Where other elements write its id, in the order of the text. This reads the whole file.
    pub fn mentions(self) -> Vec<TextRange> {
        let vendors =
            self.model().elements().flat_map(Element::vendor_mentions).filter(|mention| mention.element == self);
        let references = self.referrers().map(|reference| reference.range());
        let mut ranges: Vec<_> = references.chain(vendors.map(|mention| mention.range)).collect();
        ranges.sort_by_key(|range| range.start());
        ranges
    }

    /// The ids that it names in attributes and text which the schema table does not know.
    pub fn vendor_mentions(self) -> Vec<Mention<'m>> {
        if self.is(Kind::ZeebeAdHoc) { activated_elements(self) } else { guessed_mentions(self) }
    }
}

fn guessed_mentions(holder: Element<'_>) -> Vec<Mention<'_>> {
    let is_unknown = holder.kind() == Kind::Unknown;
    let attributes = holder.attributes().filter(|attribute| match attribute.namespace() {
        Namespace::None => is_unknown && attribute.name() != "id",
        namespace => namespace == Namespace::Other,
    });
    let values = attributes.map(|attribute| (attribute.local_name(), attribute.value()));
    let text = is_unknown.then(|| (holder.xml().local_name(), holder.text()));
    let mention = |(name, value): (&str, Value<'_>)| {
        let id = value.trimmed().rsplit(['#', ':']).next()?;
        let element = holder.model().by_id(id)?;
        // With anything but a bare `#` or a prefix before it, the id is one of another file.
        let lead = value.trimmed().strip_suffix(id)?;
        let uri = lead.strip_suffix(':').and_then(|prefix| holder.xml().uri_of_prefix(prefix));
        let is_local = matches!(lead, "" | "#") || (uri.is_some() && uri == holder.model().target_namespace());
        (is_local && (sounds_like_reference(name) || is_generated(id)))
            .then(|| Mention { element, range: value.range_of(id) })
    };
    values.chain(text).filter_map(mention).collect()
}

/// The ids in `activeElementsCollection="=[&quot;A&quot;]"`.
fn activated_elements(ad_hoc: Element<'_>) -> Vec<Mention<'_>> {
    let Some(value) = ad_hoc.attribute("activeElementsCollection").map(|found| found.value()) else {
        return Vec::new();
    };
    let strings = value.as_str().split('"').skip(1).step_by(2);
    let mentions =
        strings.filter_map(|id| Some(Mention { element: ad_hoc.model().by_id(id)?, range: value.range_of(id) }));
    mentions.filter(|mention| mention.element.scope() == ad_hoc.scope()).collect()
}

fn sounds_like_reference(name: &str) -> bool {
    ["Ref", "Refs", "Id", "ID", "_id", "_ref", "Element"].iter().any(|ending| name.ends_with(ending))
        || matches!(name, "ref" | "href" | "idref" | "node" | "element")
}

fn is_generated(id: &str) -> bool {
    id.len() >= 10 && id.bytes().any(|byte| byte.is_ascii_digit())
}

//! Edit operations on BPMN, as minimal text edits.

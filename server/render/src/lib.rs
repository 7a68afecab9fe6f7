//! Pictures of BPMN diagrams, as SVG and PNG.

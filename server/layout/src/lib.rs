//! Geometry of BPMN drawings: metrics, routing and layout.

//! What a BPMN file means: typed elements, references, flow graph and diagram.

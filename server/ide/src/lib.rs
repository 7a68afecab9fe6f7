//! Editor features, reading views and the batch pipeline.

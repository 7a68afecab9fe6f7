//! Error-tolerant, lossless XML.

//! The target-independent pipeline.

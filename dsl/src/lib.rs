//! TableGen source to records with source spans.

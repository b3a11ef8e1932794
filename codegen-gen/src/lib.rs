//! Turns target descriptions into checked tables.

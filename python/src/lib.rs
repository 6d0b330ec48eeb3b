//! Python bindings of Gillnet.

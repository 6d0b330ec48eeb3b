//! Follows a chain block by block, stores it and raises alerts.

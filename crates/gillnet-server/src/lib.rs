//! Gillnet's screening API and analyst's page.

//! Rules and their settings.

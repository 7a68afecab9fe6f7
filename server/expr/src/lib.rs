//! Syntax of FEEL, JUEL, timers and cron.

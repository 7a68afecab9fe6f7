//! The switches that an editor lists as exception breakpoints.

use dapts::ExceptionBreakpointsFilter;

/// What the user can ask the run to stop at. Jobs and user tasks at which it does not stop are completed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filter {
    Incidents,
    Jobs,
    UserTasks,
}

impl Filter {
    pub(super) const ALL: [Self; 3] = [Self::Incidents, Self::Jobs, Self::UserTasks];

    pub(super) fn described(self) -> ExceptionBreakpointsFilter {
        let (filter, label, description) = match self {
            Self::Incidents => ("incidents", "Incidents", "Stop as soon as an incident arises"),
            Self::Jobs => ("jobs", "Jobs", "Wait at each job. Otherwise it is completed with its example data"),
            Self::UserTasks => {
                ("userTasks", "User tasks", "Wait at each user task. Otherwise it is completed with its example data")
            }
        };
        ExceptionBreakpointsFilter {
            filter: filter.into(),
            label: label.into(),
            description: Some(description.into()),
            default: Some(true),
            supports_condition: None,
            condition_description: None,
        }
    }
}

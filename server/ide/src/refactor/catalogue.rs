//! The kinds of refactoring. The manual's list is generated from this table.

macro_rules! actions {
    ($(#[doc = $description:literal] $name:ident = $kind:literal, $heading:literal;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Action {
            $(#[doc = $description] $name,)+
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// Its code action kind, which a key can be bound to.
            pub fn kind(self) -> &'static str {
                match self { $(Self::$name => $kind,)+ }
            }

            /// What a menu calls all refactorings of this kind.
            pub fn heading(self) -> &'static str {
                match self { $(Self::$name => $heading,)+ }
            }

            #[cfg(test)]
            pub(super) fn description(self) -> &'static str {
                match self { $(Self::$name => $description.trim_ascii(),)+ }
            }
        }
    };
}

actions! {
    /// Adds a task, gateway or event after a node with at most one outgoing flow.
    Append = "refactor.add.after", "Add after";
    /// Puts a task, gateway or event into a sequence flow.
    Insert = "refactor.add.into", "Insert";
    /// Adds a branch, with its end, to a gateway that splits.
    Branch = "refactor.add.branch", "Add a branch";
    /// Adds a gateway with two branches and their join after a node.
    Split = "refactor.add.split", "Split";
    /// Puts a timer, error or message event on an activity, with a path to an end event.
    Boundary = "refactor.add.boundary", "Add a boundary event";
    /// Adds a start event, a lane or a pool to a process, or an annotation to a node.
    Part = "refactor.add.part", "Add";
    /// Draws a sequence flow to another node of the scope: first to those that nothing leads to.
    Connect = "refactor.add.flow", "Connect to";
    /// Changes an activity's or gateway's type, or an event's trigger.
    Retype = "refactor.rewrite.type", "Change type";
    /// Applies one of the project's element templates, or a newer version of an element's own.
    Template = "refactor.rewrite.template", "Apply a template";
    /// Makes a flow its gateway's default.
    Default = "refactor.rewrite.default", "Default flow";
    /// Puts the cursor into a flow's condition, and starts one if there is none.
    Condition = "refactor.rewrite.condition", "Condition";
    /// Replaces ids such as `Activity_0x7f3k` by ids made from names, for one element or for the file.
    ReadableIds = "refactor.rewrite.ids", "Readable ids";
    /// Converts an element, or the whole file, [from Camunda 7 to Camunda 8](migration.md).
    Migrate = "refactor.rewrite.camunda8", "Camunda 8";
    /// Moves a node to another lane.
    Lane = "refactor.move.lane", "Move to lane";
    /// Puts the selected nodes, which have one way in and one out, into a new sub-process.
    Wrap = "refactor.extract.subProcess", "Wrap";
    /// Removes an element. What led to a node then leads to what followed it.
    Remove = "refactor.remove", "Remove";
    /// Expands or collapses a sub-process.
    Fold = "refactor.diagram.fold", "Expand or collapse";
    /// Routes an edge anew.
    Reroute = "refactor.diagram.route", "Reroute";
    /// Colours a shape or an edge.
    Colour = "refactor.diagram.color", "Colour";
    /// Clears overlaps and narrow gaps, closes empty strips, or draws the whole file anew.
    Arrange = "refactor.diagram.arrange", "Arrange";
}

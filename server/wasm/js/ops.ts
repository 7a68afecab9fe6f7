// Made from docs/schemas/ops.schema.json by `npm run op-types --workspace server/wasm`.

export type Op =
  | AddOp
  | ConnectOp
  | RemoveOp
  | MoveOp
  | RetypeOp
  | SetOp
  | ExtOp
  | TemplateOp
  | SplitOp
  | WrapOp
  | OrderOp
  | DragOp
  | PlaceOp
  | AlignOp
  | ColorOp
  | RouteOp
  | LabelOp
  | SpaceOp
  | TidyOp
  | CompactOp
  | ShiftOp
  | ResizeOp
  | BendOp;

/**
 * Creates an element and wires it in.
 */
export interface AddOp {
  op: 'add';
  /**
   * Such as `userTask`, `exclusiveGateway` or `boundaryEvent:timer`.
   */
  kind: string;
  name?: string | null;
  /**
   * Made from the name, in the file's style, unless given.
   */
  id?: string | null;
  /**
   * A cycle (`R…`), a duration (`P…`) or else a date.
   */
  timer?: string | null;
  timerKind?: 'date' | 'duration' | 'cycle' | null;
  /**
   * The name or id of a message, which is created if need be.
   */
  message?: string | null;
  /**
   * The name or id of an error, which is created if need be.
   */
  error?: string | null;
  /**
   * The name or id of a signal, which is created if need be.
   */
  signal?: string | null;
  /**
   * The name or id of an escalation, which is created if need be.
   */
  escalation?: string | null;
  errorCode?: string | null;
  escalationCode?: string | null;
  /**
   * The condition of a conditional event.
   */
  when?: string | null;
  /**
   * The name that pairs link events.
   */
  link?: string | null;
  /**
   * Lets the host, or the scope of an event sub-process, go on running.
   */
  nonInterrupting?: boolean | null;
  /**
   * The name of the flow into the node.
   */
  flowName?: string | null;
  /**
   * The id of the flow into the node.
   */
  flowId?: string | null;
  /**
   * The condition of the flow into the node.
   */
  condition?: string | null;
  /**
   * The language of the condition.
   */
  language?: string | null;
  /**
   * Makes the flow into the node the default of its source.
   */
  default?: boolean;
  /**
   * Also adds a flow to this node.
   */
  to?: string | null;
  /**
   * The anchor's lane, unless given.
   */
  lane?: string | null;
  /**
   * Documentation.
   */
  doc?: string | null;
  /**
   * Further properties, as for the op `set`.
   */
  set?: {
    [k: string]: string | number | boolean | null;
  };
  /**
   * Draws a sub-process collapsed.
   */
  collapsed?: boolean;
  /**
   * An alias for the new element.
   */
  as?: string | null;
  /**
   * An alias for the flow into it.
   */
  flowAs?: string | null;
  /**
   * An alias for the flow out of it.
   */
  outAs?: string | null;
  /**
   * An alias for its message, error, signal or escalation.
   */
  refAs?: string | null;
  /**
   * After this node: into its only outgoing flow, or as a new branch of a gateway.
   */
  after?: string | null;
  /**
   * Before this node: into its only incoming flow, or as a new way into a gateway.
   */
  before?: string | null;
  /**
   * Into this sequence flow.
   */
  flow?: string | null;
  /**
   * Into this process, sub-process, pool or lane, without flows.
   */
  in?: string | null;
  /**
   * On the border of this activity.
   */
  on?: string | null;
  /**
   * Does nothing if `id` is there already.
   */
  ifAbsent?: boolean;
  /**
   * The text of an annotation.
   */
  text?: string | null;
  /**
   * The elements of a new lane or group.
   */
  members?: string[];
  /**
   * The process that a new pool shows.
   */
  process?: string | null;
  /**
   * Gives a new pool no process.
   */
  blackBox?: boolean;
}
/**
 * Links two elements with the kind of flow or association that fits them.
 */
export interface ConnectOp {
  op: 'connect';
  source: string;
  target: string;
  name?: string | null;
  id?: string | null;
  condition?: string | null;
  /**
   * The language of the condition.
   */
  language?: string | null;
  /**
   * Makes the flow the default of its source.
   */
  default?: boolean;
  /**
   * The name or id of a message flow's message, which is created if need be.
   */
  message?: string | null;
  /**
   * Does nothing if the two are linked already.
   */
  ifAbsent?: boolean;
  /**
   * An alias for the new flow or association.
   */
  as?: string | null;
}
/**
 * Deletes elements with all that depends on them, and bridges the gap.
 */
export interface RemoveOp {
  op: 'remove';
  ids: string[];
  /**
   * Leads the incoming flows on to the successor. True unless given.
   */
  bridge?: boolean | null;
  /**
   * Bridges a parallel or inclusive join too.
   */
  bridgeAll?: boolean;
  /**
   * Also deletes what only this element reaches, and bridges nothing.
   */
  withBranch?: boolean;
  /**
   * Skips ids that are not there.
   */
  ifExists?: boolean;
}
/**
 * Puts nodes elsewhere in the flow, or into another lane.
 */
export interface MoveOp {
  op: 'move';
  ids: string[];
  /**
   * After this node: into its only outgoing flow, or as a new branch of a gateway.
   */
  after?: string | null;
  /**
   * Before this node: into its only incoming flow, or as a new way into a gateway.
   */
  before?: string | null;
  /**
   * Into this sequence flow.
   */
  flow?: string | null;
  /**
   * Into this process, sub-process, pool or lane, without flows.
   */
  in?: string | null;
  /**
   * On the border of this activity.
   */
  on?: string | null;
  /**
   * The name of the flow into the node.
   */
  flowName?: string | null;
  /**
   * The id of the flow into the node.
   */
  flowId?: string | null;
  /**
   * The condition of the flow into the node.
   */
  condition?: string | null;
  /**
   * The language of the condition.
   */
  language?: string | null;
  /**
   * Makes the flow into the node the default of its source.
   */
  default?: boolean;
  /**
   * The new lane. Alone, it changes no flow.
   */
  lane?: string | null;
}
/**
 * Changes the kind of an activity or gateway, or the trigger of an event.
 */
export interface RetypeOp {
  op: 'retype';
  id: string;
  /**
   * An event keeps its trigger unless this names one; `:none` drops it.
   */
  kind: string;
  /**
   * A cycle (`R…`), a duration (`P…`) or else a date.
   */
  timer?: string | null;
  timerKind?: 'date' | 'duration' | 'cycle' | null;
  /**
   * The name or id of a message, which is created if need be.
   */
  message?: string | null;
  /**
   * The name or id of an error, which is created if need be.
   */
  error?: string | null;
  /**
   * The name or id of a signal, which is created if need be.
   */
  signal?: string | null;
  /**
   * The name or id of an escalation, which is created if need be.
   */
  escalation?: string | null;
  errorCode?: string | null;
  escalationCode?: string | null;
  /**
   * The condition of a conditional event.
   */
  when?: string | null;
  /**
   * The name that pairs link events.
   */
  link?: string | null;
  /**
   * Lets the host, or the scope of an event sub-process, go on running.
   */
  nonInterrupting?: boolean | null;
}
/**
 * Sets and removes properties.
 */
export interface SetOp {
  op: 'set';
  id: string;
  /**
   * Keys such as `name`, `id`, `condition` or `camunda:topic`. An empty value removes.
   */
  values?: {
    [k: string]: string | number | boolean | null;
  };
  /**
   * Keys to remove.
   */
  unset?: string[];
}
/**
 * Adds and removes extension elements.
 */
export interface ExtOp {
  op: 'ext';
  id: string;
  action: 'add' | 'remove';
  /**
   * A prefixed name or a path, with selectors: `zeebe:input[target=x]`, `camunda:formData/camunda:formField[0]`.
   */
  type?: string | null;
  /**
   * Keys and values, in the order given. Numbers and booleans count as their text.
   */
  attrs?: {
    [k: string]: string | number | boolean | null;
  };
  /**
   * The text of the new element.
   */
  body?: string | null;
  /**
   * The elements to add, as XML, in place of `attrs` and `body`.
   */
  xml?: string | null;
  /**
   * Replaces an element that may be there only once.
   */
  replace?: boolean;
  /**
   * Which of several matches to remove, or where among its like to add, from 0.
   */
  index?: number | null;
  /**
   * The nested element that holds the extension: `definition`, `definition[n]`, `loop` or `condition`.
   */
  slot?: string | null;
}
/**
 * Applies an element template, or moves an element to another version of one.
 */
export interface TemplateOp {
  op: 'template';
  id: string;
  /**
   * The id of the template.
   */
  template: string;
  /**
   * The newest that runs on the file's engine, unless given.
   */
  version?: number | null;
  /**
   * Values by the ids of the template's properties. They are set afterwards, in the template's order.
   */
  values?: {
    [k: string]: string | number | boolean | null;
  };
}
/**
 * Adds a gateway with branches, and joins them again.
 */
export interface SplitOp {
  op: 'split';
  after: string;
  /**
   * Items: Properties of the flow into a node.
   */
  branches: {
    /**
     * The name of the flow into the node.
     */
    flowName?: string | null;
    /**
     * The id of the flow into the node.
     */
    flowId?: string | null;
    /**
     * The condition of the flow into the node.
     */
    condition?: string | null;
    /**
     * The language of the condition.
     */
    language?: string | null;
    /**
     * Makes the flow into the node the default of its source.
     */
    default?: boolean;
    /**
     * A chain of new nodes. With none, the branch is a direct flow.
     *
     * Items: What a new element is, wherever it goes.
     */
    nodes?: {
      /**
       * Such as `userTask`, `exclusiveGateway` or `boundaryEvent:timer`.
       */
      kind: string;
      name?: string | null;
      /**
       * Made from the name, in the file's style, unless given.
       */
      id?: string | null;
      /**
       * A cycle (`R…`), a duration (`P…`) or else a date.
       */
      timer?: string | null;
      timerKind?: 'date' | 'duration' | 'cycle' | null;
      /**
       * The name or id of a message, which is created if need be.
       */
      message?: string | null;
      /**
       * The name or id of an error, which is created if need be.
       */
      error?: string | null;
      /**
       * The name or id of a signal, which is created if need be.
       */
      signal?: string | null;
      /**
       * The name or id of an escalation, which is created if need be.
       */
      escalation?: string | null;
      errorCode?: string | null;
      escalationCode?: string | null;
      /**
       * The condition of a conditional event.
       */
      when?: string | null;
      /**
       * The name that pairs link events.
       */
      link?: string | null;
      /**
       * Lets the host, or the scope of an event sub-process, go on running.
       */
      nonInterrupting?: boolean | null;
      /**
       * The name of the flow into the node.
       */
      flowName?: string | null;
      /**
       * The id of the flow into the node.
       */
      flowId?: string | null;
      /**
       * The condition of the flow into the node.
       */
      condition?: string | null;
      /**
       * The language of the condition.
       */
      language?: string | null;
      /**
       * Makes the flow into the node the default of its source.
       */
      default?: boolean;
      /**
       * Also adds a flow to this node.
       */
      to?: string | null;
      /**
       * The anchor's lane, unless given.
       */
      lane?: string | null;
      /**
       * Documentation.
       */
      doc?: string | null;
      /**
       * Further properties, as for the op `set`.
       */
      set?: {
        [k: string]: string | number | boolean | null;
      };
      /**
       * Draws a sub-process collapsed.
       */
      collapsed?: boolean;
      /**
       * An alias for the new element.
       */
      as?: string | null;
      /**
       * An alias for the flow into it.
       */
      flowAs?: string | null;
      /**
       * An alias for the flow out of it.
       */
      outAs?: string | null;
      /**
       * An alias for its message, error, signal or escalation.
       */
      refAs?: string | null;
    }[];
  }[];
  /**
   * A kind of gateway. Exclusive unless given.
   */
  kind?: string | null;
  name?: string | null;
  id?: string | null;
  /**
   * An alias for the gateway.
   */
  as?: string | null;
  /**
   * Joins the branches before the old successor. True unless given.
   */
  join?: boolean | null;
  joinId?: string | null;
  joinName?: string | null;
  /**
   * An alias for the join.
   */
  joinAs?: string | null;
}
/**
 * Puts a run of nodes with one way in and one way out into a new sub-process.
 */
export interface WrapOp {
  op: 'wrap';
  ids: string[];
  name?: string | null;
  id?: string | null;
  /**
   * An alias for the new sub-process.
   */
  as?: string | null;
}
/**
 * Reorders outgoing flows, lanes or pools.
 */
export interface OrderOp {
  op: 'order';
  /**
   * The node, the owner of the lanes, or the collaboration.
   */
  id: string;
  /**
   * The node's outgoing flows.
   */
  flows?: string[];
  lanes?: string[];
  pools?: string[];
}
/**
 * Moves shapes by pixels. One that lands in another lane, pool or sub-process goes there in the process too.
 */
export interface DragOp {
  op: 'drag';
  ids: string[];
  /**
   * Pixels to the right.
   */
  dx?: number;
  /**
   * Pixels downwards.
   */
  dy?: number;
}
/**
 * Moves shapes as a block, led by the first, or switches a boundary event's border.
 */
export interface PlaceOp {
  op: 'place';
  ids?: string[];
  /**
   * The shortest path from the first node to the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  path?: [string, string] | null;
  /**
   * Flows that the path must take.
   */
  via?: string[];
  /**
   * Every element of this kind.
   */
  kind?: string | null;
  /**
   * What only this flow reaches.
   */
  branch?: string | null;
  rowOf?: string | null;
  below?: string | null;
  above?: string | null;
  columnOf?: string | null;
  after?: string | null;
  before?: string | null;
  /**
   * The border for a boundary event: `top` or `bottom`.
   */
  side?: 'left' | 'right' | 'top' | 'bottom' | null;
}
/**
 * Puts shapes on one centre line.
 */
export interface AlignOp {
  op: 'align';
  ids?: string[];
  /**
   * The shortest path from the first node to the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  path?: [string, string] | null;
  /**
   * Flows that the path must take.
   */
  via?: string[];
  /**
   * Every element of this kind.
   */
  kind?: string | null;
  /**
   * What only this flow reaches.
   */
  branch?: string | null;
  axis: 'row' | 'column';
  /**
   * The shape that stays. The first, unless given.
   */
  to?: string | null;
}
/**
 * Colours elements.
 */
export interface ColorOp {
  op: 'color';
  ids?: string[];
  /**
   * The shortest path from the first node to the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  path?: [string, string] | null;
  /**
   * Flows that the path must take.
   */
  via?: string[];
  /**
   * Every element of this kind.
   */
  kind?: string | null;
  /**
   * What only this flow reaches.
   */
  branch?: string | null;
  /**
   * `default` clears the colour.
   */
  color: 'blue' | 'orange' | 'green' | 'red' | 'purple' | 'default';
}
/**
 * Routes one flow anew.
 */
export interface RouteOp {
  op: 'route';
  id: string;
  /**
   * The side on which the flow leaves its source.
   */
  exit?: 'left' | 'right' | 'top' | 'bottom' | null;
  /**
   * The side on which it enters its target.
   */
  entry?: 'left' | 'right' | 'top' | 'bottom' | null;
}
/**
 * Moves a label that stands outside its element.
 */
export interface LabelOp {
  op: 'label';
  id: string;
  side: 'above' | 'below' | 'left' | 'right';
}
/**
 * Opens or closes room.
 */
export interface SpaceOp {
  op: 'space';
  /**
   * Right of this element.
   */
  after?: string | null;
  /**
   * Under this element.
   */
  below?: string | null;
  /**
   * Pixels, or a count of columns or rows: `column`, `2col`, `-1row`. A negative distance closes room.
   */
  by?: (number | string) | null;
}
/**
 * Clears overlaps and narrow gaps.
 */
export interface TidyOp {
  op: 'tidy';
  ids?: string[];
  /**
   * The shortest path from the first node to the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  path?: [string, string] | null;
  /**
   * Flows that the path must take.
   */
  via?: string[];
  /**
   * Every element of this kind.
   */
  kind?: string | null;
  /**
   * What only this flow reaches.
   */
  branch?: string | null;
}
/**
 * Closes empty strips.
 */
export interface CompactOp {
  op: 'compact';
  /**
   * Pools, lanes or sub-processes. All, unless given.
   */
  ids?: string[];
}
/**
 * Moves shapes, or their labels, by pixels. A node stays in its lane, pool or sub-process.
 */
export interface ShiftOp {
  op: 'shift';
  ids?: string[];
  /**
   * The shortest path from the first node to the second.
   *
   * @minItems 2
   * @maxItems 2
   */
  path?: [string, string] | null;
  /**
   * Flows that the path must take.
   */
  via?: string[];
  /**
   * Every element of this kind.
   */
  kind?: string | null;
  /**
   * What only this flow reaches.
   */
  branch?: string | null;
  /**
   * Pixels to the right.
   */
  dx?: number;
  /**
   * Pixels downwards.
   */
  dy?: number;
  /**
   * Moves only the labels that stand beside the elements.
   */
  label?: boolean;
}
/**
 * Moves the borders of a pool, lane, activity, annotation or group.
 */
export interface ResizeOp {
  op: 'resize';
  id: string;
  /**
   * The left border.
   */
  x?: number | null;
  /**
   * The top border.
   */
  y?: number | null;
  width?: number | null;
  height?: number | null;
}
/**
 * Leads a flow or an association through given points.
 */
export interface BendOp {
  op: 'bend';
  id: string;
  /**
   * Each point as `[x, y]`, from the source to the target. The line is docked at both.
   */
  via: [number, number][];
}

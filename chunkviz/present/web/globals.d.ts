/** plotly.min.js is loaded as a plain script, from the Python package. */
declare const Plotly: any;

/** A Plotly trace, layout or part of one. */
type Spec = Record<string, any>;
type Figure = { data: Spec[]; layout: Spec; frames?: Spec[] };
type Numbers = ArrayLike<number> & Iterable<number>;

/** Reports an event to Python. A saved page has none. */
type Send = (event: any) => void;

/** The element that Plotly has drawn in. */
type Plot = HTMLElement & {
  data: Spec[];
  layout: Spec;
  _fullLayout: Spec;
  on(event: string, listener: (event: any) => void): void;
};

/** A bar, point or cell under the pointer, with its custom datum. */
type Hit = { trace: Spec; at: number; datum: number };

/** The room that a chart has, and the page's type and text colour. */
type Box = { width: number; height: number; rem: number; family: string; ink: string };

/** Rows to draw. A row is in a node if its place lies in the node's range. */
type Cloud = { rows: Numbers; places: Numbers; names: string[]; x: Numbers; y: Numbers; tint: Numbers };

/** The node, or the row with its leaf, that the pointer is on. */
type Hover = { node: number; row?: number } | null;

/** The drawn rows in a lasso, and how many rows of each node it holds. */
type Lasso = { rows: Set<number>; counts: Numbers; isOfSample: boolean };

/** Explore's tree and selection. With a lasso, the node is the root. */
type Scene = {
  shape: import("../../features/tree/web/trim.js").Shape;
  node: number;
  row: number | null;
  lasso: Lasso | null;
  select(node: number): void;
};

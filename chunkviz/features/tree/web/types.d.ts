type Cloud = Unpacked<Py.Cloud>;
type MapPoints = Unpacked<Py.MapPoints>;
type SplitPoints = Unpacked<Py.SplitPoints>;
type PruningScores = Unpacked<Py.PruningScores>;
type LassoRows = Unpacked<Py.LassoRows>;

/** A marker's attributes, `grow` for its size, and `trace` for the rest. */
type Look = Marker & { grow?: number; trace?: Partial<Trace> };

/** The node, or the row with its leaf, that the pointer is on. */
type Hover = { node: number; row?: number } | null;

/** The drawn rows in a lasso, and how many rows of each node it holds. */
type Lasso = { rows: Set<number>; counts: Numbers; isOfSample: boolean };

/** A view's lasso is an outline drawn here, until Python has answered with its rows. */
type WithLasso = { lasso: Py.Outline | LassoRows | null };

/** Explore's tree and selection. With a lasso, the node is the root. */
type Scene = {
  shape: import("./trim.js").Shape;
  node: number;
  row: number | null;
  lasso: Lasso | null;
  select(node: number): void;
};

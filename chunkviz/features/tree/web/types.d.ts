type SplitPoints = Unpacked<Py.SplitPoints>;
type PruningScores = Unpacked<Py.PruningScores>;

/** The node, or the row with its leaf, that the pointer is on. */
type Hover = { node: number; row?: number } | null;

type Histogram = Unpacked<Py.Histogram>;

/** The selected rows, with how many of them each node holds, and each bar of each histogram. */
type Selected = Picked & { counts: Numbers; histograms: Numbers[] };

type WithLasso = { lasso: Py.RowSet | null };

/** Explore's tree and selection. With a lasso, the node is the root. */
type Scene = {
  shape: import("./trim.js").Shape;
  node: number;
  row: number | null;
  /** None if all rows are selected. */
  picked: Selected | null;
  /** The same, if they are not simply a node's. */
  subset: Selected | null;
  select(node: number): void;
};

type SplitPoints = Unpacked<Py.SplitPoints>;
type PruningScores = Unpacked<Py.PruningScores>;

/** The node, or the row with its leaf, that the pointer is on. */
type Hover = { node: number; row?: number } | null;

/** The rows in a lasso, and how many of each node's rows it holds. */
type Lasso = Picked & { counts: Numbers };

type WithLasso = { lasso: Py.RowSet | null };

/** Explore's tree and selection. With a lasso, the node is the root. */
type Scene = {
  shape: import("./trim.js").Shape;
  node: number;
  row: number | null;
  lasso: Lasso | null;
  /** The lasso's rows or the node's; none if all are selected. */
  picked: Picked | null;
  select(node: number): void;
};

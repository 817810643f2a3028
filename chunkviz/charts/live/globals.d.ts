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

/** Types that the modules share. Those in `Py` are made from Python's messages.py files, by `npm run types`. */

type Numbers = ArrayLike<number> &
  Iterable<number> & { indexOf(value: number): number; slice(start: number, end: number): Numbers };

/** A message as `unpacked` leaves it. */
type Unpacked<T> = T extends Py.Packed ? Numbers : T extends Figure ? T : { [Name in keyof T]: Unpacked<T[Name]> };

/** Reports an event to Python. A saved page has none. */
type Send<Event> = (event: Event) => void;

/** What Streamlit hands to a component. */
type Component<Data, Answer> = {
  data: Data;
  parentElement: HTMLElement;
  setTriggerValue<Name extends keyof Answer>(name: Name, value: Answer[Name]): void;
};

/** A bar, point or cell under the pointer, with its custom datum. */
type Hit = { trace: Trace; at: number; datum: number };

/** The room that a chart has, and the page's type and text colour. */
type Box = { width: number; height: number; rem: number; family: string; ink: string };

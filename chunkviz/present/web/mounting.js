/** A module's `mount` and `unmount`, for a class that has one instance in each host. */

/**
 * @template Data @template Event
 * @param {new (host: HTMLElement, first: Data) => {receive(data: Data, send?: Send<Event>): unknown, destroy(): void}} Kind
 */
export function mounting(Kind) {
  /** @type {WeakMap<HTMLElement, InstanceType<typeof Kind>>} */
  const made = new WeakMap();
  return {
    /** @param {HTMLElement} host @param {Data} data @param {Send<Event>} [send] */
    mount(host, data, send) {
      if (!made.has(host)) made.set(host, new Kind(host, data));
      return made.get(host)?.receive(data, send);
    },
    unmount(/** @type {HTMLElement} */ host) {
      made.get(host)?.destroy();
      made.delete(host);
    },
  };
}

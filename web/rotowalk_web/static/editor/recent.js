/**
 * The answers last asked for, up to a number of them. A failure is not kept.
 * @template Value
 */
export class Recent {
  /**
   * In order of use, oldest first.
   * @type {Map<number, Promise<Value>>}
   */
  #kept = new Map();
  #load;
  #capacity;
  #release;

  /**
   * @param {(key: number) => Promise<Value>} load
   * @param {() => number} capacity
   * @param {(value: Value) => void} [release] Called with what is no longer kept.
   */
  constructor(load, capacity, release) {
    this.#load = load;
    this.#capacity = capacity;
    this.#release = release;
  }

  /** @param {number} key */
  has(key) {
    return this.#kept.has(key);
  }

  /** @param {number} key @param {(key: number) => Promise<Value>} load Another way to it. */
  get(key, load = this.#load) {
    const value = this.#kept.get(key) ?? this.#watched(key, load(key));
    this.#kept.delete(key);
    this.#kept.set(key, value);
    this.#trim(this.#capacity());
    return value;
  }

  clear() {
    this.#trim(0);
  }

  /** @param {number} key @param {Promise<Value>} value */
  #watched(key, value) {
    value.catch(() => this.#kept.get(key) === value && this.#kept.delete(key));
    return value;
  }

  /** @param {number} size */
  #trim(size) {
    for (const [key, value] of this.#kept) {
      if (this.#kept.size <= size) return;
      this.#kept.delete(key);
      value.then(this.#release, () => {});
    }
  }
}

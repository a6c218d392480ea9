/** A custom element that builds itself when it enters the page, and lets go when it leaves. */
export class Panel extends HTMLElement {
  #life = new AbortController();

  /** Aborts when the panel leaves the page. */
  get signal() {
    return this.#life.signal;
  }

  connectedCallback() {
    this.build();
  }

  disconnectedCallback() {
    this.#life.abort();
  }

  /** Add the children, and start watching the state. */
  build() {}
}

import { h } from "./dom.js";
import { ApiError } from "./errors.js";
import { queryText } from "./links.js";
import { poll } from "./poll.js";

/** One visit to one address: what a view is given. */
export class Page {
  root = h("div", { class: "stack" });
  problem = h("p", { class: "problem", role: "alert", hidden: true });
  #left = new AbortController();
  #path;
  #address = location.hash;

  /** @param {string} path @param {string} id its variable part @param {URLSearchParams} query */
  constructor(path, id, query) {
    this.#path = path;
    this.id = id;
    /** @type {Record<string, string | undefined>} */
    this.query = Object.fromEntries(query);
  }

  leave() {
    this.#left.abort();
  }

  /** @param {string} title */
  setTitle(title) {
    if (!this.#left.signal.aborted) document.title = `${title} · gpubench`;
  }

  /** Keeps the view's state in its address, with no new visit. @param {Values} changes */
  remember(changes) {
    Object.assign(this.query, changes);
    // A link changes the address at once, but the router hears of it later.
    if (this.#left.signal.aborted || location.hash !== this.#address) return;
    history.replaceState(null, "", `#${this.#path}${queryText(this.query)}`);
    this.#address = location.hash;
  }

  /**
   * Polls while the page is shown. A refusal appears above the view, and ends the polling unless
   * it may pass.
   * @param {() => Promise<boolean | void>} load gives true when nothing more will change
   */
  poll(load, pauseMs = 2000) {
    let failed = false;
    const attempt = async () => {
      try {
        const ended = await load();
        if (failed) this.problem.hidden = true;
        failed = false;
        return ended;
      } catch (error) {
        // A bug must not leave a page that looks live and no longer is.
        if (!(error instanceof ApiError)) reportError(error);
        const { status, message } =
          error instanceof ApiError ? error : { status: null, message: `This view could not be drawn: ${error}` };
        // The bar above the page tells of these.
        if (status === 0 || status === 401) return false;
        failed = true;
        Object.assign(this.problem, { textContent: message, hidden: false });
        return status === 400 || status === 404;
      }
    };
    return poll(attempt, pauseMs, this.#left.signal);
  }

  /** Runs `load` until it has succeeded once. @param {() => Promise<unknown>} load */
  load(load) {
    return this.poll(() => load().then(() => true));
  }
}

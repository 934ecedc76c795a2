// The page's end of the worker. It does one job at a time.

/** @import { Election } from "./election.js" */
/** @import { Jobs } from "./worker.js" */

import { _, WordedError } from "./language/phrases.js";

export class Engine {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

  /** Fetches the suite's code, which a meeting's phones then have before a poll opens. @param {string} suite */
  static async start(suite) {
    const engine = new Engine();
    await engine.run("start", suite);
    return engine;
  }

  /** Later jobs are under that key. @param {Election} election */
  load(election) {
    return this.run("load", election.context);
  }

  /**
   * @template {keyof Jobs} Name
   * @param {Name} name
   * @param {Parameters<Jobs[Name]>[0]} job
   * @param {(share: number) => void} [progress]
   * @returns {Promise<Awaited<ReturnType<Jobs[Name]>>>}
   */
  run(name, job, progress) {
    return new Promise((resolve, reject) => {
      this.#worker.onerror = () =>
        reject(new WordedError(_("part of the page could not be loaded")));
      this.#worker.onmessage = ({ data }) => {
        if ("progress" in data) progress?.(data.progress);
        else if ("error" in data) reject(new WordedError(data.error));
        else resolve(data.result);
      };
      this.#worker.postMessage({ name, job });
    });
  }
}

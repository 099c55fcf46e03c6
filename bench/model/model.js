import { Child } from "../child.js";

/** The scripted server, in its own process. */
export class Model {
  url = "";
  #server = new Child(new URL("server.js", import.meta.url));

  /** @returns {number} */
  get pid() {
    return this.#server.pid;
  }

  /** @returns {Promise<Model>} */
  static async start() {
    const model = new Model();
    model.url = await model.#server.call("url");
    return model;
  }

  /**
   * Serves a play while `act` runs, and makes sure that every measured agent took every step.
   * @param {import("./play.js").Play} play
   * @param {() => Promise<unknown>} act
   * @returns {Promise<import("./play.js").Request[]>} the measured agents' requests, in order
   */
  async perform(play, act) {
    await this.#server.call("stage", play);
    await act();
    const requests = await this.#server.call("finish", play.name);
    const answered = new Set(requests.filter((one) => one.answeredAt).map(({ agent, step }) => `${agent} ${step}`));
    const wanted = (play.agents ?? 0) * (play.agent?.length ?? 0);
    if (answered.size !== wanted) throw new Error(`The agents took ${answered.size} steps of ${wanted}.`);
    return requests;
  }

  /**
   * @param {import("./play.js").Play} play
   * @returns {Promise<void>} once every agent waits at the turn that hangs
   */
  allHung(play) {
    return this.#server.call("allHung", play.name);
  }

  /**
   * Answers the requests that hang, spread evenly over the play's delay.
   * @param {import("./play.js").Play} play
   * @returns {Promise<void>}
   */
  release(play) {
    return this.#server.call("release", play.name);
  }
}

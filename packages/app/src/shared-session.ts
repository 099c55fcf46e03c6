import type { App } from "./app.ts";
import { getRun, type RunHandle } from "./run.ts";
import { Session } from "./session.ts";

/**
 * For a process that stays, such as the library's or the MCP server's. All that goes on at once shares one session, and
 * there is none in between. So a program that lives for weeks neither keeps an idle stack up nor brings back a stack
 * that `errand down` has ended.
 */
export class SharedSession {
  readonly app: App;
  private current: { opening: Promise<Session>; session?: Session; users: number } | undefined;
  private readonly following = new Map<string, Promise<RunHandle>>();

  constructor(app: App) {
    this.app = app;
  }

  async use<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (!this.current || this.current.session?.bus.nats.isClosed())
      this.current = { opening: Session.open(this.app), users: 0 };
    const shared = this.current;
    shared.users++;
    try {
      shared.session = await shared.opening;
      return await work(shared.session);
    } finally {
      if (--shared.users === 0) {
        if (this.current === shared) this.current = undefined;
        await shared.session?.[Symbol.asyncDispose]();
      }
    }
  }

  withRun<T>(idOrKey: string, work: (run: RunHandle, session: Session) => T | Promise<T>): Promise<T> {
    return this.use(async (session) => work(await getRun(session.bus, idOrKey), session));
  }

  /** Works on a run once it is no longer running. All who wait for a run share one reading of its journal. */
  whenSettled<T>(id: string, work: (run: RunHandle) => Promise<T>): Promise<T> {
    return this.use(async () => work(await (this.following.get(id) ?? this.follow(id))));
  }

  /**
   * Calls a verb that sets a run going, and keeps the session until that run settles. The session revives a stack that
   * dies under the run.
   * @returns the run's id
   */
  launch(verb: (session: Session) => Promise<RunHandle>): Promise<string> {
    return this.use(async (session) => {
      const { id } = await verb(session);
      this.follow(id);
      return id;
    });
  }

  private follow(id: string): Promise<RunHandle> {
    const settled = this.withRun(id, async (run) => {
      await run.settled();
      return run;
    });
    const forget = (): boolean => this.following.get(id) === settled && this.following.delete(id);
    settled.then(forget, forget);
    this.following.set(id, settled);
    return settled;
  }
}

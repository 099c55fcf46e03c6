import { Session } from "../session.ts";

/**
 * One session for all that is going on at once, and none in between. So a program that lives for weeks neither keeps
 * an idle stack up nor brings back one that `errand down` has ended.
 */
export class Sessions {
  private current: { opening: Promise<Session>; session?: Session; users: number } | undefined;

  async use<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (!this.current || this.current.session?.bus.nats.isClosed())
      this.current = { opening: Session.open(), users: 0 };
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
}

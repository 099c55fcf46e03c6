import { Session } from "@errand/app";
import type { Bus } from "@errand/bus";

/** A session that never starts a stack again, but follows the home's to another port. */
export class Connection implements AsyncDisposable {
  private session: Session;
  private port: number | undefined;

  constructor(session: Session) {
    this.session = session;
    this.port = session.app.home.natsState()?.port;
  }

  async bus(): Promise<Bus> {
    const { session } = this;
    const home = session.app.remote ? undefined : session.app.home;
    const port = session.bus.isConnected ? this.port : home?.natsState()?.port;
    if (port !== this.port && home?.isSupervised) {
      this.port = port;
      this.session = await Session.open(session.app);
      await session[Symbol.asyncDispose]();
    }
    return this.session.bus;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.session[Symbol.asyncDispose]();
  }
}

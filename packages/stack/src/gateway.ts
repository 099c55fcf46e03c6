import { spawn } from "node:child_process";
import { closeSync, existsSync } from "node:fs";
import { hostname } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { type Process, parse } from "@errand/bus";
import pLimit from "p-limit";
import { BUILD, bundleArgs } from "./build.ts";
import { type GatewayOrder, GatewayReport } from "./control.ts";
import type { Home } from "./home.ts";
import { openLog, SupervisedProcess } from "./supervised.ts";

/** The supervisor's gateway, if `errand up` has asked for one. */
export class Gateway {
  /** Empty while the process is starting. */
  processes: Process[] = [];
  private readonly home: Home;
  private readonly inTurn = pLimit(1);
  private current: { order: GatewayOrder; supervised: SupervisedProcess } | undefined;

  constructor(home: Home) {
    this.home = home;
  }

  /**
   * Starts, replaces or stops the gateway.
   * @returns why the gateway could not start
   */
  set(order: GatewayOrder | undefined): Promise<string | undefined> {
    return this.inTurn(async () => {
      if (isDeepStrictEqual(order, this.current?.order) && this.processes.length > 0) return undefined;
      await this.stop();
      const refusal = order && (await this.start(order));
      if (refusal) await this.stop();
      return refusal;
    });
  }

  private start(order: GatewayOrder): Promise<string | undefined> {
    const { home } = this;
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const supervised = new SupervisedProcess("gateway", () => {
      const log = openLog(home, "gateway");
      const child = spawn(process.execPath, bundleArgs("gateway"), {
        cwd: existsSync(order.cwd) ? order.cwd : home.path,
        env: { ...order.env, ERRAND_HOME: home.path, ERRAND_BUILD: BUILD },
        stdio: ["ignore", log, log, "ipc"],
      });
      closeSync(log);
      child.on("message", (message) => {
        const report = parse(GatewayReport, message);
        if ("refusal" in report) return resolve(report.refusal);
        this.processes = [{ service: "gateway", pid: child.pid ?? 0, host: hostname(), pool: null, ...report }];
        resolve(undefined);
      });
      return child.on("close", () => {
        this.processes = this.processes.filter(({ pid }) => pid !== child.pid);
        resolve(`The gateway could not start. See ${home.file("logs", "gateway.log")}.`);
      });
    });
    this.current = { order, supervised };
    return promise;
  }

  private async stop(): Promise<void> {
    await this.current?.supervised.stop();
    this.current = undefined;
  }
}

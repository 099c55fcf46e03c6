import type { Webhook as WebhookSettings } from "@errand/app/gateway-settings";
import { explainFetchFailure, fetchWith, type Network } from "@errand/network";
import { foldCommit, messageOf, type Run, summarize } from "@errand/protocol";
import { Webhook } from "standardwebhooks";
import { idOf, type Receiver } from "./outbox/receiver.ts";

const ANSWER_WAIT_MS = 15_000;

/** Posts a run's JSON, as it was at the event, signed as Standard Webhooks says. */
export function webhookReceiver({ name, url, secret, events }: WebhookSettings, network: Network): Receiver {
  const signer = new Webhook(secret);
  const fetch = fetchWith(network);
  return {
    name: `webhook:${name}`,
    events,
    async deliver(notice, journal, signal) {
      let run: Run | undefined;
      for (const { commit, sequence } of journal) run = foldCommit(notice.run, run, commit, sequence);
      const at = journal.at(-1)?.commit.at ?? 0;
      const body = JSON.stringify({
        type: `run.${notice.event}`,
        timestamp: new Date(at).toISOString(),
        data: run && summarize(run, at),
      });
      const [id, now] = [`msg_${idOf(notice)}`, new Date()];
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          "user-agent": "errand",
          "webhook-id": id,
          "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
          "webhook-signature": signer.sign(id, now, body),
        },
        body,
        redirect: "manual",
        signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_WAIT_MS)]),
      }).catch((cause: unknown) => {
        throw new Error(explainFetchFailure(cause) ?? messageOf(cause), { cause });
      });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`the receiver answered ${response.status}`);
    },
  };
}

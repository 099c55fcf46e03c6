// A home's streams as JSON. NATS's own files carry checksums, so the paths and the port in them could not be replaced.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { findNatsServer } from "../../packages/launcher/src/index.js";

async function withStore(home, use) {
  const server = spawn(await findNatsServer(), ["-a", "127.0.0.1", "-p", "-1", "-js", "-sd", join(home, "bus")]);
  let address;
  for await (const line of createInterface(server.stderr)) {
    address ??= line.match(/client connections on (\S+)/)?.[1];
    if (line.includes("Server is ready")) break;
  }
  server.stderr.resume();
  const nats = await connect({ servers: address });
  try {
    return await use((await jetstreamManager(nats)).streams, jetstream(nats));
  } finally {
    await nats.close();
    server.kill();
    await once(server, "exit");
  }
}

export const dumpStreams = (home) =>
  withStore(home, async (streams) => {
    const dump = [];
    for await (const { config, state } of streams.list()) {
      const messages = [];
      for (let seq = 1; seq <= state.last_seq; seq++) {
        const message = await streams.getMessage(config.name, { seq });
        if (message) messages.push({ seq, subject: message.subject, data: message.string() });
      }
      dump.push({ config, messages });
    }
    return dump;
  });

/** Each message gets the sequence that it had, since stored values refer to messages by sequence. */
export const restoreStreams = (home, dump) =>
  withStore(home, async (streams, client) => {
    for (const { config, messages } of dump) {
      await streams.add(config);
      for (const { seq, subject, data } of messages) {
        let written = await client.publish(subject, data);
        for (; written.seq < seq; written = await client.publish(subject, data)) {
          await streams.deleteMessage(config.name, written.seq, false);
        }
      }
    }
  });

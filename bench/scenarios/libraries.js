// The floor of a command that asks the bus something: this loads the same libraries, and signs a login that it never sends.
import { jetstream } from "@nats-io/jetstream";
import { nkeyAuthenticator, nkeys } from "@nats-io/transport-node";
import { Command } from "commander";
import { z } from "zod";

new Command().allowExcessArguments().parse();
z.object({ sig: z.string() }).parse(nkeyAuthenticator(nkeys.createUser().getSeed())("nonce"));

export { jetstream };

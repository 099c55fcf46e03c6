import { JOURNAL_STREAMS_MAX, journalStream, type Role, STREAMS, type Stream, SUBJECTS } from "@errand/protocol";

export interface Permissions {
  publish: string[];
  subscribe: string[];
}

const journals = Array.from({ length: JOURNAL_STREAMS_MAX }, (_, index) => journalStream(index));
const { files, hidden, parents, workers, candidates, index, summaries, live } = STREAMS;
const { memory, asking, scripts, ledgers, batches, gateway } = STREAMS;

const write = ({ subject }: Stream): string => `${subject}.>`;
const read = ({ name }: Stream): string => `$JS.API.STREAM.MSG.GET.${name}`;
const info = ({ name }: Stream): string => `$JS.API.STREAM.INFO.${name}`;
const purge = ({ name }: Stream): string => `$JS.API.STREAM.PURGE.${name}`;
const deleteOne = ({ name }: Stream): string => `$JS.API.STREAM.MSG.DELETE.${name}`;
/** For a stream that holds the latest message of each subject. */
const keep = (stream: Stream): string[] => [read(stream), write(stream), info(stream)];
const join = ({ name }: Stream): string[] => [
  `$JS.API.CONSUMER.CREATE.${name}.>`,
  `$JS.API.CONSUMER.MSG.NEXT.${name}.*`,
  `$JS.API.CONSUMER.INFO.${name}.*`,
];
/** The second form, with a domain and an account's hash, is that of a server with `js_ack_fc_v2`. */
const ack = ({ name }: Stream): string[] => [`$JS.ACK.${name}.>`, `$JS.ACK.*.*.${name}.>`];

const agentService = (queue: Stream): Permissions => ({
  publish: [
    SUBJECTS.guard("agent", "*", "*"),
    ...journals.map(read),
    read(files),
    write(files),
    ...join(queue),
    ...ack(queue),
  ],
  subscribe: [SUBJECTS.leaseOwner("*", "*"), "$SRV.>"],
});

const GRANTS: Record<Role, Permissions> = {
  client: {
    publish: [
      SUBJECTS.guard("client", "*", "*"),
      SUBJECTS.stack("*"),
      SUBJECTS.leaseOwner("*", "drafts"),
      "$SRV.>",
      ...journals.map(info),
      ...[...journals, files, index, summaries, ledgers].map(read),
      ...[files, hidden].map(write),
      ...[live, asking, summaries, ledgers].map(info),
      ...[memory, scripts, batches].flatMap(keep),
    ],
    subscribe: [SUBJECTS.appended("*")],
  },
  "host-guard": {
    publish: [
      SUBJECTS.leaseOwner("*", "*"),
      SUBJECTS.guards,
      "$SRV.PING",
      "$JS.API.STREAM.NAMES",
      "$JS.API.STREAM.CREATE.*",
      ...[live, asking, ...journals, files, hidden, index, summaries].map(purge),
      ...[...journals, files].map(deleteOne),
      ...[...journals, files, index, live, summaries].map(read),
      ...[...journals, files, parents, workers, candidates, index, summaries, live, asking].map(write),
      ...[live, files].map(info),
      ...[memory, scripts, ledgers, batches].flatMap(keep),
    ],
    subscribe: [SUBJECTS.guard("*", "*", "*"), SUBJECTS.guards, "$SRV.>"],
  },
  parent: agentService(parents),
  worker: agentService(workers),
  validator: {
    publish: [
      SUBJECTS.guard("validator", "*", "*"),
      read(files),
      write(files),
      read(hidden),
      ...keep(scripts),
      ...join(candidates),
      ...ack(candidates),
    ],
    subscribe: ["$SRV.>"],
  },
  gateway: {
    publish: [
      ...["start", "resume", "cancel", "respond", "tell"].map((command) => SUBJECTS.guard("client", command, "*")),
      ...[...journals, files, index, summaries, live].map(read),
      ...[files, hidden].map(write),
      ...[...journals, live, asking].map(info),
      ...keep(gateway),
      purge(gateway),
    ],
    subscribe: [SUBJECTS.appended("*"), "$SRV.>"],
  },
};

/** All that a role's NATS user needs, besides permission to answer the requests that it gets. */
export function permissionsOf(role: Role): Permissions {
  const { publish, subscribe } = GRANTS[role];
  return { publish, subscribe: [...subscribe, `${SUBJECTS.inbox(role)}.>`] };
}

/**
 * The system calls that allocate memory outside any process, where the meter would miss it: memfd_create, shmget,
 * semget, msgget, io_uring_setup and memfd_secret. `audit` is the kernel's number for the architecture.
 */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, { audit: number; refused: number[] }>> = {
  x64: { audit: 0xc000003e, refused: [319, 29, 64, 68, 425, 447] },
  arm64: { audit: 0xc00000b7, refused: [279, 194, 190, 186, 425, 447] },
};

const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [CALL_OFFSET, ARCHITECTURE_OFFSET] = [0, 4];
const [ALLOW, ENOSYS] = [0x7fff0000, 0x00050026];
/** From here up, x64 has a second set of the same calls. */
const X32_CALLS = 0x40000000;

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

/** A seccomp program under which the refused calls fail with ENOSYS. Programs then fall back to other calls. */
export function callFilter(): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`errand confines programs on x64 and arm64, and this is ${process.arch}`);
  const refuse: Instruction = [RETURN, 0, 0, ENOSYS];
  const program: Instruction[] = [
    [LOAD, 0, 0, ARCHITECTURE_OFFSET],
    [IF_EQUAL, 1, 0, architecture.audit],
    refuse,
    [LOAD, 0, 0, CALL_OFFSET],
    [IF_AT_LEAST, 0, 1, X32_CALLS],
    refuse,
    ...architecture.refused.flatMap((call): Instruction[] => [[IF_EQUAL, 0, 1, call], refuse]),
    [RETURN, 0, 0, ALLOW],
  ];
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return Buffer.from(Uint32Array.from(words).buffer);
}

/** A protobuf message, as a list of values for each field's number. */
function fieldsOf(bytes) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  while (at < bytes.length) {
    const tag = varint();
    const length = { 1: () => 8, 2: varint, 5: () => 4 }[tag & 7]?.();
    const value = length === undefined ? varint() : bytes.subarray(at, at + length);
    at += length ?? 0;
    fields[tag >> 3] = [...(fields[tag >> 3] ?? []), value];
  }
  return fields;
}

const inner = (fields, number) => (fields[number] ?? []).map(fieldsOf);

function attributeOf(pair) {
  const [{ 1: text, 2: flag, 3: whole, 4: double }] = inner(pair, 2);
  return [`${pair[1]}`, text ? `${text}` : flag ? flag[0] === 1 : whole ? whole[0] : double[0].readDoubleLE()];
}

/** The spans of an ExportTraceServiceRequest, read by the field numbers of OTLP's trace.proto. */
export const spansIn = (body) =>
  inner(fieldsOf(body), 1)
    .flatMap((resource) => inner(resource, 2))
    .flatMap((scope) => inner(scope, 2))
    .map((span) => ({
      trace: span[1][0].toString("hex"),
      id: span[2][0].toString("hex"),
      parent: span[4]?.[0].toString("hex"),
      name: `${span[5]}`,
      start: span[7][0].readBigUInt64LE(),
      end: span[8][0].readBigUInt64LE(),
      attributes: Object.fromEntries(inner(span, 9).map(attributeOf)),
    }));

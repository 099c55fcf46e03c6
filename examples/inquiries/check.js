export default ({ output, inputs }) => {
  const asked = inputs["inbox.jsonl"]
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line).id);
  const answered = output.map(({ id }) => id);
  return [
    ...asked.filter((id) => !answered.includes(id)).map((id) => `${id} has no reply.`),
    ...answered.filter((id) => !asked.includes(id)).map((id) => `There is no inquiry ${id}.`),
  ];
};

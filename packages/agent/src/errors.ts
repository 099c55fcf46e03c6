/** This process may no longer run the agent. The error unwinds the loop from wherever it is thrown. */
export class Halted extends Error {}

/** The model's call cannot be carried out. The message goes back to the model, so it should say what to do instead. */
export class ToolError extends Error {}

import { z } from "zod";

export const Variable = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, "give the name of an environment variable, such as MY_KEY, and not its value");

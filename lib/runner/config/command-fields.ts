import { z } from "zod";

const text = z
  .string({ error: "Give text. Put a number, true or false in quotes." })
  .refine((value) => !value.includes("\0"), "NUL is not allowed.");

const NO_COMMAND = "Give a command: a line for the shell, or a list of a program and its arguments, all as text.";
export const command = z
  .union([text, z.array(text)], { error: NO_COMMAND })
  .refine((run) => (typeof run === "string" ? run : run[0])?.trim(), NO_COMMAND);

export const variables = z
  .record(z.string(), text, { error: "Give variables, each as NAME: value." })
  .superRefine((env, context) => {
    for (const name of Object.keys(env).filter((key) => !/^(?!RESUMEGATE_)[A-Za-z_]\w*$/.test(key))) {
      const message = "Name a variable with letters, digits and _. Names that start with RESUMEGATE_ are the runner's.";
      context.addIssue({ code: "custom", path: [name], message });
    }
  });

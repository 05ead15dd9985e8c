import { z } from "zod";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { mapTexts, type Statement } from "@/lib/base/statement";

// A statement only translates a text that is sent beside it. So a wrong one is dropped, and never costs the report.

const CODE = /^hostSays(\.[a-zA-Z]\w{0,49}){1,2}$/;
const VALUE_NAME = /^[a-zA-Z]\w{0,29}$/;
const MOST_DEPTH = 10;
/** Of the statements of one field together. */
const MOST_CHARACTERS = 32_000;
/** Counted for each value, so that many empty ones reach the limit too. */
const OVERHEAD = 30;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function isStatement(sent: unknown, room: { left: number }, depth = 1): sent is Statement {
  if (!isObject(sent) || depth > MOST_DEPTH) return false;
  const { code, text, values = {} } = sent;
  if (typeof code !== "string" || !CODE.test(code) || typeof text !== "string" || !isObject(values)) return false;
  const fits = (length: number): boolean => (room.left -= length + OVERHEAD) >= 0;
  const isValue = (value: unknown): boolean =>
    typeof value === "string" || Number.isFinite(value)
      ? fits(String(value).length)
      : isStatement(value, room, depth + 1);
  return (
    fits(code.length + text.length) &&
    Object.keys(values).every((name) => VALUE_NAME.test(name) && isValue(values[name]))
  );
}

function bounded(sent: unknown[]): Statement[] {
  const room = { left: MOST_CHARACTERS };
  // The copy leaves out any field that a statement does not have.
  return sent.filter((each) => isStatement(each, room)).map((each) => mapTexts(each, String));
}

const shape = z
  .object({ code: z.string(), values: z.record(z.string(), z.unknown()).optional(), text: z.string() })
  .meta({ description: "The text beside it as a message code with values, for translation. A wrong one is ignored." });

export const sentStatement = z.preprocess((sent) => bounded([sent])[0], shape.optional()).optional() as z.ZodOptional<
  z.ZodType<Statement | undefined>
>;

export const sentStatements = z
  .preprocess((sent) => (Array.isArray(sent) ? bounded(sent.slice(0, 100)) : undefined), z.array(shape).optional())
  .optional() as z.ZodOptional<z.ZodType<Statement[] | undefined>>;

function staysWithinText({ values = {}, text }: Statement): boolean {
  return Object.values(values).every((value) =>
    typeof value === "object" ? text.includes(value.text) && staysWithinText(value) : text.includes(String(value)),
  );
}

/**
 * The statement to store beside `text`, which is masked and cut already. There is none if a value would show something
 * that the text does not, such as a secret that is only recognised by the words around it.
 */
export function statementBeside(text: string | undefined, sent: Statement | undefined): Statement | undefined {
  if (!text || !sent) return undefined;
  const statement = { ...mapTexts(sent, maskSecrets), text };
  return staysWithinText(statement) ? statement : undefined;
}

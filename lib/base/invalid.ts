import type { z } from "zod";
import { statements, type Statement } from "./statement";

/** These English messages are here, and not in lib/i18n, because this layer is below that one. */
export const INVALID = {
  required: "This is required.",
  empty: "This must not be empty.",
  notValid: "This is not valid.",
  notText: "This must be text.",
  notNumber: "This must be a number.",
  notWholeNumber: "This must be a whole number.",
  notBoolean: "This must be true or false.",
  notList: "This must be a list.",
  notObject: "This must be an object with named fields.",
  tooShort: "Use at least {least} characters.",
  tooLong: "Use at most {most} characters.",
  tooFew: "Give at least {least}.",
  tooMany: "Give no more than {most}.",
  tooSmall: "This must be {least} or more.",
  tooBig: "This must be {most} or less.",
  notAbove: "This must be more than {least}.",
  notBelow: "This must be less than {most}.",
  notOneOf: "This must be one of: {choices}.",
  unknownField: 'There is no field named "{name}".',
  wrongFormat: "This is not in the expected format.",
  notEmail: "Give an e-mail address, such as name@example.com.",
  notUrl: "Give a full address, such as https://example.com/.",
  notWebAddress: "Give an http or https address.",
  notDate: "Give a date such as 2026-10-03.",
  notTime: "Give a time of day such as 09:00.",
  notInstant: "Give an RFC 3339 time with an offset, such as 2026-10-03T09:00:00+09:00.",
  timeOutOfRange: "Give a time from 1970 to 9998.",
  controlCharacters: "Control characters and line breaks are not allowed here.",
  unstorable: "NUL and unpaired surrogates are not allowed.",
  dotName: 'A job cannot be named "." or "..".',
  normalisedTooLong: "This name is too long once it is normalised.",
  tooManyFields: "An object has more than the limit of {most} fields.",
  tooDeep: "The JSON is nested deeper than the limit of {most} levels.",
  tooManyContainers: "There are more than the limit of {most} objects and lists.",
  tooMuchWaiting:
    "Too many requests from this token or address are already waiting, so this one was not carried out. Send it again in a moment.",
  serverFault: "The server could not do this. Its log has the cause.",
  together: "{first} {rest}",
  verbatim: "{text}",
} as const;

export const invalid = statements("errors.invalid", INVALID);

/** Words that are not ours to translate, such as another system's. */
export const verbatim = (text: string): Statement => invalid("verbatim", { text });

/** Sentences one after another. Unlike `joinPhrases`, it leaves the space between them to the language. */
export function together(...parts: (Statement | false)[]): Statement {
  return parts.filter((part) => !!part).reduce((first, rest) => invalid("together", { first, rest }));
}

/** The error of a Zod check, as in `.refine(test, saying(statement))`. Zod keeps a message alone, so the statement goes beside it. */
export function saying(statement: Statement): { error: (issue: object) => string } {
  return {
    error(issue) {
      Object.assign(issue, { params: { statement } });
      return statement.text;
    },
  };
}

/** The same for `context.addIssue`. */
export function issueOf(
  statement: Statement,
  path: PropertyKey[] = [],
): { code: "custom"; message: string; path: PropertyKey[]; params: { statement: Statement } } {
  return { code: "custom", message: statement.text, path, params: { statement } };
}

type Key = keyof typeof INVALID;

const BY_TYPE: Record<string, Key> = {
  string: "notText",
  number: "notNumber",
  int: "notWholeNumber",
  boolean: "notBoolean",
  array: "notList",
  tuple: "notList",
  object: "notObject",
  record: "notObject",
};

const BY_FORMAT: Record<string, Key> = {
  email: "notEmail",
  url: "notUrl",
  date: "notDate",
  time: "notTime",
  datetime: "notInstant",
};

/** How each of Zod's own messages begins. Any other is one that a schema gave as plain text. */
const ZODS_OWN = /^(Invalid|Too (big|small)|Unrecognized key)/;

export function statementOfIssue(issue: z.core.$ZodIssue): Statement {
  const own = (issue as { params?: { statement?: Statement } }).params?.statement;
  if (own) return own;
  if (!ZODS_OWN.test(issue.message)) return verbatim(issue.message);
  switch (issue.code) {
    case "invalid_type":
      // The issue does not keep the input, so only its message says that there was none.
      return invalid(
        issue.message.endsWith("received undefined") ? "required" : (BY_TYPE[issue.expected] ?? "notValid"),
      );
    case "too_small": {
      const least = Number(issue.minimum);
      if (issue.origin === "string") return least === 1 ? invalid("empty") : invalid("tooShort", { least });
      return invalid(issue.origin === "array" ? "tooFew" : issue.inclusive ? "tooSmall" : "notAbove", { least });
    }
    case "too_big": {
      const most = Number(issue.maximum);
      if (issue.origin === "string") return invalid("tooLong", { most });
      return invalid(issue.origin === "array" ? "tooMany" : issue.inclusive ? "tooBig" : "notBelow", { most });
    }
    case "invalid_value":
      return invalid("notOneOf", { choices: issue.values.join(", ") });
    case "invalid_union":
      return "options" in issue && issue.options
        ? invalid("notOneOf", { choices: issue.options.join(", ") })
        : invalid("notValid");
    case "invalid_format":
      return invalid(BY_FORMAT[issue.format] ?? "wrongFormat");
    case "unrecognized_keys":
      return invalid("unknownField", { name: issue.keys[0] ?? "" });
    case "invalid_key":
      return issue.issues[0] ? statementOfIssue(issue.issues[0]) : invalid("notValid");
    default:
      return invalid("notValid");
  }
}

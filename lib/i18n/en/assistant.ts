import { statements } from "@/lib/base/statement";

export const assistant = {
  mark: "AI assistant",
  findings: "Findings from AI assistants",
  count: "{count, plural, one {# finding} other {# findings}} from an AI assistant",
  caution: "An assistant can be wrong. Its findings answer nothing, so check them before you rely on them.",
  outdated: {
    new_facts: "The facts have changed since",
    lapsed: "Too old to rely on",
  },
  notAsked: "About a question that is no longer asked: {question}",
  arrived: "{name} attached a finding.",
  blank: {
    open: "Erase",
    title: "Erase this finding",
    description:
      "Use this for a secret or personal data. The text is deleted, also from the history and the audit log. This cannot be undone.",
  },
  connect: {
    description:
      "Add this MCP server to the assistant's client, with the token as its bearer token. The token is not shown again.",
    address: "Address (Streamable HTTP)",
    settings: "For a client that takes its settings as JSON",
  },
  errors: {
    noFinding: "There is no such finding.",
    noSuchVersion: "This period has not reached that version. Give the version that you read.",
    notAsked: "This stop does not ask that question. Name one that it asks, or none for the stop as a whole.",
    tooManyFindings: "This period has {most} findings, which is the limit.",
    tooManyOnQuestion: "This question has {most} findings about these facts, which is the limit.",
  },
} as const;

export const assistantError = statements("assistant.errors", assistant.errors);

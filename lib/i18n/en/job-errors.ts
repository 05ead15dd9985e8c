import { statements } from "@/lib/base/statement";

export const jobErrors = {
  badSlug: "A slug is up to 100 of a-z, 0-9, hyphens and underscores.",
  slugTaken: 'The job "{job}" has the slug "{slug}". Choose another.',
  badPingKey: "A ping key is 22 to 128 letters, digits, hyphens and underscores.",
  uuidNotPingKey: "This is the UUID of a Healthchecks check. Give the project's ping key.",
  apiKeyNotPingKey: "This is an API key. Give the project's ping key.",
  notepadHeld:
    "The job's notepad was restored from a backup. A person has to confirm its values on the job's Notepad tab.",
  notepadNotHeld: "This job's notepad is not waiting to be confirmed.",
  notepadMasked: "Give the whole value, with the secret in place of {mask}.",
  notepadUnreadable:
    "The notepad's \"{key}\" was encrypted with another server secret. Put that secret back, or set the key again on the job's Notepad tab.",
  notepadChanged: 'The notepad\'s "{key}" is not what you expected. Read it again.',
} as const;

export const jobError = statements("errors.job", jobErrors);

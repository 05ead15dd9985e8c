import { randomUUID } from "node:crypto";
import { publicUrl } from "@/lib/base/public-url";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { tracksIncidents } from "@/lib/features/channels/registry";
import type { Delivery } from "@/lib/platform/database/driver";
import type { Message, MessageEvent } from "@/lib/protocol/channels";

export interface Content extends Pick<Message, "title" | "lines" | "about" | "runbook"> {
  /** A path, so that a waiting message follows a change of the server's address. */
  link: { path: string; label: string } | null;
}

export type NewDelivery = Omit<Delivery, "id">;

interface Fields extends Partial<Omit<NewDelivery, "content">> {
  channelId: string;
  event: MessageEvent;
  content: Content;
}

export function newDelivery({ content, ...fields }: Fields, now: Date): NewDelivery {
  const messageId = fields.messageId ?? randomUUID();
  return {
    messageId,
    key: messageId,
    urgent: false,
    to: null,
    open: false,
    foldedInto: null,
    status: "waiting",
    attempts: 0,
    cause: null,
    statement: null,
    createdAt: now,
    dueAt: now,
    triedAt: null,
    sentAt: null,
    ...fields,
    content: JSON.stringify(content),
  };
}

/** A person's own messages have a key apart, so that one bad address holds up nothing that is meant for the list. */
export const personKey = (key: string): string => `${key}/person`;

export function contentOf(row: Pick<Delivery, "content">): Content {
  return JSON.parse(row.content) as Content;
}

export function messageOf(row: Delivery, key: string): Message {
  const { link, ...words } = contentOf(row);
  return {
    ...words,
    id: row.messageId,
    key,
    event: row.event as MessageEvent,
    at: row.createdAt,
    urgent: row.urgent,
    link: link && { url: publicUrl.value + link.path, label: link.label },
    to: row.to,
  };
}

/** Such a receiver holds what a key has opened until a recovery with that very key closes it. */
export function keepsIncidents({ kind }: Pick<LiveChannel, "kind">): boolean {
  return tracksIncidents(kind) || kind === "webhook";
}

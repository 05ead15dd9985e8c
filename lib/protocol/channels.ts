import type { ChannelKind } from "@/lib/features/channels/registry";
import type { MailServer } from "@/lib/platform/outgoing/mail-once";
import type { ChannelRules } from "./channel-rules";

export type SettingName =
  | "url"
  | "secret"
  | "baseUrl"
  | "token"
  | "roomId"
  | "topic"
  | "routingKey"
  | "host"
  | "port"
  | "security"
  | "user"
  | "password"
  | "from"
  | "to";

export interface SettingField {
  name: SettingName;
  /** A secret is stored and never shown again. */
  type: "text" | "secret" | "number" | "list" | "choice";
  optional?: true;
  choices?: readonly MailServer["security"][];
  /** What a new channel starts with. */
  preset?: string;
}

export interface ChannelView {
  id: string;
  name: string;
  kind: ChannelKind;
  rules: ChannelRules;
  createdAt: string;
  /** Null where the settings were sealed with another data folder's secret, and must be given again. */
  host: string | null;
  /** All but the secrets. */
  settings: Record<string, unknown>;
  /** The names of the secrets that are stored. */
  secrets: SettingName[];
}

/** `secret` is a signing secret that the server made. This is the only time that it is given out. */
export type SavedChannel = ChannelView & { secret?: string };

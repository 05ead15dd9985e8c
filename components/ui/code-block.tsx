import { Check, Copy } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button";

const COPIED_MS = 2000;

/** Text to take elsewhere. It wraps, so nothing is out of sight on a phone. */
export function CodeBlock({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations("common");
  const code = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Browsers offer no clipboard API over plain HTTP, which is common on a private network.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      if (!document.execCommand("copy")) return;
    }
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <div role="group" aria-label={label} className="min-w-0 rounded-lg border border-line bg-sunken">
      <div className="flex items-center justify-between gap-2 border-b border-line py-0.5 pr-1 pl-3">
        <span className="text-xs font-medium text-muted">{label}</span>
        <Button variant="quiet" size="small" onClick={copy}>
          {copied ? <Check className="size-3.5" /> : <Copy className="size-3.5" />}
          <span aria-live="polite">{t(copied ? "copied" : "copy")}</span>
        </Button>
      </div>
      <pre ref={code} className="p-3 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
        {text}
      </pre>
    </div>
  );
}

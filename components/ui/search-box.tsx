import { Search } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { KeyHint, useKeys } from "./shortcuts";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.select() });
  return (
    <div role="search" className="relative min-w-0 flex-1 basis-32 sm:max-w-72">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        maxLength={200}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.nativeEvent.isComposing && event.currentTarget.blur()}
        className="control pl-8"
      />
      {!value && (
        <span className="pointer-events-none absolute top-1/2 right-2 flex -translate-y-1/2">
          <KeyHint>/</KeyHint>
        </span>
      )}
    </div>
  );
}

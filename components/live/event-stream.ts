import type { WatcherHealth } from "@/lib/periods/views";

export interface Change {
  all: boolean;
  jobs: string[];
}

interface Listeners {
  onTick: (watcher: WatcherHealth) => void;
  onChange: (change: Change) => void;
  onLost: () => void;
}

// The server ticks every five seconds. A connection can die with no error, as when a laptop sleeps.
const SILENCE_MS = 16_000;
const RETRY_MS = 2000;

/** Follows the server's events until the returned function is called, connecting again whenever they stop. */
export function followEvents({ onTick, onChange, onLost }: Listeners): () => void {
  let source: EventSource;
  let timer: ReturnType<typeof setTimeout>;

  function after(delay: number, next: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(next, delay);
  }

  function lose(): void {
    source.close();
    onLost();
    after(RETRY_MS, connect);
  }

  function connect(): void {
    source = new EventSource("/api/v1/events");
    source.addEventListener("error", lose);
    source.addEventListener("change", (event) => onChange(JSON.parse(event.data)));
    source.addEventListener("tick", (event) => {
      after(SILENCE_MS, lose);
      onTick(JSON.parse(event.data));
    });
    after(SILENCE_MS, lose);
  }

  connect();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}

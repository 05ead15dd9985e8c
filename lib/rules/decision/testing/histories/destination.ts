import type { Stage } from "@/lib/rules/decision/stages";
import type { Answer } from "@/lib/rules/decision/types";

/** `outsider` is someone who runs the job without asking. Nobody can keep them from writing twice. */
export type Writer = "start" | "resume" | "hand" | "outsider";

interface Place {
  results: number;
  /** Writes that have begun and not finished. */
  remains: number;
  /** A lead has allowed one more write. */
  mayRepeat: boolean;
  /** Its result was made while one that it needs was missing. */
  isPremature?: boolean;
  /** The person has cause to look closely: an outsider made it, or they have asked for it to be made again. */
  isSuspect?: boolean;
}

/** What is really where a job's stages write. A piece of work is named by what the command actually worked on. */
export class Destination {
  /** Who finished the latest write of each piece of work. */
  readonly lastWriter = new Map<string, Writer>();
  private readonly places = new Map<string, Place>();

  constructor(
    private readonly mailings: string[],
    private readonly onSecondWrite: (work: string, stage: string, writer: Writer) => void,
  ) {}

  private at(work: string, { name }: Stage): Place {
    const key = `${work} ${name}`;
    if (!this.places.has(key)) this.places.set(key, { results: 0, remains: 0, mayRepeat: false });
    return this.places.get(key)!;
  }

  /** Begins a write, and gives what finishes it. */
  write(work: string, stage: Stage, writer: Writer, isPremature = false): () => void {
    const place = this.at(work, stage);
    if (place.mayRepeat && writer === "resume") {
      place.mayRepeat = false;
      // It goes beside the first result, so it spoils nothing if it breaks off.
      if (this.has(work, stage))
        return () => {
          Object.assign(place, { isPremature, isSuspect: writer === "outsider" });
          this.lastWriter.set(work, writer);
        };
    }
    if (!stage.repeatSafe && place.results + place.remains > 0 && writer !== "outsider")
      this.onSecondWrite(work, stage.name, writer);
    place.remains += 1;

    return () => {
      if (stage.repeatSafe) Object.assign(place, { results: 1, remains: 0 });
      else Object.assign(place, { results: place.results + 1, remains: Math.max(0, place.remains - 1) });
      Object.assign(place, { isPremature, isSuspect: writer === "outsider" });
      this.lastWriter.set(work, writer);
    };
  }

  allowRepeat(work: string, stage: Stage, allowed: boolean): void {
    const place = this.at(work, stage);
    place.mayRepeat = allowed;
    place.isSuspect ||= allowed;
  }

  has(work: string, stage: Stage): boolean {
    const { results, remains } = this.at(work, stage);
    return results > 0 && remains === 0;
  }

  hasAny(work: string, stage: Stage): boolean {
    return this.at(work, stage).results > 0;
  }

  /** It is there once, and was made in its turn. */
  isRight(work: string, stage: Stage): boolean {
    const { results, isPremature } = this.at(work, stage);
    return this.has(work, stage) && results === 1 && !isPremature;
  }

  /** What someone who looks would say. They clear away what remains they can, and cannot vouch for a result that is there twice. */
  look(work: string, stage: Stage): Answer {
    const place = this.at(work, stage);
    if (!stage.repeatSafe && place.results + place.remains > 1) return "cannot_tell";
    if (place.isPremature && place.isSuspect) return "cannot_tell";
    if (place.remains > 0 && this.mailings.includes(stage.name)) return "partly";
    if (place.remains > 0) Object.assign(place, { results: 0, remains: 0 });
    return place.results > 0 ? "yes" : "no";
  }

  /** Leaves exactly one result. */
  repairByHand(work: string, stage: Stage): void {
    Object.assign(this.at(work, stage), { results: 1, remains: 0, isPremature: false });
    this.lastWriter.set(work, "hand");
  }
}

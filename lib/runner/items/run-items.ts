import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { joinPhrases, shorten, textOf, type Phrase } from "@/lib/base/statement";
import { dependantsOf } from "@/lib/rules/decision/stage-graph";
import { isAmong, isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { ItemSender } from "@/lib/runner/reporting/item-sender";
import { StatedError, causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";
import { Batch } from "./batch";
import { EMPTY_LIST, whyNoId, type ItemReply, type ItemRequest } from "./messages";
import { StageItems, type ItemTerms, type ItemsOutcome } from "./stage-items";

interface RunTerms extends ItemTerms {
  /** The stages of which the server has items from earlier runs. */
  continuedStages: string[];
  stages: Stage[];
}

interface OpenStage {
  stage: Stage;
  /** Whether the job has said that there is nothing to do. */
  saysEmpty(): Promise<boolean>;
  /** A resume is passing it on the way to its first stage. */
  isSkipped: boolean;
  /** Null until a process of the stage has spoken of items. */
  items: StageItems | null;
  batches: Batch[];
  /** Why a list was turned down. */
  badList?: Phrase;
}

/** One connection. */
interface ItemConnection {
  open: OpenStage | null;
  ids: string[];
  batch?: Batch;
  isGone: boolean;
}

/** Answers the processes on one socket about their items, which belong to the one stage that is running there. */
export class RunItems {
  private open: OpenStage | null = null;

  constructor(
    private readonly sender: ItemSender,
    private readonly terms: RunTerms,
  ) {}

  beginStage(stage: Stage, saysEmpty: OpenStage["saysEmpty"]): void {
    this.open = { stage, saysEmpty, isSkipped: false, items: null, batches: [] };
  }

  /** What a script does between the marks runs also where their stage is skipped. A list there is that stage's, and is done. */
  skipStage(stage: Stage): void {
    this.open = { stage, saysEmpty: async () => true, isSkipped: true, items: null, batches: [] };
  }

  /** Undefined for a stage that had no items. */
  async endStage(exitedWell: boolean): Promise<ItemsOutcome | undefined> {
    const { open } = this;
    if (!open) return undefined;
    for (const batch of open.batches) batch.abandon();
    const stop = open.batches.find((batch) => batch.stop)?.stop;
    const { stage, badList } = open;
    const items = isAmong(this.terms.continuedStages, stage) && !open.isSkipped ? this.itemsOf(open) : open.items;
    const isLast = dependantsOf(this.terms.stages, stage.name).length === 0;
    const outcome = await items?.end({ exitedWell: exitedWell && !badList, isLast });
    this.open = null;
    this.sender.receivers.delete(stage.name);
    if (badList)
      return {
        ...outcome,
        effect: "unknown",
        fault: runSays("badList", { why: badList }),
        hadEmptyList: badList === EMPTY_LIST,
      };
    return outcome?.fault && stop ? { ...outcome, fault: joinPhrases([outcome.fault, stop]) } : outcome;
  }

  serve(socket: Duplex): void {
    const talk: ItemConnection = { open: this.open, ids: [], isGone: false };
    let replies: Promise<unknown> = Promise.resolve();
    const leave = (): void => {
      talk.isGone = true;
      talk.batch?.abandon();
      socket.destroy();
    };
    socket.on("error", leave).on("close", leave);
    const lines = createInterface({ input: socket, crlfDelay: Infinity });
    lines.on("error", leave).on("close", leave);
    lines.on("line", (line) => {
      // Not in turn: an answer may be waiting for the result that this line brings.
      const reply = this.answer(talk, line).catch((error: unknown): ItemReply => ({ error: causeOf(error) }));
      replies = replies.then(async () => {
        const said = await reply;
        if (said && !talk.isGone) socket.write(`${JSON.stringify(said)}\n`);
      });
    });
  }

  private async answer(talk: ItemConnection, line: string): Promise<ItemReply | null> {
    const request = JSON.parse(line) as ItemRequest;
    const { open, batch } = talk;
    if (request.say === "ids") {
      // As the server does, or its word on an ID would not be recognised.
      for (const id of request.ids) talk.ids.push(id.trim());
      return null;
    }
    if (!open || open !== this.open) throw new StatedError(runSays("stageEnded"));

    switch (request.say) {
      case "bad_list":
        open.badList ??= shorten(request.statement ?? request.why, 1000);
        return {};
      case "begin":
        return { stage: open.stage.name, ...(await this.orBadList(open, () => this.beginList(open, talk, request))) };
      case "next": {
        if (request.ended) {
          const { index, ...result } = request.ended;
          batch?.finish(index, result);
        }
        return { turn: batch && !request.isLast ? await batch.next() : null };
      }
      case "close":
        return { stop: batch?.stop && textOf(batch.stop), rest: batch?.rest };
      case "once":
        return this.beginOnce(open, request);
      case "once_ended":
        open.items?.finish(request.id, { state: request.state });
        return {};
    }
  }

  private itemsOf(open: OpenStage): StageItems {
    const items = (open.items ??= new StageItems(open.stage.name, this.sender, this.terms));
    this.sender.receivers.set(open.stage.name, items);
    return items;
  }

  /** A list that is turned down stops its stage, even if the script goes on. */
  private async orBadList<Result>(open: OpenStage, begin: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await begin();
    } catch (error) {
      open.badList ??= phraseOf(error);
      throw error;
    }
  }

  private async beginOnce(open: OpenStage, { id, ref }: ItemRequest & { say: "once" }): Promise<ItemReply> {
    if (!isWriting(open.stage)) return { untracked: true };
    if (open.isSkipped) return { skipped: "done_before" };
    // Inside an item of a list, it is a part of that item.
    if (open.batches.some(({ isBusy }) => isBusy)) return { isPart: true };
    const items = this.itemsOf(open);
    await this.orBadList(open, () => items.claim(id));
    return { skipped: await items.beginAlone(id, ref) };
  }

  private async beginList(
    open: OpenStage,
    talk: ItemConnection,
    request: ItemRequest & { say: "begin" },
  ): Promise<ItemReply> {
    const { stage } = open;
    const { ids } = talk;
    const fault = ids.map((id) => whyNoId(id, () => runSays("anId"))).find(Boolean);
    if (fault) throw new StatedError(fault);
    // A resume's list may be of what is still to send. What it lacks shows as vanished.
    const isContinued = isAmong(this.terms.continuedStages, stage);
    if (ids.length === 0 && !isContinued && !request.allowEmpty && !(await open.saysEmpty()))
      throw new StatedError(EMPTY_LIST);
    if (!isWriting(stage)) return { untracked: true };
    if (open.isSkipped) return {};

    const items = this.itemsOf(open);
    if (ids.length === 0 && !isContinued) return {};
    if (request.check) this.sender.keepCheck(stage.name, request.check);
    await items.list(ids);
    talk.batch = new Batch(items, ids);
    open.batches.push(talk.batch);
    return {};
  }
}

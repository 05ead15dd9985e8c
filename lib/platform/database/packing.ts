import { deflateRawSync, inflateRawSync } from "node:zlib";

/**
 * What runs usually say, the most usual last. A run is too short to repeat much of itself, so most of the saving comes
 * from here. Stored runs cannot be read without these very bytes: never change them.
 */
export const DICTIONARY = Buffer.from(
  [
    `"reason":"","notes":["],"reasonStatement":{"code":"hostSays.run.","values":{"text":"","failedStage":"","status":"failed"`,
    `"status":"refused","refusal":{"cause":"done","period":"","orderId":"","notepad":{"costUsd":0.0,"skippedBy":"guard"`,
    `{"lastSequence":3,"lastRunningSequence":2,"lastStages":["run"],"failedStages":[],"input":{},"artifact":{},`,
    `"details":{"host":{"at":17,"sequence":0,"value":"},"stages":{"at":18,"sequence":0,"value":[{"name":"run","kind":"save"}]},`,
    `"exitCode":{"at":1,"sequence":0,"value":0}},"effects":[],"seen":{"first":1,"last":1,"heard":1},`,
    `"opening":{"at":1,"sequence":1,"value":""},"running":{"at":1,"sequence":0,"value":true},"started":{"first":1,"last":1},`,
    `"workedUntil":1,"runningUntil":1,"end":{"at":1,"sequence":0,"value":"succeeded"},"settledAt":1,"removed":{"at":1,"until":1}}`,
    `"ping",{"log":"","usedWorkFolder":true,"lastStage":"notify","input":{"id":".csv","modifiedAt":"","rows":1},`,
    `"artifact":{"location":"reports/","period":"","check":"passed","sha256":"","bytes":1},"external":"confirmed"}]]`,
    `"effects":[{"key":"default","stage":"notify","state":"unknown"}],"state":"confirmed","ref":"`,
    `"stages":[{"name":"fetch","kind":"input"},{"name":"aggregate","kind":"compute"},{"name":"save","kind":"save"},`,
    `{"name":"notify","kind":"external"}]}],[[18",{"host":"","status":"running","stages":[{"name":"run","kind":"save"}]}],[`,
    `",{"status":"running","startedAt":"2027-00:00.000Z","lastSeenAt":"2028-Z","host":"`,
    `",{"status":"succeeded","startedAt":"202Z","lastStage":"run","host":"","exitCode":0,"stages":[`,
  ].join(""),
);

// Small buffers, because setting them up costs more than compressing a run.
const OPTIONS = { dictionary: DICTIONARY, windowBits: 13, memLevel: 4, chunkSize: 2048 };

/** JSON as it is kept in a run's row. */
export function pack(json: string): Uint8Array<ArrayBuffer> {
  return deflateRawSync(json, OPTIONS);
}

export function unpack(packed: Uint8Array): string {
  return inflateRawSync(packed, OPTIONS).toString();
}

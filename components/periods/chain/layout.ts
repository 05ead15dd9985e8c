import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";

export const BOX_WIDTH = 200;
/** A drawing with more boxes side by side is tried on its side, because a long column is easier to scroll than a long row. */
const MOST_ABREAST = 4;
const GAP = 14;

export interface ChainLayout {
  width: number;
  height: number;
  /** The middle of each job's box, in the order of the jobs. */
  boxes: Point[];
  /** An SVG path from each needed job to the job that needs it. */
  edges: { from: number; to: number; path: string }[];
}

function layOutTowards(rankdir: "TB" | "LR", needs: number[][], boxHeight: number): ChainLayout {
  const down = rankdir === "TB";
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir, nodesep: down ? GAP : 8, edgesep: 8, ranksep: down ? 30 : 64 });
  needs.forEach((_, job) => graph.setNode(String(job), { width: BOX_WIDTH, height: boxHeight }));
  const pairs = needs.flatMap((needed, to) => needed.map((from) => ({ from, to })));
  for (const { from, to } of pairs) graph.setEdge(String(from), String(to), {});
  layout(graph);

  const middle = (job: number): Point => ({ x: graph.node(String(job)).x ?? 0, y: graph.node(String(job)).y ?? 0 });
  const side = ({ x, y }: Point, sign: 1 | -1): Point =>
    down ? { x, y: y + (sign * boxHeight) / 2 } : { x: x + (sign * BOX_WIDTH) / 2, y };
  const curve = (a: Point, b: Point): string => {
    const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    return down ? `C${a.x},${y} ${b.x},${y} ${b.x},${b.y}` : `C${x},${a.y} ${x},${b.y} ${b.x},${b.y}`;
  };

  const edges = pairs.map(({ from, to }) => {
    // Dagre's points alternate between a gap and a row of boxes. An edge goes straight through each row that it passes.
    const passed = (graph.edge(String(from), String(to)).points ?? []).slice(1, -1).filter((_, at) => at % 2 === 1);
    let last = side(middle(from), 1);
    let path = `M${last.x},${last.y}`;
    for (const point of passed) {
      path += curve(last, side(point, -1));
      last = side(point, 1);
      path += `L${last.x},${last.y}`;
    }
    return { from, to, path: path + curve(last, side(middle(to), -1)) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: needs.map((_, job) => middle(job)), edges };
}

/** `needs` has, for each job, the positions of the jobs that it needs. */
export function layOutChain(needs: number[][], boxHeight: number): ChainLayout {
  const down = layOutTowards("TB", needs, boxHeight);
  if (down.width <= MOST_ABREAST * (BOX_WIDTH + GAP)) return down;
  const across = layOutTowards("LR", needs, boxHeight);
  return across.width < down.width ? across : down;
}

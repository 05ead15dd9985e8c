import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";

/** A drawing with more boxes side by side is tried on its side, because a long column is easier to scroll than a long row. */
const MOST_ABREAST = 4;
const GAP = 14;
const ARROW = 6;
/** With more lines than this nobody can follow one, and laying them out would hold up the page. */
const MOST_EDGES = 300;
/** A line costs as much again for each row of boxes that it passes. */
const MOST_ROWS_CROSSED = 600;

export interface Shape {
  boxWidth: number;
  /** Each comes after the boxes that it needs, and names them by their positions. */
  boxes: { needs: number[]; height: number }[];
}

export interface Layout {
  width: number;
  height: number;
  /** The middle of each box. */
  boxes: Point[];
  /** An SVG path from each needed box to the box that needs it. */
  edges: { from: number; to: number; path: string }[];
}

const pairsOf = ({ boxes }: Shape): { from: number; to: number }[] =>
  boxes.flatMap(({ needs }, to) => needs.map((from) => ({ from, to })));

function layOutTowards(rankdir: "TB" | "LR", shape: Shape): Layout {
  const { boxWidth, boxes } = shape;
  const down = rankdir === "TB";
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir, nodesep: down ? GAP : 8, edgesep: 8, ranksep: down ? 30 : 64 });
  // Dagre puts what it is given last on the left.
  for (const [box, { height }] of [...boxes.entries()].reverse())
    graph.setNode(String(box), { width: boxWidth, height });
  const pairs = pairsOf(shape);
  for (const { from, to } of pairs.toReversed()) graph.setEdge(String(from), String(to), {});
  layout(graph);

  const middle = (box: number): Point => ({ x: graph.node(String(box)).x ?? 0, y: graph.node(String(box)).y ?? 0 });
  const rowHeight = ({ y }: Point): number =>
    Math.max(0, ...boxes.map(({ height }, box) => (Math.abs(middle(box).y - y) < 1 ? height : 0)));
  const side = (point: Point, sign: 1 | -1, height = rowHeight(point)): Point =>
    down ? { x: point.x, y: point.y + (sign * height) / 2 } : { x: point.x + (sign * boxWidth) / 2, y: point.y };
  const curve = (a: Point, b: Point): string => {
    const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    return down ? `C${a.x},${y} ${b.x},${y} ${b.x},${b.y}` : `C${x},${a.y} ${x},${b.y} ${b.x},${b.y}`;
  };

  const edges = pairs.map(({ from, to }) => {
    // Dagre's points alternate between a gap and a row of boxes. An edge goes straight within a row, and bends in a gap.
    const passed = (graph.edge(String(from), String(to)).points ?? []).slice(1, -1).filter((_, at) => at % 2 === 1);
    const start = side(middle(from), 1, boxes[from]?.height);
    let last = side(middle(from), 1);
    let path = `M${start.x},${start.y}L${last.x},${last.y}`;
    for (const point of passed) {
      path += curve(last, side(point, -1));
      last = side(point, 1);
      path += `L${last.x},${last.y}`;
    }
    // The last stretch is straight, and gives the arrow its direction.
    const [entry, end] = [side(middle(to), -1), side(middle(to), -1, boxes[to]?.height)];
    path += curve(last, down ? { ...entry, y: entry.y - ARROW } : { ...entry, x: entry.x - ARROW });
    path += `L${end.x},${end.y}`;
    return { from, to, path };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: boxes.map((_, box) => middle(box)), edges };
}

function isTangled(shape: Shape): boolean {
  const rows: number[] = [];
  for (const { needs } of shape.boxes) rows.push(Math.max(0, ...needs.map((need) => (rows[need] ?? 0) + 1)));
  const crossed = pairsOf(shape).map(({ from, to }) => (rows[to] ?? 0) - (rows[from] ?? 0) - 1);
  return crossed.length > MOST_EDGES || crossed.reduce((sum, count) => sum + count, 0) > MOST_ROWS_CROSSED;
}

/** Null where there are too many lines to draw. */
export function layOut(shape: Shape): Layout | null {
  if (isTangled(shape)) return null;
  const down = layOutTowards("TB", shape);
  if (down.width <= MOST_ABREAST * (shape.boxWidth + GAP)) return down;
  const across = layOutTowards("LR", shape);
  return across.width < down.width ? across : down;
}

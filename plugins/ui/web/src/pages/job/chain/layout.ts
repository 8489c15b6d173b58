import { Graph, layout } from "@dagrejs/dagre";
import type { Api } from "@/api/types";

export const STEP = { width: 214, height: 132 };

/** A chain that would be wider than this runs down the page instead. */
const WIDEST = 980;

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each job. */
  corners: Map<string, { left: number; top: number }>;
  edges: { from: string; to: string; on: string; path: string }[];
}

interface Point {
  x: number;
  y: number;
}

function arrange(steps: Api["RoundStep"][], across: boolean): Layout {
  const graph = new Graph();
  graph.setGraph({ rankdir: across ? "LR" : "TB", nodesep: 16, ranksep: 40, marginx: 2, marginy: 2 });
  const links = steps.flatMap(({ job_key, after }) =>
    after.map((input) => ({ from: input.job_key, to: job_key, on: input.on })),
  );
  steps.forEach(({ job_key }) => graph.setNode(job_key, { ...STEP }));
  links.forEach(({ from, to }) => graph.setEdge(from, to, {}));
  layout(graph);
  const centre = (key: string) => graph.node(key) as Point;
  const side = (key: string, sign: number): Point => ({
    x: centre(key).x + (across ? (sign * STEP.width) / 2 : 0),
    y: centre(key).y + (across ? 0 : (sign * STEP.height) / 2),
  });
  const curve = (a: Point, b: Point) =>
    across
      ? `C${(a.x + b.x) / 2} ${a.y} ${(a.x + b.x) / 2} ${b.y} ${b.x} ${b.y}`
      : `C${a.x} ${(a.y + b.y) / 2} ${b.x} ${(a.y + b.y) / 2} ${b.x} ${b.y}`;
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    width,
    height,
    corners: new Map(
      steps.map(({ job_key }) => [
        job_key,
        { left: centre(job_key).x - STEP.width / 2, top: centre(job_key).y - STEP.height / 2 },
      ]),
    ),
    edges: links.map((link) => {
      // The points between the ends lead a long edge around the steps that it passes.
      const between = (graph.edge(link.from, link.to) as { points: Point[] }).points.slice(1, -1);
      const start = side(link.from, 1);
      const points = [...(between.length > 1 ? between : []), side(link.to, -1)];
      const path = points.map((point, index) => curve(points[index - 1] ?? start, point)).join("");
      return { ...link, path: `M${start.x} ${start.y}${path}` };
    }),
  };
}

/** @param steps they include every job that one of them follows */
export function layOut(steps: Api["RoundStep"][]): Layout {
  const across = arrange(steps, true);
  return across.width <= WIDEST ? across : arrange(steps, false);
}

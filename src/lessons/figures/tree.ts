import type { Annotation } from 'plotly.js';
import { counted, shortened } from '../../core/format.ts';
import { mean } from '../../core/maths.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import { lineTrace } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import type { Branch } from '../pictures/tree.ts';

interface Node extends Branch {
  x: number;
  y: number;
  below: Node[];
}

/** Every node, with the leaves side by side and each other node over its own. */
function nodesOf(root: Branch): Node[] {
  const nodes: Node[] = [];
  let leaves = 0;
  const place = (branch: Branch, y: number): Node => {
    const below = branch.branches.map((next) => place(next, y - 1));
    const node = { ...branch, below, y, x: below.length > 0 ? mean(below.map(({ x }) => x)) : leaves++ };
    nodes.push(node);
    return node;
  };
  place(root, 0);
  return nodes;
}

/** A space's parameters, each under the choice that brings it in. A node carries its name as `customdata`. */
export function treeFigure(root: Branch, chosen: string | undefined, palette: Palette): Figure {
  const nodes = nodesOf(root);
  const edges = nodes.flatMap((from) => from.below.map((to) => ({ from, to })));
  const label = (text: string, x: number, y: number): Partial<Annotation> => ({
    text,
    x,
    y,
    showarrow: false,
    bgcolor: palette.surface,
    font: { color: palette.ink },
  });
  const ends = (side: 'x' | 'y'): (number | null)[] =>
    edges.flatMap(({ from, to }) => [from[side], to[side], null]);
  const [across, down] = [nodes.map(({ x }) => x), nodes.map(({ y }) => y)];
  return {
    data: [
      lineTrace('branches', ends('x'), ends('y'), { color: palette.muted, width: 1.5 }),
      {
        type: 'scatter',
        mode: 'markers',
        name: 'parameters',
        x: across,
        y: down,
        customdata: nodes.map(({ name }) => name ?? null),
        marker: { size: 44, opacity: 0 },
        hoverinfo: 'none',
      },
    ],
    layout: {
      margin: { l: 4, r: 4, t: 4, b: 4 },
      xaxis: { visible: false, range: [-0.55, Math.max(...across) + 0.55] },
      yaxis: { visible: false, range: [Math.min(...down) - 0.45, 0.45] },
      annotations: [
        ...edges.flatMap(({ from, to }) =>
          to.when ? [label(`if ${shortened(to.when)}`, (from.x + to.x) / 2, (from.y + to.y) / 2)] : [],
        ),
        ...nodes.map(({ name, trials, x, y }) => {
          const isChosen = name !== undefined && name === chosen;
          const heading = name === undefined ? 'all ' : `${shortened(name)}\n`;
          return {
            ...label(heading + counted(trials, 'trial'), x, y),
            borderpad: 4,
            bordercolor: isChosen ? palette.below : palette.muted,
            borderwidth: isChosen ? 3 : 1,
          };
        }),
      ],
    },
    summary: edges
      .map(
        ({ from, to }) =>
          `${to.name} is in ${counted(to.trials, 'trial')}${to.when ? `, where ${from.name} is ${to.when}` : ''}.`,
      )
      .join(' '),
  };
}

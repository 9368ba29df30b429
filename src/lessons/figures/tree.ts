import type { Annotation } from 'plotly.js';
import { counted, shortened } from '../../core/format.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import { lineTrace } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import type { Branch } from '../pictures/tree.ts';

interface Node extends Branch {
  depth: number;
  parent?: Node;
}

/** Every node, each before those that hang from it. */
function nodesOf(branch: Branch, parent?: Node): Node[] {
  const node = { ...branch, parent, depth: parent ? parent.depth + 1 : 0 };
  return [node, ...branch.branches.flatMap((next) => nodesOf(next, node))];
}

/** How many indents the plot is wide, beyond the deepest node. */
const LABEL_ROOM = 7;

/**
 * A space's parameters, each indented under the choice that brings it in. With a line each, no labels collide.
 * The points along a line carry its name as `customdata`.
 */
export function treeFigure(root: Branch, chosen: string | undefined, palette: Palette): Figure {
  const nodes = nodesOf(root);
  const rowOf = (node: Node): number => nodes.indexOf(node);
  const elbows = nodes.flatMap((node) => {
    if (!node.parent) return [];
    const [x, y] = [node.parent.depth + 0.35, rowOf(node)];
    return [{ x: [x, x, node.depth, null], y: [rowOf(node.parent), y, y, null] }];
  });
  const targets = nodes.flatMap((node) => [1, 2, 3, 4, 5].map((x) => ({ node, x: node.depth + x })));
  return {
    data: [
      lineTrace(
        'branches',
        elbows.flatMap(({ x }) => x),
        elbows.flatMap(({ y }) => y),
        { color: palette.muted, width: 1.5 },
      ),
      {
        type: 'scatter',
        mode: 'markers',
        name: 'parameters',
        x: targets.map(({ x }) => x),
        y: targets.map(({ node }) => rowOf(node)),
        customdata: targets.map(({ node }) => node.name ?? null),
        marker: { size: 44, opacity: 0 },
        hoverinfo: 'none',
      },
    ],
    layout: {
      margin: { l: 4, r: 4, t: 4, b: 4 },
      xaxis: { visible: false, range: [-0.1, Math.max(...nodes.map(({ depth }) => depth)) + LABEL_ROOM] },
      yaxis: { visible: false, range: [nodes.length - 0.5, -0.5] },
      annotations: nodes.map(({ name, when, trials, depth }, row): Partial<Annotation> => {
        const isChosen = name !== undefined && name === chosen;
        const count = counted(trials, 'trial');
        return {
          text:
            name === undefined
              ? `all ${count}`
              : `${shortened(name)}\n${when ? `if ${shortened(when)}: ` : ''}${count}`,
          x: depth,
          y: row,
          xanchor: 'left',
          align: 'left',
          showarrow: false,
          bgcolor: palette.surface,
          font: { size: 13, color: palette.ink },
          borderpad: 4,
          bordercolor: isChosen ? palette.below : palette.muted,
          borderwidth: isChosen ? 3 : Number(name !== undefined),
        };
      }),
    },
    summary: nodes
      .flatMap(({ name, when, trials, parent }) =>
        parent
          ? `${name} is in ${counted(trials, 'trial')}${when ? `, where ${parent.name} is ${when}` : ''}.`
          : [],
      )
      .join(' '),
  };
}

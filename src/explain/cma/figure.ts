import { type Axis, coordinate } from '../../analysis/axis.ts';
import { formatParams } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import { axisOver } from '../../core/samplers/cma-es/frame.ts';
import type { Distribution } from '../../core/samplers/cma-es/sampler.ts';
import type { Params } from '../../core/space/parameter.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure, Label, Trace } from '../../drawing/plot/figure.ts';
import { floorLine } from '../../drawing/plot/guides.ts';
import { areaTrace, lineTrace, markerOf, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import {
  arrows,
  type FormFigures,
  pickLabel,
  resultScale,
  rowLabels,
  summaryOf,
  trialsRow,
  withThinning,
} from '../figure-parts.ts';
import { type DecisionFacts, hasReached } from '../scene.ts';
import { type CmaScene, centreOf, chosenOf, isNewborn } from './form.ts';
import { cmaHeadline } from './headline.ts';

type CmaFacts = DecisionFacts & Pick<CmaScene, 'overlay'>;
type Spot = (number | null)[];

/** What is drawn so far: the `cloud`, the one `behind` it, and where the centre has moved `from` and `to`. */
function cloudsOf({ overlay }: CmaFacts): Partial<Record<'cloud' | 'behind' | 'from' | 'to', Distribution>> {
  const { distribution, last, change, upTo, generations } = overlay;
  const old = generations > 0 ? last?.from : undefined;
  if (upTo === 'split') return { cloud: old ?? (last ? undefined : distribution) };
  if (!old || isNewborn(overlay)) return { cloud: distribution, behind: change?.from };
  const to = change?.from ?? distribution;
  // The shape changes only in the next move. The last generation may have had other axes than the present one.
  if (upTo === 'fit') {
    const centre = centreOf(to);
    const mean = old.axes.map(({ name, range }, i) =>
      Object.hasOwn(centre, name) ? axisOver(name, range).placeOf(centre[name]) : old.mean[i],
    );
    return { cloud: { ...old, mean }, behind: old, from: old, to };
  }
  return { cloud: distribution, behind: change?.from ?? old, from: old, to };
}

/** How a cloud lies along one side of a plot: the coordinate at so many standard deviations. Choices have one each. */
function crossings(
  { axes, mean, covariance, choices }: Distribution,
  axis: Axis,
  held: Params,
): ((z: number) => number | null)[] {
  const i = axes.findIndex(({ name }) => name === axis.name);
  if (i >= 0) {
    const { numberAt } = axisOver(axis.name, axes[i].range);
    return [
      (z) => coordinate(axis, numberAt(clamp(mean[i] + z * Math.sqrt(covariance[i][i]), 0, 1))) ?? null,
    ];
  }
  const { values = [own(held, axis.name)], chances = [0] } =
    choices.find(({ name }) => name === axis.name) ?? {};
  return values.flatMap((value, index) => {
    const at = coordinate(axis, value);
    return at === undefined ? [] : (z: number) => at + (axis.choices ? 0.2 * z * chances[index] : 0);
  });
}

const TURN = Array.from({ length: 64 }, (_, at) => (at * Math.PI) / 32);

/** The part of a closed ring that lies short of a wall. `beyond` says how far past it a point is. */
function cutAt(ring: number[][], beyond: (point: number[]) => number): number[][] {
  return ring.flatMap((point, index) => {
    const before = ring.at(index - 1) ?? point;
    const [was, is] = [beyond(before), beyond(point)];
    const crossing = before.map((from, side) => from + ((point[side] - from) * was) / (was - is));
    return [...(was * is < 0 ? [crossing] : []), ...(is <= 0 ? [point] : [])];
  });
}

/** More would hide the map, where a parameter has many choices. */
const MOST_RINGS = 30;

/** The ellipse at `reach` standard deviations, as far as it lies within the walls. */
function outline(cloud: Distribution | undefined, axes: Axis[], held: Params, reach: number): Spot[] {
  if (!cloud) return [];
  const { mean, covariance } = cloud;
  const [i, j] = axes.map((axis) => cloud.axes.findIndex(({ name }) => name === axis.name));
  const spread = (at: number): number => Math.sqrt(covariance[at][at]);
  const tilt = i < 0 || j < 0 ? 0 : Math.asin(clamp(covariance[i][j] / spread(i) / spread(j), -1, 1));
  let ring = TURN.map((angle) => [reach * Math.cos(angle), reach * Math.sin(angle + tilt)]);
  for (const [side, at] of [i, j].entries()) {
    const placeOf = (point: number[]): number => mean[at] + point[side] * spread(at);
    if (at >= 0)
      ring = cutAt(
        cutAt(ring, (point) => -placeOf(point)),
        (point) => placeOf(point) - 1,
      );
  }
  const [across, up] = axes.map((axis) => crossings(cloud, axis, held));
  return across
    .flatMap((x) => up.map((y) => [x, y]))
    .slice(0, MOST_RINGS)
    .flatMap(([x, y]) => [[null, null], ...[...ring, ...ring.slice(0, 1)].map(([u, v]) => [x(u), y(v)])])
    .slice(1);
}

const sides = (spots: Spot[]): [Spot, Spot] => [spots.map(([x]) => x), spots.map(([, y]) => y)];

function dots(name: string, spots: Spot[], look: Trace): Trace {
  const [x, y] = sides(spots);
  return { type: 'scatter', mode: 'markers', name, x, y, hoverinfo: 'skip', ...look };
}

/** A cloud from the `edge` and the `core` of its shape, with the outline of the one behind it. */
function cloudTraces(edge: Spot[], core: Spot[], behind: Spot[], palette: Palette): Trace[] {
  const colour = palette.samplers['cma-es'];
  return [
    lineTrace('cloud before', ...sides(behind), { color: faded(palette.ink, 0.6), width: 1.2, dash: 'dot' }),
    areaTrace('cloud edge', ...sides(edge), faded(colour, 0.16)),
    areaTrace('cloud core', ...sides(core), faded(colour, 0.2)),
    lineTrace('cloud', ...sides(edge), { color: colour, width: 2 }),
  ];
}

/** The trials of the generation that is being drawn. They come with the last move. */
function memberTrace(
  study: Study,
  { overlay }: CmaFacts,
  palette: Palette,
  place: (params: Params) => Spot,
): Trace {
  const members = hasReached(overlay, 'pick') ? overlay.members : [];
  const marker = { ...markerOf('plain', palette), color: palette.ink, opacity: 1 };
  return dots(
    'members',
    members.map((number) => place(study.trials[number].params)),
    { marker },
  );
}

function labelsOf({ overlay }: CmaFacts, palette: Palette, isChoice = false): Label[] {
  const { last, change, upTo } = overlay;
  const best = `best ${chosenOf(overlay).length}`;
  return [
    {
      on: 'below',
      texts: [`${best} of ${last?.ranked.length}`, best].slice(Number(overlay.generations === 0)),
      colour: palette.below,
      strong: true,
    },
    {
      on: 'cloud',
      texts: isChoice ? ['how likely each is', 'chances'] : ['the cloud', 'cloud'],
      colour: palette.samplers['cma-es'],
      strong: true,
    },
    { on: 'above', texts: ['the rest'], colour: palette.aboveText },
    { on: 'members', texts: ['this generation', 'drawn'], colour: palette.ink },
    {
      on: 'cloud before',
      texts: [change && upTo !== 'fit' ? 'before the change' : 'a generation ago', 'before'],
      colour: palette.muted,
    },
  ];
}

/** The clouds and the centre's move, over two parameters. */
export function cloudMarks(
  study: Study,
  facts: CmaFacts,
  axes: Axis[],
  palette: Palette,
): { beneath: Trace[]; data: Trace[]; labels: Label[] } {
  const { overlay, held, point } = facts;
  const { cloud, behind, from, to } = cloudsOf(facts);
  const place = (params: Params): Spot =>
    axes.map((axis) => coordinate(axis, own({ ...point, ...params }, axis.name)) ?? null);
  const [edge, core] = [2, 1].map((reach) => outline(cloud, axes, held, reach));
  const centres = (...clouds: (Distribution | undefined)[]): Spot[] =>
    clouds.flatMap((one) => (one ? [place(centreOf(one))] : []));
  // A centre has no place among choices.
  const hasCentre = !axes.some((axis) => overlay.distribution.choices.some(({ name }) => name === axis.name));
  return {
    beneath: [
      // The landscape fades under the cloud, which would else be one more shade of it.
      areaTrace('cloud wash', ...sides(edge), faded(palette.surface, 0.55)),
      ...cloudTraces(edge, core, outline(behind, axes, held, 2), palette),
    ],
    data: [
      dots('move', hasCentre ? centres(from, to) : [], arrows(palette.ink, 1.8)),
      memberTrace(study, facts, palette, place),
    ],
    labels: labelsOf(facts, palette),
  };
}

const BELL = Array.from({ length: 49 }, (_, at) => (at - 24) / 7);

/** Over one parameter: the trials, and under them the cloud as a bell, or as a bar for each choice. */
function along(study: Study, scene: CmaScene, palette: Palette, mostDots?: number): Figure {
  const { axis, overlay, roles, point } = scene;
  const { cloud, behind, from, to } = cloudsOf(scene);
  const isPicked = hasReached(scene, 'pick');
  const { data, layout } = trialsRow(study, scene, palette, {
    y: resultScale(study, scene, 6),
    mostDots,
    withoutStar: !isPicked,
  });
  const choiceIn = (one?: Distribution) => one?.choices.find(({ name }) => name === axis.name);
  const likeliest = Math.max(...[cloud, behind].flatMap((one) => choiceIn(one)?.chances ?? []));
  const shapeOf = (one: Distribution | undefined, reach = Infinity): Spot[] => {
    const { values, chances = [] } = choiceIn(one) ?? {};
    if (values)
      return values.flatMap((value, index) => {
        const at = coordinate(axis, value);
        const height = chances[index] / likeliest;
        return at === undefined || !axis.choices
          ? []
          : [-0.3, -0.3, 0.3, 0.3].map((off, corner) => [at + off, corner % 3 && height]);
      });
    const [at] = one ? crossings(one, axis, {}) : [];
    const zs = BELL.filter((z) => Math.abs(z) <= reach);
    return at ? [[at(zs[0]), 0], ...zs.map((z) => [at(z), Math.exp((-z * z) / 2)]), [at(-zs[0]), 0]] : [];
  };
  const onFloor = (params?: Params, height = 0): Spot => [
    coordinate(axis, params && own(params, axis.name)) ?? null,
    height,
  ];
  const ranked = (role: 'above' | 'below'): Trace => {
    const trials = overlay.last?.ranked.filter((number) => roles[number] === role) ?? [];
    return dots(
      `${role} on the floor`,
      trials.map((number) => onFloor(study.trials[number].params)),
      { marker: markerOf(role, palette) },
    );
  };
  const row = [
    ...cloudTraces(shapeOf(cloud), shapeOf(cloud, 1), shapeOf(behind), palette),
    ranked('above'),
    ranked('below'),
    dots(
      'move',
      [from, to].map((one) => onFloor(one && centreOf(one), 1.12)),
      arrows(palette.ink, 1.8),
    ),
    memberTrace(study, scene, palette, onFloor),
    dots('winner', isPicked && !scene.differs ? [onFloor(point)] : [], { marker: selectedMarker(palette) }),
  ];
  return {
    data: [...data, ...row.map((trace) => ({ ...trace, yaxis: 'y2' }))],
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, anchor: 'y2' },
      yaxis: { ...layout.yaxis, domain: [0.42, 1] },
      yaxis2: { domain: [0, 0.4], range: [-0.15, 1.3], visible: false },
      shapes: [...(layout.shapes ?? []), floorLine(0.41, palette)],
    },
    summary: summaryOf(scene, summary(scene)),
    labels: [
      ...labelsOf(scene, palette, axis.choices !== undefined),
      pickLabel(study, scene, palette),
      ...rowLabels(study, scene, palette),
    ],
  };
}

const summary = ({ overlay: { distribution } }: CmaFacts): string | undefined =>
  distribution.axes.length > 0
    ? `The cloud is centred on ${formatParams(centreOf(distribution), 3)}.`
    : undefined;

export const CMA_FIGURES: FormFigures<CmaScene> = {
  title: 'The cloud along',
  headline: cmaHeadline,
  along,
  caption: (_study, scene) =>
    withThinning(
      scene,
      'Under the trials is the cloud that they are drawn from. A draw is likelier where it is higher.',
    ),
  layers: {},
  onMap: (study, scene, palette) => ({
    ...cloudMarks(study, scene, scene.axes, palette),
    summary: summary(scene),
    withoutStar: !hasReached(scene.overlay, 'pick'),
  }),
};

import { extent, shareOf } from '../../analysis/statistics.ts';
import { isParzen, SAMPLER_DEFAULTS } from '../../core/samplers/options.ts';
import { isCheap } from '../../experiment/cost.ts';
import { trialsLeft } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { decisionScene } from '../../explain/decision-scene.ts';
import { ofForm } from '../../explain/scene.ts';
import { type Spot, type Thumbnail, thumbnailOf } from '../../explain/thumbnail.ts';
import { PRACTICE } from '../course/course.ts';
import { panelsOf, type Stage } from '../lesson.ts';
import { lessonWithId } from '../lookup.ts';
import { roundOf } from '../practice/rounds.ts';
import { changed, opened } from '../solve.ts';

/** With the stage's task done, where that is quick. */
async function studyOf(stage: Stage): Promise<Experiment> {
  const { experiment, solution } = stage;
  if (!isCheap(experiment, trialsLeft(experiment))) return experiment;
  const study = await changed(await opened(stage), stage);
  const steps = study.steps.map((step) =>
    isParzen(step.sampler) ? { ...step, sampler: { ...step.sampler, ...solution?.settings } } : step,
  );
  return { ...study, steps };
}

/** The trials of a picture of densities, given its whole height. */
function trialsAlone({ dots }: Thumbnail): Thumbnail['dots'] {
  const [low, high] = extent(dots.map(({ at }) => at[1]));
  return dots.map(({ role, at: [x, y] }) => ({
    role,
    at: [x, 0.14 + (0.72 * (y - low)) / (high - low || 1)],
  }));
}

/** A level line, with a stem to each dot. */
function stemsFrom(level: number, dots: Thumbnail['dots']): Spot[] {
  return [[0, level], ...dots.flatMap(({ at }): Spot[] => [[at[0], level], at, [at[0], level]]), [1, level]];
}

/** The cut, with a stem to each good trial. */
function stems(dots: Thumbnail['dots']): Thumbnail {
  const [good, rest] = [true, false].map((side) => dots.filter(({ role }) => (role === 'below') === side));
  const [cut] = extent(rest.map(({ at }) => at[1]));
  return { dots, line: rest.length > 0 ? stemsFrom(cut, good) : [] };
}

/** What a Gaussian process makes of the trials. */
function band(study: Experiment): Thumbnail | undefined {
  const request = { cursor: study.trials.length, sampler: SAMPLER_DEFAULTS.gp, curveKind: 'slice' } as const;
  const scene = ofForm('gp', decisionScene(study, request));
  if (!scene?.slice || scene.axis.choices) return undefined;
  const { values, forecasts } = scene.slice;
  const [low, high] = extent(study.trials.flatMap((trial) => trial.values?.[0] ?? []));
  const across = { low: Number(values[0]), high: Number(values.at(-1)), log: scene.axis.log };
  const spot = (x: unknown, y: number): Spot => [
    shareOf(across, Number(x)),
    0.25 + 0.45 * shareOf({ low, high }, y),
  ];
  const edge = (side: 'low' | 'high'): Spot[] =>
    forecasts.map((forecast, at) => spot(values[at], forecast[side]));
  return {
    areas: [{ role: 'below', outline: [...edge('high'), ...edge('low').reverse()] }],
    dots: study.trials.flatMap(({ params, values: own }) =>
      own ? { role: 'below', at: spot(params[scene.axis.name], own[0]) } : [],
    ),
  };
}

/** The picture that a lesson is chosen by, from its own run. A kind of practice, `practice/pick`, shows a round. */
export async function coverOf(id: string): Promise<Thumbnail> {
  if (id === `${PRACTICE}/pick`) return thumbnailOf((await roundOf('pick', id)).experiment, 'densities');
  if (id === `${PRACTICE}/fault`) return thumbnailOf((await roundOf('fault', id)).experiment, 'map');
  const { stages, cover } = lessonWithId(id);
  const stage = stages[(cover.part ?? 1) - 1];
  const panel = cover.panel ?? panelsOf(stage).find((name) => name !== 'player' && name !== 'race');
  const study = await studyOf(stage);
  const { parameter, map } = stage.view;
  const along = (): Thumbnail => thumbnailOf(study, 'densities', parameter ? [parameter] : []);
  switch (panel) {
    case 'densities':
    case 'kernels':
    case 'guess':
      return along();
    case 'hunt': {
      // The curve stays hidden.
      const dots = trialsAlone(along());
      return { dots, line: stemsFrom(2, dots) };
    }
    case 'improvement':
    case 'expected':
      return stems(trialsAlone(along()));
    case 'versus':
      return band(study) ?? along();
    case 'map':
    case 'last-step':
      return thumbnailOf(study, 'map', map?.x && map.y ? [map.x, map.y] : []);
    case 'curves':
    case 'rungs':
      return thumbnailOf(study, 'curves');
    default:
      return thumbnailOf(study, 'progress');
  }
}

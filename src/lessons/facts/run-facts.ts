import { crowding } from '../../analysis/crowding.ts';
import { extent } from '../../analysis/statistics.ts';
import { quantile } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import type { PathPoint } from '../../core/samplers/hill-climb/climber.ts';
import { isParzen, type ParzenOptions, SAMPLER_DEFAULTS } from '../../core/samplers/options.ts';
import { contains, type NumericParameter, type Value } from '../../core/space/parameter.ts';
import { firstTrialOf, trialsOfStep } from '../../core/study/study.ts';
import { bestTrial, type Trial, violationOf } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { elongationOf } from '../../explain/cma/headline.ts';
import { decisionScene, explainSelected, SceneCache } from '../../explain/decision-scene.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import type { Curves } from '../../explain/parzen/curves.ts';
import type { TpeStory } from '../../explain/parzen/form.ts';
import { curveOf, type PruningRequest, pruningScene } from '../../explain/pruning/scene.ts';
import { type CurveKind, ofForm, type SelectedDecision } from '../../explain/scene.ts';
import { LETTERS } from '../lesson.ts';
import { improvementOf } from '../pictures/improvement.ts';
import { type Fact, type FactName, type Facts, known, splitFact } from './facts.ts';

/** `scene` is the selected decision, along the parameter that the fact is about. */
type Reader = (study: Experiment, scene: DecisionScene) => Value | undefined;

const numbers = (values: (Value | undefined)[]): number[] =>
  values.filter((value) => typeof value === 'number').sort((a, b) => a - b);

const ofStep = ({ trials }: Experiment, { step }: DecisionScene): Trial[] => trialsOfStep(trials, step);

const tried = (study: Experiment, scene: DecisionScene): number[] =>
  numbers(ofStep(study, scene).map(({ params }) => own(params, scene.axis.name)));

const bestValue = (trials: readonly Trial[], { directions }: Experiment): number | undefined =>
  bestTrial(trials, directions)?.values?.[0];

const parzen = ({ sampler }: DecisionScene): ParzenOptions | undefined =>
  isParzen(sampler) ? sampler : undefined;

const tpeOf = (scene: DecisionScene): TpeStory | undefined => ofForm('parzen', scene)?.tpe;
const pathOf = (scene: DecisionScene): PathPoint[] | undefined => ofForm('climb', scene)?.overlay.path;
const curvesIn = (scene: DecisionScene): Curves | undefined => ofForm('parzen', scene)?.curves;

function rangeOf({ space, axis }: DecisionScene): NumericParameter | undefined {
  const parameter = own(space, axis.name);
  return parameter?.type === 'categorical' ? undefined : parameter;
}

const indexOfMost = (values: number[]): number => values.indexOf(extent(values)[1]);

const peakOf = (curves: Curves | undefined, curve: 'below' | 'ratio'): Value | undefined =>
  curves?.values[indexOfMost(curves[curve])];

/** Of a group's kernels, without the prior. */
const widths = (scene: DecisionScene, group: 'below' | 'above' = 'above'): number[] =>
  numbers(tpeOf(scene)?.model?.[group].sigmas?.slice(0, -1) ?? []);

const READERS: Record<FactName<'study' | 'range' | 'decision' | 'curve'> | 'winner' | 'likeliest', Reader> = {
  trials: ({ trials }) => trials.length,
  stepTrials: (study, scene) => ofStep(study, scene).length,
  best: (study) => bestValue(study.trials, study),
  bestBefore: (study, { step }) => bestValue(study.trials.slice(0, firstTrialOf(study.trials, step)), study),
  bestFirst: (study) => bestValue(trialsOfStep(study.trials, 0), study),
  improved: (study) => {
    const [first, now] = [trialsOfStep(study.trials, 0), study.trials].map((some) => bestValue(some, study));
    return first && now !== undefined ? Math.abs((100 * (now - first)) / first) : undefined;
  },
  typical: (study, scene) => {
    const values = numbers(ofStep(study, scene).map((trial) => trial.values?.[0]));
    return values.length > 0 ? quantile(values, 0.5) : undefined;
  },
  infeasible: ({ trials }) => trials.filter((trial) => violationOf(trial) > 0).length,
  crowding: ({ trials }, scene) => {
    const from = firstTrialOf(trials, scene.step) + (parzen(scene)?.startupTrials ?? 0);
    const gap = crowding(trials, scene.space, from, firstTrialOf(trials, scene.step + 1));
    return gap && Number((100 * gap).toPrecision(2));
  },
  sampler: (_, { sampler }) => sampler.kind,
  liar: (_, scene) => parzen(scene)?.constantLiar,
  pruned: ({ trials }) => trials.filter(({ state }) => state === 'pruned').length,
  epochs: ({ trials }) => trials.reduce((sum, { intermediate = [] }) => sum + intermediate.length, 0),

  low: (_, scene) => rangeOf(scene)?.low,
  high: (_, scene) => rangeOf(scene)?.high,
  bestAt: ({ trials, directions }, { axis }) => own(bestTrial(trials, directions)?.params ?? {}, axis.name),
  least: (study, scene) => tried(study, scene).at(0),
  most: (study, scene) => tried(study, scene).at(-1),
  beyond: (study, scene) => {
    const earlier = own(scene.before, scene.axis.name);
    return earlier && tried(study, scene).filter((value) => !contains(earlier, value)).length;
  },

  trial: (_, { number }) => number,
  used: (_, { used }) => used,
  outOfRange: (_, { outOfRange }) => outOfRange,
  good: (_, scene) => tpeOf(scene)?.below.length,
  rest: (_, scene) => tpeOf(scene)?.above.length,
  gamma: (_, scene) => parzen(scene)?.gamma,
  candidates: (_, scene) => parzen(scene)?.candidates,
  moves: (_, scene) => pathOf(scene)?.filter(({ arrival }) => arrival === 'move').length,
  restarts: (_, scene) => pathOf(scene)?.filter(({ arrival }) => arrival === 'restart').length,
  summit: ({ trials }, scene) =>
    trials[pathOf(scene)?.find(({ localOptimum }) => localOptimum)?.trial ?? -1]?.values?.[0],
  generations: (_, scene) => ofForm('cma', scene)?.overlay.generations,
  elongation: (_, scene) => {
    const cloud = ofForm('cma', scene)?.overlay.distribution;
    return cloud && Number(elongationOf(cloud).ratio.toPrecision(2));
  },
  cut: (study, scene) => improvementOf(study, scene)?.cut,
  gain: (study, scene) => improvementOf(study, scene)?.gain,

  next: (_, { point, axis }) => point && own(point, axis.name),
  peak: (_, scene) => peakOf(curvesIn(scene), 'below'),
  ratioPeak: (_, scene) => peakOf(curvesIn(scene), 'ratio'),
  modelled: (_, scene) => {
    const model = tpeOf(scene)?.model;
    return model && model.below.trials.length + model.above.trials.length;
  },
  narrowest: (_, scene) => widths(scene).at(0),
  widest: (_, scene) => widths(scene).at(-1),
  goodWidth: (_, scene) => widths(scene, 'below').at(0),
  expectedPeak: (study, scene) => {
    const expected = improvementOf(study, scene)?.expected;
    return expected && curvesIn(scene)?.values[indexOfMost(expected)];
  },
  gpNext: (study, { number, axis }) => {
    const { suggestion } = explainSelected(study, { cursor: number, sampler: SAMPLER_DEFAULTS.gp }).decision;
    return typeof suggestion === 'string' ? undefined : own(suggestion, axis.name);
  },

  winner: (_, scene) => letteredCandidates(scene).find(({ won }) => won)?.letter,
  likeliest: (_, scene) => {
    const candidates = letteredCandidates(scene);
    return candidates[indexOfMost(candidates.map(({ below }) => below))]?.letter;
  },
};

export interface LetteredCandidate {
  letter: string;
  value: Value;
  below: number;
  above: number;
  won: boolean;
}

/** The decision's candidates from left to right. None, if there are too many to guess among. */
export function letteredCandidates(scene: DecisionScene): LetteredCandidate[] {
  const { candidates = [], winner } = tpeOf(scene)?.model ?? {};
  if (candidates.length > LETTERS.length) return [];
  return candidates
    .map(({ params, logBelow, logAbove }, index) => ({
      value: params[scene.axis.name],
      below: Math.exp(logBelow),
      above: Math.exp(logAbove),
      won: index === winner,
    }))
    .sort((a, b) => Number(a.value) - Number(b.value))
    .map((candidate, index) => ({ ...candidate, letter: LETTERS[index] }));
}

/** Like the plots, these leave out the trials to come. The selected one is drawn, but in no group. */
const COUNTS = [
  'trials',
  'stepTrials',
  'typical',
  'infeasible',
  'pruned',
  'epochs',
  'least',
  'most',
  'beyond',
];
const BESTS = ['best', 'bestAt', 'bestFirst', 'improved'];

function seenBy(name: string, study: Experiment, cursor: number): Experiment {
  if (!COUNTS.includes(name) && !BESTS.includes(name)) return study;
  return { ...study, trials: study.trials.slice(0, cursor + Number(BESTS.includes(name))) };
}

/** Those of the `wanted` facts that the study and its selected decision can tell. */
export function runFacts(
  study: Experiment,
  selected: SelectedDecision,
  wanted: readonly string[],
  shown?: string,
  curveKind: CurveKind = 'marginal',
): Facts {
  const scenes = new Map<string | undefined, DecisionScene>();
  const cache = new SceneCache();
  const facts = new Map<string, Fact>();
  for (const fact of wanted) {
    const { name, about } = splitFact(fact);
    const read = own<Reader>(READERS, name);
    if (!read) continue;
    const parameter = about ?? shown;
    const scene =
      scenes.get(parameter) ??
      decisionScene(study, { ...selected, parameter, curveKind, withoutGhost: true }, cache);
    scenes.set(parameter, scene);
    // A scene falls back to another parameter when the learner has removed this one.
    const value =
      about === undefined || about === scene.axis.name
        ? read(seenBy(name, study, selected.cursor), scene)
        : undefined;
    if (value !== undefined) facts.set(fact, value ?? 'None');
  }
  return facts;
}

export function rungFacts(study: Experiment, request: PruningRequest): Facts {
  const scene = pruningScene(study, request);
  if (!scene) return known([]);
  const { pruner, best, saved } = scene;
  return known([
    ['firstRung', pruner && pruner.kind !== 'median' ? pruner.minResource : undefined],
    ['survives', curveOf(scene, best)?.fate === 'finished'],
    ['saved', saved && Math.round(100 * saved)],
  ]);
}

import { isParzen } from '../core/samplers/options.ts';
import { parseWith, Refusal, refuse } from '../core/schema/refusal.ts';
import type { PlanProblem } from '../core/steps/plan-problems.ts';
import { parameterNames } from '../core/study/study.ts';
import { trialsLeft } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { parseExperiment } from '../experiment/schema.ts';
import { formulaOf } from '../objectives/formula/definition.ts';
import { objectiveProblems } from '../objectives/registry.ts';
import { xgboostOf } from '../objectives/xgboost/definition.ts';
import { factProblem, kindOfFact } from './facts/facts.ts';
import { factsIn } from './markup.ts';
import { lessonSchema, type PanelName, type WrittenLesson, type WrittenStage } from './schema.ts';

type Path = PlanProblem['path'];

export interface Variant {
  name: string;
  experiment: Experiment;
}

export interface Stage extends Omit<WrittenStage, 'experiment' | 'variants'> {
  /** What the stage opens on: its first variant, if the learner is to switch between them. */
  experiment: Experiment;
  variants: Variant[];
}

export interface Lesson extends Pick<WrittenLesson, 'title' | 'summary' | 'cover' | 'references'> {
  stages: Stage[];
}

const MOST_CLICKS = 50;
export const LETTERS = 'ABCDEFGH';

/** `pathOf` says where in the lesson a fault of the experiment was written. */
function experimentAt(input: unknown, pathOf: (inner: Path) => Path): Experiment {
  try {
    const experiment = parseExperiment(input);
    // An experiment may name a parameter that the editor then offers to add. A lesson has to run as it is.
    for (const problem of objectiveProblems(experiment)) refuse(problem);
    return experiment;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refuse({ ...error.problem, path: pathOf(error.problem.path) });
  }
}

function variantOf(base: Experiment, written: WrittenStage['variants'][number], path: Path): Variant {
  const { name, sampler, ...changes } = written;
  const changed = experimentAt({ ...base, ...changes }, (inner) => [...path, ...inner]);
  if (sampler === undefined) return { name, experiment: changed };
  const steps = changed.steps.map((step, index, all) =>
    index < all.length - 1 ? step : { ...step, sampler },
  );
  return { name, experiment: experimentAt({ ...changed, steps }, (inner) => [...path, ...inner.slice(2)]) };
}

/** The panels on show before or after the stage's button is pressed; without `revealed`, all of them. */
export function panelsOf({ panels, reveal }: Stage, revealed?: boolean): PanelName[] {
  if (revealed === undefined) return [...new Set([...panels, ...(reveal?.panels ?? [])])];
  return [...new Set(revealed && reveal ? reveal.panels : panels)];
}

/** Facts that come of trying the variants and pressing the buttons. */
const PRESSED = ['variants', 'hunt', 'guess', 'race', 'reveal', 'reruns', 'held-out', 'findings'];

export function canSolve({ solution, check }: Stage): boolean {
  return solution !== undefined || check.every(({ fact }) => PRESSED.includes(kindOfFact(fact) ?? ''));
}

/** The plots of which each variant has its own. */
export const COMPARED: PanelName[] = [
  'densities',
  'kernels',
  'map',
  'last-step',
  'best',
  'curves',
  'rungs',
  'tree',
  'improvement',
  'expected',
];

/** The task is only to run the variants, so they can stand side by side as still pictures. */
export function isComparison(stage: Stage): boolean {
  const { controls, solution, reveal, panels } = stage;
  const plots = panels.filter((panel) => panel !== 'race');
  const isStill = plots.length > 0 && plots.every((panel) => COMPARED.includes(panel));
  return controls.join() === 'variants' && !solution && !reveal && canSolve(stage) && isStill;
}

/** Where the task needs no change of range, one would only make the text untrue, or the task impossible. */
export function hasFixedWalls(stage: Stage): boolean {
  const editsRanges = stage.controls.includes('run') || stage.panels.includes('ranges');
  return canSolve(stage) && !stage.solution?.ranges && !editsRanges;
}

/** The same, for the cut between the good trials and the rest. */
export function hasFixedCut(stage: Stage): boolean {
  return canSolve(stage) && !stage.solution?.settings?.gamma && !stage.controls.includes('cut');
}

/** Every fact that the stage quotes or checks, with where it does so. */
export function factsUsed(stage: Stage): { fact: string; path: Path }[] {
  const quoted = (text: string | undefined, ...path: Path): { fact: string; path: Path }[] =>
    factsIn(text ?? '').map((fact) => ({ fact, path }));
  return [
    ...(['intro', 'task', 'tally', 'explanation'] as const).flatMap((key) => quoted(stage[key], key)),
    ...quoted(stage.question.text, 'question', 'text'),
    ...stage.question.options.flatMap((option, index) => quoted(option, 'question', 'options', index)),
    ...stage.formulas.flatMap(({ caption }, index) => quoted(caption, 'formulas', index, 'caption')),
    ...stage.check.flatMap(({ hint }, index) => quoted(hint, 'check', index, 'hint')),
    ...stage.check.map(({ fact }, index) => ({ fact, path: ['check', index, 'fact'] })),
  ];
}

function canHunt(experiment: Experiment): boolean {
  const { steps, directions, constraints } = experiment;
  const ranges = steps.flatMap(({ space }) => Object.values(space));
  const clicks = trialsLeft(experiment);
  return (
    formulaOf(experiment) !== undefined &&
    directions.length + constraints.length === 1 &&
    ranges.length === 1 &&
    ranges[0].type === 'float' &&
    ranges[0].step === undefined &&
    ranges[0].low < ranges[0].high &&
    clicks > 0 &&
    clicks <= MOST_CLICKS
  );
}

function* stageProblems(stage: Stage): Generator<PlanProblem> {
  const { experiment, variants, controls, reveal, solution } = stage;
  const panels = panelsOf(stage);
  const plans = [experiment, ...variants.map((variant) => variant.experiment)];
  const names = variants.map(({ name }) => name);
  if (new Set(names).size < names.length)
    yield { path: ['variants'], message: 'two variants have the same name; rename one' };
  if (variants.length < 2 && (panels.includes('race') || controls.includes('variants')))
    yield { path: ['variants'], message: 'add at least two variants, for the learner to compare' };
  if (panels.includes('hunt') && !plans.every(canHunt)) {
    const message = `"hunt" needs a formula with one value and no constraints, and one step of at most ${MOST_CLICKS} trials over one continuous range`;
    yield { path: ['panels'], message };
  }
  const isFewEnough = experiment.steps.some(
    ({ sampler }) => isParzen(sampler) && sampler.candidates <= LETTERS.length,
  );
  if (panels.includes('guess') && !isFewEnough)
    yield { path: ['panels'], message: `"guess" needs a TPE with "candidates" of at most ${LETTERS.length}` };
  const split = panels.find((name) => name === 'held-out' || name === 'rows');
  if (split && typeof xgboostOf(experiment)?.dataset !== 'string')
    yield { path: ['panels'], message: `"${split}" needs XGBoost on "breast-cancer" or "concrete"` };
  const parameters = [...new Set(plans.flatMap(parameterNames))];
  for (const name of Object.keys(solution?.ranges ?? {}).filter((one) => !parameters.includes(one)))
    yield {
      path: ['solution', 'ranges', name],
      message: `no such parameter; use one of ${parameters.join(', ')}`,
    };
  const shown = [...panels, ...controls, ...(reveal ? ['reveal'] : [])];
  for (const { fact, path } of factsUsed(stage)) {
    const message = factProblem(fact, { parameters, variants: names, shown });
    if (message) yield { path, message };
  }
}

function stageOf(written: WrittenStage, shared: Experiment, title: string, path: Path): Stage {
  const base = written.experiment
    ? experimentAt({ title, ...written.experiment }, (inner) => [...path, 'experiment', ...inner])
    : shared;
  const variants = written.variants.map((variant, index) =>
    variantOf(base, variant, [...path, 'variants', index]),
  );
  const opensOn = written.controls.includes('variants') ? variants.at(0)?.experiment : undefined;
  const stage = { ...written, variants, experiment: opensOn ?? base };
  for (const problem of stageProblems(stage)) refuse({ ...problem, path: [...path, ...problem.path] });
  return stage;
}

/** The one way in, for the built-in lessons, files and links. Throws a `Refusal`. */
export function parseLesson(input: unknown): Lesson {
  const { title, summary, cover, experiment, stages, references } = parseWith(lessonSchema, input);
  if ((cover.part ?? 1) > stages.length)
    refuse({ path: ['cover', 'part'], message: `the last part is ${stages.length}; name one up to that` });
  const shared = experimentAt({ title, ...experiment }, (inner) => ['experiment', ...inner]);
  return {
    title,
    summary,
    cover,
    references,
    stages: stages.map((stage, index) => stageOf(stage, shared, title, ['stages', index])),
  };
}

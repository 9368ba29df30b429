import { type Random, randomIndex, seededRandom } from '../../core/random.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { parseExperiment } from '../../experiment/schema.ts';
import { decisionScene } from '../../explain/decision-scene.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { float, formula } from '../../objectives/gallery/problem.ts';
import { letteredCandidates } from '../facts/run-facts.ts';
import { ran } from '../solve.ts';
import { FAULT_OPTIONS, type FaultRound, faultRound } from './fault.ts';

export interface PickRound {
  kind: 'pick';
  experiment: Experiment;
  scene: DecisionScene;
  /** The winner's letter. */
  answer: string;
}

/** A winner must lead by this factor, and letters stand this far apart, for the eye to have a chance. */
const FAIR = { lead: 1.4, gap: 0.5 };

/** A real decision on a new curve. Undefined if it is too close to call. */
async function pickRound(random: Random): Promise<PickRound | undefined> {
  const between = (low: number, high: number): string => (low + (high - low) * random()).toFixed(1);
  const dip = (from: number): string => `${between(2, 5)} * exp(-(x - ${between(from, from + 3)})**2)`;
  const sampler = { kind: 'tpe', candidates: 4, gamma: 0.25 };
  const study = await ran(
    parseExperiment({
      version: 1,
      title: 'Pick the next trial',
      seed: randomIndex(random, 1e6),
      objective: formula(`6 - ${dip(1)} - ${dip(6)} + 0.3 * sin(3 * x)`),
      steps: [{ trials: 16 + randomIndex(random, 13), space: { x: float(0, 10) }, sampler }],
    }),
  );
  const scene = decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal' });
  const candidates = letteredCandidates(scene);
  const [first, second] = candidates.map(({ below, above }) => below / above).sort((a, b) => b - a);
  const gaps = candidates.slice(1).map(({ value }, at) => Number(value) - Number(candidates[at].value));
  const answer = candidates.find(({ won }) => won)?.letter;
  const isFair = first >= FAIR.lead * second && Math.min(...gaps) >= FAIR.gap;
  return answer && isFair ? { kind: 'pick', experiment: study, scene, answer } : undefined;
}

export type Round = PickRound | FaultRound;

const ATTEMPTS = 500;

/** The same `key` gives the same round. */
export async function roundOf(kind: Round['kind'], key: string): Promise<Round> {
  const random = seededRandom(key);
  // Drawn once, or the faults that show most readily would come up most often.
  const option = randomIndex(random, FAULT_OPTIONS.length);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const round = await (kind === 'pick' ? pickRound(random) : faultRound(random, option));
    if (round) return round;
  }
  throw new Error('no fair round was found; try the next');
}

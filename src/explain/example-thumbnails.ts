import { own } from '../core/records.ts';
import type { Objective } from '../core/steps/objective.ts';
import { runStudy } from '../core/steps/run.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { BY_HAND_EXAMPLE, MODEL_EXAMPLES, TABLE_EXAMPLE } from '../experiment/model-examples.ts';
import { parseExperiment } from '../experiment/schema.ts';
import { GALLERY } from '../objectives/gallery/gallery.ts';
import { loadObjective } from '../objectives/registry.ts';
import RESULTS from './data/example-results.json' with { type: 'json' };
import { type Thumbnail, type ThumbnailKind, thumbnailOf } from './thumbnail.ts';

/** The examples whose point a map would not show. */
const KINDS: Record<string, ThumbnailKind> = {
  wall: 'densities',
  'reg-alpha': 'densities',
  mixed: 'densities',
  pruning: 'curves',
  'slow-starters': 'curves',
  noisy: 'progress',
  'stepwise-wins': 'progress',
  'xgboost-too-narrow': 'densities',
  'xgboost-steps': 'progress',
  'lightgbm-tuner-steps': 'progress',
};

/** Training takes a minute, so the samplers are told the results that scripts/record-examples.ts keeps. */
const recorded = (results: number[]): Objective => ({
  needs: [],
  evaluate: (_, { number }) => ({ values: [results[number]] }),
});

/** The first recipes, which are suggested before any has a mark. */
const UNTASTED: Objective = { needs: [], evaluate: () => 'pruned' };

/** Runs an example, and draws what came of it. */
export async function exampleThumbnail(id: string): Promise<Thumbnail> {
  if (id === BY_HAND_EXAMPLE.id) {
    const shouldStop = ({ trials }: Experiment): boolean => trials.length >= 4;
    const { dots, boxes } = thumbnailOf(await runStudy(BY_HAND_EXAMPLE.experiment, UNTASTED, { shouldStop }));
    return { boxes, dots: dots.map(({ at }) => ({ at, role: 'below' })) };
  }
  const problem = GALLERY.find((one) => one.id === id);
  const experiment =
    [TABLE_EXAMPLE, ...MODEL_EXAMPLES].find((one) => one.id === id)?.experiment ??
    parseExperiment(problem?.plan);
  const results = own<number[]>(RESULTS, id);
  const objective = results ? recorded(results) : await loadObjective(experiment);
  return thumbnailOf(await runStudy(experiment, objective), own(KINDS, id), problem?.map);
}

import { expose } from 'comlink';
import { type Review, reviewOf } from '../analysis/findings/findings.ts';
import { type Importance, importanceOf } from '../analysis/importance.ts';
import { paretoFront } from '../analysis/pareto-front.ts';
import { exampleThumbnail } from '../explain/example-thumbnails.ts';
import { type PruningRequest, pruningScene } from '../explain/pruning/scene.ts';
import { current, sync } from './mirror.ts';

export interface Overview {
  /** One list for each objective. */
  importances: Importance[][];
  /** The numbers of the trials on the Pareto front. */
  front: number[];
}

const api = {
  sync,
  exampleThumbnail,
  pruningScene: (request: PruningRequest) => pruningScene(current(), request),
  /** The page has the study already. */
  review(isFollowed: boolean): Omit<Review, 'study'> {
    const { gains, findings } = reviewOf(current(), isFollowed);
    return { gains, findings };
  },
  overview: (): Overview => ({
    importances: current().directions.map((_, objective) => importanceOf(current(), objective)),
    front: paretoFront(current()),
  }),
};

export type AnalysisApi = typeof api;

expose(api);

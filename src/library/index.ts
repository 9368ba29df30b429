export { InputError } from '../core/errors.ts';
export type { Decision } from '../core/samplers/registry.ts';
export type { TpeDecision } from '../core/samplers/tpe/decision.ts';
export type { TrialContext } from '../core/steps/objective.ts';
export type { StoppedBound } from '../core/steps/widening.ts';
export {
  choice,
  float,
  int,
  type Parameter,
  type Params,
  type ParamsOf,
  type Space,
  type Value,
} from './declare.ts';
export type { Trial } from './hand-over.ts';
export type { Result } from './result.ts';
export { FailingError } from './result.ts';
export type { SavedStudy } from './saved.ts';
export type { SamplerChoice, StepOptions } from './settings.ts';
export {
  createStudy,
  ExhaustedError,
  type OptimizeOptions,
  resumeStudy,
  type StudyOptions,
  type Tuner as Study,
} from './tuner.ts';

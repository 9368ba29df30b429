/** Input above these is refused at once. */
export const LIMITS = {
  trials: 100_000,
  parameters: 200,
  choices: 1_000,
  steps: 1_000,
  objectives: 4,
  candidates: 10_000,
  workers: 1_000,
  epochs: 10_000,
  raceSeeds: 1_000,
  formulaLength: 20_000,
  formulaDepth: 100,
  attrDepth: 32,
  linkBytes: 16_000_000,
  fileBytes: 500_000_000,
} as const;

/** Limits on the products of those, as `cost/estimate.ts` reckons them. A plan above them opens, but does not run. */
export interface WorkLimits {
  /** The study's size as a file. */
  bytes: number;
  /** The computing of one run or race, without training or the user's own code. */
  seconds: number;
  /** One trial's share of that. Neither Stop nor a signal is heard within it. */
  trialSeconds: number;
  /** Where a study of more bytes can run, as the end of a fix. */
  elsewhere?: string;
}

export const WORK_LIMITS: WorkLimits = { bytes: 100_000_000, seconds: 86_400, trialSeconds: 5 };

/** The page and each of its workers hold a copy of the study, which at this size comes to about 2 GB. */
export const PAGE_LIMITS: WorkLimits = {
  ...WORK_LIMITS,
  bytes: 40_000_000,
  elsewhere: ', or export it and use "parzen run", which allows 100 MB',
};

/** A link opens if its study fits in a file, however long its sender waited. */
export const REPLAY_LIMITS: WorkLimits = {
  bytes: LIMITS.fileBytes,
  seconds: Infinity,
  trialSeconds: Infinity,
};

/** The most parameter values in the candidates or neighbours of a decision that is to be explained. */
export const MOST_EXPLAINED = 500_000;

/** Work that takes longer, and that nobody has asked for, waits for a yes. */
export const UNASKED_SECONDS = 4;

export interface Term {
  name: string;
  /** A regular expression for its forms in running text, in lower case. By default the name, and its plural. */
  forms?: string;
  meaning: string;
}

/** The page explains these where they occur, and docs/glossary.md lists them. */
export const GLOSSARY: Term[] = [
  { name: 'trial', meaning: 'One try: a value for each parameter, and the result that they gave.' },
  { name: 'study', forms: 'study(?! view)|studies', meaning: 'All the trials of one search.' },
  {
    name: 'hyperparameter',
    meaning: 'A setting chosen before training, such as a learning rate. Here, a parameter.',
  },
  { name: 'objective', meaning: 'What scores a trial, such as a formula or a model’s validation error.' },
  { name: 'sampler', meaning: 'The method that chooses each next trial.' },
  {
    name: 'TPE',
    forms: 'tpe',
    meaning:
      'The tree-structured Parzen estimator: a sampler that tries where good trials are common and the rest are rare.',
  },
  {
    name: 'start-up',
    meaning: 'The first trials, drawn at random because there is little to learn from yet.',
  },
  { name: 'wall', meaning: 'A bound of a range, drawn as a line that you can drag.' },
  { name: 'new territory', meaning: 'The part of a range that widening has just added.' },
  {
    name: 'held',
    forms: 'held(?! out)',
    meaning: 'Not tuned in this step: the parameter keeps its value from the best trial before.',
  },
  {
    name: 'cut',
    forms: 'the cut|good trials',
    meaning:
      'The line between the good trials, which are the best few, and the rest. Optuna calls them “below” and “above”.',
  },
  { name: 'γ', meaning: 'Gamma: the share of the trials that count as good.' },
  {
    name: 'l',
    forms: 'l\\(x\\)|l',
    meaning: 'A curve that is high where the good trials lie: their density.',
  },
  { name: 'g', forms: 'g\\(x\\)|g', meaning: 'A curve that is high where the rest of the trials lie.' },
  {
    name: 'l/g',
    forms: 'l ?/ ?g',
    meaning:
      'How much more common good trials are than the rest, at a point. TPE tries the candidate where it is highest.',
  },
  {
    name: 'density',
    forms: 'density|densities',
    meaning: 'A curve with an area of 1, high where values are likely.',
  },
  { name: 'kernel', meaning: 'The bump that one trial adds to l or g. Its width is σ.' },
  { name: 'prior', meaning: 'One wide bump in both l and g, which keeps every value possible.' },
  {
    name: 'candidate',
    meaning: 'A point that the sampler scores without running it. The best becomes the next trial.',
  },
  {
    name: 'joint model',
    meaning: 'A model of several parameters at once, which knows what goes well together.',
  },
  { name: 'marginal', meaning: 'A curve along one parameter, averaged over the others.' },
  { name: 'slice', meaning: 'A curve along one parameter, with the others fixed at one trial’s values.' },
  {
    name: 'Gaussian process',
    forms: 'gaussian process(?:es)?',
    meaning: 'A model that predicts the result at every point, and says how unsure it is.',
  },
  {
    name: 'length scale',
    meaning: 'How far a parameter must move before a Gaussian process expects another result.',
  },
  {
    name: 'expected improvement',
    meaning: 'By how much a point should beat a target, on average, with a miss counted as 0.',
  },
  { name: 'regret', meaning: 'How far the best result so far is from the best possible. 0 is perfect.' },
  { name: 'seed', meaning: 'The number that fixes every random draw, so that a run can be repeated.' },
  { name: 'pruned', meaning: 'Stopped early, because its first reports looked poor.' },
  {
    name: 'pruner',
    meaning: 'The rule that stops a trial early, from the values that it reports on its way.',
  },
  {
    name: 'rung',
    meaning: 'An epoch at which successive halving compares trials. Only the best few go on from it.',
  },
  {
    name: 'reduction factor',
    meaning: 'With 3, the best third at a rung go on, and the next rung is three times as late.',
  },
  {
    name: 'bracket',
    meaning:
      'One of Hyperband’s groups of trials. They compete only with each other, from a first rung of their own.',
  },
  { name: 'infeasible', meaning: 'It broke a constraint, so it cannot be the best.' },
  {
    name: 'Pareto front',
    meaning: 'The trials that no other beats on one objective without losing on another.',
  },
  { name: 'hypervolume', meaning: 'How much of the space of results a Pareto front beats. More is better.' },
  { name: 'constant liar', meaning: 'Counting running trials as bad, so that parallel workers spread out.' },
  {
    name: 'local optimum',
    forms: 'local optim(?:um|a)',
    meaning: 'A point that beats its neighbours, though a better one may lie further off.',
  },
  {
    name: 'CMA-ES',
    meaning: 'A sampler that moves and stretches a cloud towards the best of its own draws.',
  },
  {
    name: 'cloud',
    meaning: 'The normal distribution that CMA-ES draws from. Its outline is two standard deviations out.',
  },
  { name: 'generation', meaning: 'The trials that CMA-ES ranks together, before it changes its cloud.' },
];

// The longest first, so that "l/g" is not read as "l".
const BY_LENGTH = GLOSSARY.toSorted((a, b) => b.name.length - a.name.length);

const ANY_TERM = new RegExp(
  `(?<![\\p{L}\\d_.'’-])(?:${BY_LENGTH.map(({ name, forms = `${name}s?` }) => `(${forms})`).join('|')})(?![\\p{L}\\d_(-])`,
  'giu',
);

export interface Piece {
  text: string;
  term?: Term;
}

/**
 * Cuts `text` at the first mention of each term that is not in `seen`, and adds those to it. `names` are the
 * user's own words, such as an SVM's parameter `kernel`, which mean something else.
 */
export function withTerms(text: string, seen = new Set<Term>(), names: readonly string[] = []): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: found, index, ...groups } of text.matchAll(ANY_TERM)) {
    const term = BY_LENGTH.find((_, at) => groups[at + 1] !== undefined);
    if (!term || seen.has(term) || names.includes(found) || found === 'L' || found === 'G') continue;
    seen.add(term);
    pieces.push({ text: text.slice(from, index) }, { text: found, term });
    from = index + found.length;
  }
  return [...pieces, { text: text.slice(from) }].filter((piece) => piece.text);
}

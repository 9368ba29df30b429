// "Is this run better than the last?", as the page, `parzen compare` and the report answer it.

import {
  counted,
  formatCount,
  formatDuration,
  formatNumber,
  formatValue,
  listed,
  shortened,
} from '../../core/format.ts';
import { groupedBy } from '../../core/records.ts';
import { isSameList } from '../../core/sorted.ts';
import { type Parameter, sameRange } from '../../core/space/parameter.ts';
import { signOf, type Trial } from '../../core/study/trial.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import { declarationText, valueText } from '../headline.ts';
import { paretoFront } from '../pareto-front.ts';
import { sortedBy, tally } from '../statistics.ts';
import type { ComparedStudy, Results, Searched } from './summary.ts';

export const MOST_STUDIES = 6;

/** A study in a comparison, under a name that no other has. Its `index` gives it a colour, and sentences use its `label`. */
export type Member = ComparedStudy & { index: number; label: string };

/** Studies whose results may share an axis. */
export interface Group {
  members: Member[];
  directions: Member['directions'];
  names?: string[];
}

/** How a study stands against the one with the best value. */
export interface Standing {
  leader: string;
  gap: number;
  /** The gap that noise could give. It is known only where the noise of both studies is. */
  margin?: number;
  isReal?: boolean;
}

export interface SharedParameter {
  name: string;
  /** For each study, unless it lacks the parameter. */
  searched: (Searched | undefined)[];
  /** What each study searched, in words, if that is not the same in all. */
  change?: string;
}

export interface Comparison {
  members: Member[];
  groups: Group[];
  answer: string;
  sentences: string[];
  /** What was assumed, and what to bear in mind. */
  notes: string[];
  /** For each study that trails another. */
  standings: (Standing | undefined)[];
  /** Whether `sameObjective` changes anything. */
  objectivesDiffer: boolean;
  /** Those that differ come first. */
  parameters: SharedParameter[];
}

/** A gap is real beyond this many standard deviations of the difference of two results. */
const DEVIATIONS = 2;

const quoted = ({ label }: Member): string => `“${label}”`;
const named = (members: readonly Member[]): string => listed(members.map(quoted));

/** Why so many studies cannot be compared. */
export function countProblem(count: number): string | undefined {
  if (count >= 2 && count <= MOST_STUDIES) return undefined;
  return `a comparison takes two to six studies, and got ${count}`;
}

function membersOf(studies: readonly ComparedStudy[]): Member[] {
  const sourced = studies.map(({ name, source }) =>
    source && studies.some((other) => other.name === name && other.source !== source)
      ? `${name} (${source})`
      : name,
  );
  const names = new Set<string>();
  for (const wanted of sourced) {
    let name = wanted;
    for (let count = 2; names.has(name); count++) name = `${wanted} (${count})`;
    names.add(name);
  }
  // A copy's name differs from its parent's only at the end.
  const forms = [...names].map((name) => [
    shortened(name, 30),
    name.length > 30 ? `${shortened(name, 17)}${[...name].slice(-13).join('')}` : name,
  ]);
  return [...names].map((name, index) => {
    const isClear = (form: string, at: number): boolean =>
      forms.filter((other) => other[at] === form).length === 1;
    return { ...studies[index], name, index, label: forms[index].find(isClear) ?? name };
  });
}

/** A table's column may be called just "value", which says no more than no name. */
const metricOf = ({ names }: Member): string | undefined =>
  names?.every((name) => /^(values?|objective|score|result)?[ _]?\d*$/i.test(name))
    ? undefined
    : names?.join('\n').toLowerCase();

function mayBeSame(a: Member, b: Member): boolean {
  const agree = (x?: string, y?: string): boolean => x === undefined || y === undefined || x === y;
  return agree(metricOf(a), metricOf(b)) && agree(a.objective?.spec, b.objective?.spec);
}

/** A study without trials may have no direction yet. */
function groupsOf(members: readonly Member[], sameObjective: boolean): Group[] {
  const groups: Group[] = [];
  for (const member of members.filter(({ trials }) => trials > 0)) {
    const { directions, names } = member;
    const group = groups.find(
      (other) =>
        isSameList(other.directions, directions) &&
        (sameObjective || other.members.every((peer) => mayBeSame(peer, member))),
    );
    if (!group) groups.push({ members: [member], directions, names });
    else {
      group.members.push(member);
      group.names = group.members.find(metricOf)?.names ?? group.names;
    }
  }
  return groups;
}

/** "maximize accuracy". */
export function aimOf({
  directions,
  names,
  objective,
}: Pick<Member, 'directions' | 'names' | 'objective'>): string {
  const nameOf = (at: number): string =>
    names?.[at] ?? (directions.length === 1 ? objective?.label : '') ?? '';
  return listed(directions.map((direction, at) => `${direction} ${nameOf(at)}`.trim()));
}

const scored = ({ members }: Group): Member[] => members.filter(({ results }) => results.length > 0);
const bestOf = ({ results }: Member): number => results[0].best.value;

/** The best of many noisy results is too good, so the leader gets no credit for having had more draws. */
function standingOf(member: Member, leader: Member): Standing {
  const gap = Math.abs(bestOf(member) - bestOf(leader));
  if (!member.noise || !leader.noise) return { leader: leader.name, gap };
  const margin =
    DEVIATIONS * Math.hypot(member.noise.size, leader.noise.size) + Math.max(0, leader.luck - member.luck);
  return { leader: leader.name, gap, margin, isReal: gap > margin };
}

function noiseSentence(leader: Member, other: Member): string | undefined {
  const { gap, margin, isReal } = standingOf(other, leader);
  const lead = `The lead of ${formatNumber(gap, 2)} over ${quoted(other)}`;
  if (gap === 0) return undefined;
  if (margin === undefined)
    return `${lead} may be luck: the trials of ${named([leader, other].filter(({ noise }) => !noise))} give no measure of the noise. Repeats of the best trials with new seeds would.`;
  if (margin === 0) return `${lead} is no luck, since the formula has no noise.`;
  return `${lead} is ${isReal ? 'more than' : 'within'} the ${formatNumber(margin, 2)} that noise could give.`;
}

/** Where the leader ran longer, whether it also led on equal terms. */
function budgetSentence(leader: Member, other: Member): string | undefined {
  if (leader.trials <= 1.2 * other.trials || leader.copied > 0) return undefined;
  const then = leader.results[0].byTrial.findLast(([trial]) => trial < other.trials)?.[1];
  const stood = then === undefined ? 'had no result' : `stood at ${valueText(then, [then, bestOf(other)])}`;
  return `${quoted(leader)} ran more trials: after ${formatCount(other.trials)}, as many as ${quoted(other)} has, it ${stood}.`;
}

type Judged = Pick<Comparison, 'answer' | 'sentences'>;

const rankedIn = (group: Group): Member[] =>
  sortedBy(scored(group), (member) => signOf(group.directions[0]) * bestOf(member));

function judgedByValue(group: Group): Judged {
  const ranked = rankedIn(group);
  const [leader, ...others] = ranked;
  const text = (member: Member): string => valueText(bestOf(member), ranked.map(bestOf));
  const tied = ranked.filter((member) => bestOf(member) === bestOf(leader));
  const behind = ranked.slice(tied.length);
  const rivals = listed(behind.map((member) => `${text(member)} for ${quoted(member)}`));
  const values = `${named(tied)} reached ${text(leader)}${rivals && `, against ${rivals}`}.`;
  // The others are further behind, but may be noisier.
  const doubtful = others.find((other) => !standingOf(other, leader).isReal);
  const rival = tied.length > 1 ? behind.at(0) : (doubtful ?? others[0]);
  const reasons = rival ? [noiseSentence(leader, rival), budgetSentence(leader, rival)] : [];
  const sentences = [values, ...reasons].filter((sentence) => sentence !== undefined);
  if (tied.length > 1) return { answer: `${named(tied)} are level.`, sentences };
  if (!doubtful)
    return { answer: `${quoted(leader)} is ${others.length > 1 ? 'best' : 'better'}.`, sentences };
  const doubt =
    standingOf(doubtful, leader).margin === undefined ? 'the noise is not known' : 'that may be noise';
  return { answer: `${quoted(leader)} leads, but ${doubt}.`, sentences };
}

/** For each study, how many of its trials no trial of any study beats in every objective. */
function unbeaten(members: readonly Member[], directions: Group['directions']): number[] {
  const trials = members.flatMap(({ front }, number) =>
    front.map((values): Trial => ({ number, step: 0, state: 'complete', params: {}, values })),
  );
  const counts = tally(paretoFront({ trials, directions }));
  return members.map((_, index) => counts.get(index) ?? 0);
}

function judgedByFront(group: Group): Judged {
  const members = scored(group);
  const counts = unbeaten(members, group.directions);
  const sharing = members.filter((_, index) => counts[index] > 0);
  const shares = members.map(
    (member, index) =>
      `${formatCount(counts[index])} of ${formatCount(member.front.length)} for ${quoted(member)}`,
  );
  return {
    answer:
      sharing.length === 1
        ? `${named(sharing)} leads along the whole Pareto front.`
        : 'No study leads along the whole Pareto front.',
    sentences: [
      `These trials of each Pareto front are beaten by no other study's: ${listed(shares)}.`,
      'Noise is not judged with several objectives, so small differences may be luck.',
    ],
  };
}

function judged(group: Group): Judged | undefined {
  if (scored(group).length < 2) return undefined;
  return group.directions.length > 1 ? judgedByFront(group) : judgedByValue(group);
}

function overall(members: readonly Member[], groups: readonly Group[]): Judged {
  if (groups.length > 1) {
    const turns = groups.some(({ directions }) => !isSameList(directions, groups[0].directions));
    const aims = groups.map(
      (group) => `${named(group.members)}: ${aimOf({ ...group, objective: group.members[0].objective })}`,
    );
    const isEven = groups.every(({ directions }) => directions.length === groups[0].directions.length);
    return {
      answer: `These studies have different ${turns && isEven ? 'directions' : 'objectives'}.`,
      sentences: [
        `${aims.join('; ')}.`,
        'Results are compared only where those agree.',
        ...groups.flatMap((group) => {
          const within = judged(group);
          return within ? `Of ${named(scored(group))}: ${within.answer}` : [];
        }),
      ],
    };
  }
  const having = members.filter(({ results }) => results.length > 0);
  const answer = having.length > 0 ? `Only ${named(having)} has a result.` : 'No study has a result yet.';
  return (groups.length > 0 && judged(groups[0])) || { answer, sentences: [] };
}

function* notesOn(members: readonly Member[], groups: readonly Group[]): Generator<string> {
  for (const member of members) {
    const { trials, states, results, copied, isOvertuned } = member;
    if (trials === 0) yield `${quoted(member)} has no trials yet.`;
    else if (results.length === 0) yield `${quoted(member)} has no usable result (${listed(states)}).`;
    if (copied > 0)
      yield `${quoted(member)} begins with ${counted(copied, 'trial')} carried over from its parent.`;
    if (isOvertuned) yield `The gain of ${quoted(member)} did not hold up on held-out data.`;
  }
  const overlaid = groups.map(scored).filter(({ length }) => length > 1);
  for (const peers of overlaid)
    if (!peers.every((a) => peers.every((b) => mayBeSame(a, b))))
      yield `Taken as one objective: ${peers.map((member) => `${aimOf(member)} in ${quoted(member)}`).join('; ')}.`;
  const unnamed = overlaid.flat().filter((member) => !metricOf(member) && !member.objective);
  if (unnamed.length > 0)
    yield `The objective has no name in ${named(unnamed)}, so check that the same is measured, on the same data.`;
}

/** Choices in another order search the same values. */
const isSameSearch = (a: Parameter, b: Parameter): boolean =>
  a.type === 'categorical' && b.type === 'categorical'
    ? a.choices.length === b.choices.length && a.choices.every((choice) => b.choices.includes(choice))
    : sameRange(a, b);

function searchedText(searched: Searched | undefined): string {
  if (!searched) return 'not used';
  const { ranges, tried } = searched;
  if (ranges.length === 0) return `held at ${formatValue(tried[tried.length - 1])}`;
  return [ranges[0], ...ranges.slice(1).slice(-1)].map(declarationText).join(' then ');
}

function parametersOf(members: readonly Member[]): SharedParameter[] {
  const begun = members.filter(({ trials }) => trials > 0);
  const names = new Set(members.flatMap(({ parameters }) => parameters.map(({ name }) => name)));
  const shared = [...names].map((name): SharedParameter => {
    const searched = members.map(({ parameters }) => parameters.find((one) => one.name === name));
    const [first, ...rest] = begun.map(({ index }) => searched[index]);
    const isAlike = (other: Searched | undefined): boolean =>
      first?.ranges.length && other?.ranges.length === first.ranges.length
        ? other.ranges.every((range, at) => isSameSearch(range, first.ranges[at]))
        : searchedText(other) === searchedText(first);
    const alike = groupedBy(begun, ({ index }) => searchedText(searched[index]));
    const texts = [...alike].map(([text, some]) => `${text} in ${named(some)}`);
    return { name, searched, change: rest.every(isAlike) ? undefined : texts.join('; ') };
  });
  return sortedBy(shared, ({ change }) => Number(!change));
}

/** `sameObjective` says that objectives of different names measure the same. Directions are never mixed. */
export function compare(studies: readonly ComparedStudy[], sameObjective = false): Comparison {
  const members = membersOf(studies);
  const groups = groupsOf(members, sameObjective);
  const standings = members.map((member) => {
    const group = groups.find((one) => one.directions.length === 1 && scored(one).includes(member));
    const leader = group && rankedIn(group)[0];
    return leader && leader !== member ? standingOf(member, leader) : undefined;
  });
  return {
    members,
    groups,
    ...overall(members, groups),
    notes: [...notesOn(members, groups)],
    standings,
    objectivesDiffer: groupsOf(members, false).length > groupsOf(members, true).length,
    parameters: parametersOf(members),
  };
}

/** By one objective, or by its first if the study lacks that one. */
export function bestIn({ results }: Member, objective: number): Results['best'] | undefined {
  return (results.at(objective) ?? results.at(0))?.best;
}

/** A row of the table that sets the studies side by side: its title, and a cell for each study. */
export type Row = [title: string, ...cells: string[]];

const NONE = '–';

function standingText(standing: Standing | undefined): string {
  if (!standing) return NONE;
  const { gap, isReal } = standing;
  if (gap === 0) return 'level';
  return `${formatNumber(gap, 2)} (${isReal ? 'real' : isReal === false ? 'within noise' : 'noise not known'})`;
}

function noiseText({ noise }: Member): string {
  if (!noise) return 'not known';
  if (noise.source === 'formula') return 'none';
  return `${formatNumber(noise.size, 2)} (${noise.source === 'fit' ? 'fitted' : 'from repeats'})`;
}

/** The results, and the parameters of each study's best trial by one `objective`. The first row has the best values. */
export function tableOf(
  { members, standings, parameters }: Comparison,
  objective = 0,
): Record<'results' | 'parameters', Row[]> {
  const row = (title: string, cell: (member: Member) => string | undefined): Row => [
    title,
    ...members.map((member) => cell(member) ?? NONE),
  ];
  const bestTexts = ({ results }: Member): string[] =>
    results.map(({ best }, at) =>
      valueText(
        best.value,
        members.flatMap((peer) => peer.results.at(at)?.best.value ?? []),
      ),
    );
  const isFilled = ([, ...cells]: Row): boolean => cells.some((cell) => cell !== NONE);
  const isSingle = ({ results }: Member): boolean => results.length === 1;
  const results = [
    row('Objective', (member) => (member.trials > 0 ? aimOf(member) : undefined)),
    row('Behind the best by', ({ index }) => standingText(standings[index])),
    row('Noise', (member) => (isSingle(member) ? noiseText(member) : undefined)),
    row(
      'Median',
      ({ results }) => results.map(({ quartiles }) => formatNumber(quartiles[1])).join(' / ') || undefined,
    ),
    row('Pareto front', ({ front }) => (front.length > 0 ? counted(front.length, 'trial') : undefined)),
    row('Trials', ({ trials, states }) =>
      states.length > 1 ? `${formatCount(trials)} (${states.join(', ')})` : (states.at(0) ?? '0'),
    ),
    row('Time running', ({ seconds }) => (seconds === undefined ? undefined : formatDuration(seconds))),
  ];
  return {
    results: [
      row('Best value', (member) => bestTexts(member).join(' / ') || undefined),
      ...results.filter(isFilled),
    ],
    parameters: [
      row('Best trial', (member) => {
        const by =
          member.results.length > 1
            ? `, by ${objectiveName(member, objective < member.results.length ? objective : 0)}`
            : '';
        const best = bestIn(member, objective);
        return best && best.name + by;
      }),
      ...parameters.map(({ name }) =>
        row(name, (member) => {
          const found = bestIn(member, objective)?.params.find(([key]) => key === name);
          return found && formatValue(found[1]);
        }),
      ),
    ].filter(isFilled),
  };
}

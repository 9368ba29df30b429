import { randomBytes } from 'node:crypto';
import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { formatNumber, formatValue, listed, rangeText, toJson } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { own } from '../../core/records.ts';
import { byName, isPlainObject } from '../../core/schema/fields.ts';
import { parseWith } from '../../core/schema/refusal.ts';
import { limitsSchema, parameterSchema } from '../../core/schema/step.ts';
import { directionsSchema, trialNumber } from '../../core/schema/study.ts';
import {
  contains,
  type Limits,
  type NumericParameter,
  type Parameter,
  type Params,
  type Side,
  sameRange,
} from '../../core/space/parameter.ts';
import { SIDES } from '../../core/space/reach.ts';
import { boundName, EVERY, Leads, lookFor } from '../../core/steps/widening.ts';
import { type Direction, hasResult } from '../../core/study/trial.ts';
import { constraintsByName } from '../../formats/optuna/constraints.ts';
import {
  flexibleRecordOf,
  type Move,
  type MoveChange,
  movesIn,
  rangeInCode,
  readMove,
} from '../../formats/optuna/flexible-record.ts';
import type { Started } from '../../formats/optuna/import-study.ts';
import { MOVE_RECORD } from '../../formats/optuna/stored-study.ts';
import { quoted } from '../../formats/optuna/wording.ts';
import { suggestCall } from '../../formats/python/literals.ts';
import { codeRanges, isOnBranch, isSameCall } from './code-ranges.ts';
import { learntSpace, RELEARN_GROWTH } from './learnt-space.ts';
import { changeOf, changesByHand, isBeyond, limitOn, type MovedRange, movedRange } from './moved-range.ts';
import { SentTrials, sentTrialsSchema } from './sent-trials.ts';

const news = {
  directions: directionsSchema,
  /** Whether to forget the study that was sent so far. */
  isNew: z.boolean(),
  trials: sentTrialsSchema,
  /** All of the study's move records, by key, if there are new ones. */
  moves: z.optional(byName(z.unknown())),
  /** Without them, those of the latest trial count. */
  limits: z.optional(byName(limitsSchema)),
};
const nextSchema = z.strictObject({
  ...news,
  number: trialNumber,
  widen: z.boolean(),
  exhausted: z._default(z.boolean(), false),
});
const failureSchema = z.strictObject({ ...news, number: trialNumber, error: z.string() });
const handSchema = z.strictObject({
  ...news,
  next: trialNumber,
  ranges: byName(parameterSchema),
  seen: z._default(byName(parameterSchema), {}),
  reason: z.nullish(z.string()),
});
const linesSchema = z.strictObject(news);
const copySchema = z.strictObject({
  before: byName(parameterSchema),
  after: byName(parameterSchema),
  reason: z.string(),
  /** The same record of the study that is copied, if that is a copy too. */
  earlier: z.nullish(z.string()),
});

type News = z.output<typeof linesSchema>;

/** A record for the other program to add to the study. Its key is new, so no worker overwrites another's. */
interface NewMove {
  move?: { key: string; record: string };
}

interface Next extends NewMove {
  /** Each parameter that has ever moved, with what to search for each of its calls. */
  ranges: Record<string, Pick<MovedRange, 'code' | 'follows' | 'range'>[]>;
  /** The moves that have not been told before, and the bounds that can go no further. */
  notes: string[];
  /** Values for this trial to take, if its sampler would be slow to try a new bound. */
  probe?: Params;
}

type Watched = MovedRange & { leads: Leads };

/** A range that the user has just written is searched for this many trials before it may widen. */
const AFTER_EDIT = 10;
/** Where more of the trials than this fail anyway, a failure says nothing about a bound. */
const USUAL_FAILURES = 0.1;

const hasTooManyChoices = (range: unknown): boolean =>
  isPlainObject(range) && Array.isArray(range.choices) && range.choices.length > LIMITS.choices;

const limitsArgument = (name: string, side: Side): string =>
  `with limits={${JSON.stringify(name)}: ${side === 'high' ? '(None, MAX)' : '(MIN, None)'}}`;

/** The move with which a fixed copy begins. It holds for as long as the code keeps its old ranges. */
export function copiedMove(request: unknown): { record: string } {
  const { before, after, reason, earlier } = parseWith(copySchema, request);
  const kept = readMove(earlier)?.changes.filter(({ name }) => !Object.hasOwn(before, name)) ?? [];
  const changes = Object.entries(before).map(([name, code]) =>
    changeOf({ name, code, follows: [], range: code }, own(after, name) ?? code),
  );
  return { record: toJson({ trial: 0, by: 'hand', reason, changes: [...kept, ...changes] } satisfies Move) };
}

/**
 * Moves the ranges of a study that another program runs and stores. It holds nothing that the trials and the moves'
 * records do not, so any number of these may serve one study.
 */
export class FlexibleStudy {
  private readonly sent = new SentTrials();
  private readonly trials: Started[] = [];
  private directions: Direction[] = [];
  private limits: Record<string, Limits> = {};
  private moves: Move[] = [];
  private stored = 0;
  private ranges = new Map<string, Watched[]>();
  /** How many trials there were when the code's ranges were last learnt. */
  private learntAt = 0;
  private readonly told = new Set<string>();

  /** The ranges for trial `number`. With a `move`, they hold only once that is stored and this is asked again. */
  next(request: unknown): Next {
    const { number, widen, exhausted, ...rest } = parseWith(nextSchema, request);
    this.update(rest);
    const reasons = this.moves.map(({ reason, trial }) => `From trial ${trial}: ${reason}`);
    // A process that joins is told where the ranges stand, and not how they came there.
    if (rest.isNew) for (const reason of reasons) this.told.add(reason);
    const since = number - (this.moves.at(-1)?.trial ?? 0);
    const isDue = widen && since > 0 && (exhausted || since % EVERY === 0);
    const notes = [
      ...(rest.isNew ? this.resumed() : []),
      ...reasons,
      ...(isDue ? this.stops(exhausted) : []),
    ];
    const names = new Set(this.moves.flatMap(({ changes }) => changes.map(({ name }) => name)));
    const callsOf = (name: string): Next['ranges'][string] =>
      (this.ranges.get(name) ?? [])
        .toSorted((a, b) => a.follows.length - b.follows.length)
        .map(({ code, follows, range }) => ({ code, follows, range }));
    return {
      ...(isDue && this.widening(number, exhausted)),
      probe: this.probe(since),
      ranges: Object.fromEntries([...names].map((name) => [name, callsOf(name)])),
      notes: notes.filter((note) => !this.told.has(note) && this.told.add(note)),
    };
  }

  /**
   * Trial `number` has failed. If widening had taken it further than any trial has gone and worked, the bound comes
   * back to the furthest value that did. No name says how many rows or columns the user's data have.
   */
  failure(request: unknown): NewMove {
    const { number, error, ...rest } = parseWith(failureSchema, request);
    this.update(rest);
    const explained = this.moves.filter(({ by }) => by === 'failure').length;
    const failed = this.trials.filter(({ state }) => state === 'failed').length - explained;
    if (failed > USUAL_FAILURES * this.trials.length) return {};
    const suspects = this.callsIn(this.trials[number]).flatMap((call) =>
      SIDES.flatMap((side) => this.retreat(call, side, this.trials[number]) ?? []),
    );
    const named = suspects.filter(({ change }) => error.includes(change.name.split('__').at(-1) ?? ''));
    const blamed = named.length > 0 ? named : suspects;
    const reason = blamed.map(({ sentence }) => sentence).join(' ');
    const changes = blamed.map(({ change }) => change);
    return this.newMove({ trial: this.trials.length, by: 'failure', reason, changes });
  }

  /** Refuses all of the `ranges` if Optuna could not record one of them. */
  byHand(request: unknown): NewMove {
    const { next, ranges, seen, reason, ...rest } = parseWith(handSchema, request);
    this.update(rest);
    const changes = Object.entries(ranges).flatMap(([name, wanted]) => {
      const calls = this.ranges.get(name);
      const first = this.trials.find((trial) => trial.ranges.has(name))?.ranges.get(name);
      if (!calls || !first)
        throw new InputError(
          `no trial has asked for ${quoted(name)} within the flexible objective; ask for it there, or choose from ${listed(this.ranges.keys())}`,
        );
      return changesByHand(calls, { first, seen: own(seen, name), wanted }, own(this.limits, name));
    });
    const plainly = changes.map(
      ({ name, from, to }) =>
        `The range of ${name} was moved by hand, from ${rangeText(from)} to ${rangeText(to)}.`,
    );
    return this.newMove({ trial: next, by: 'hand', reason: reason || plainly.join(' '), changes });
  }

  /** The `suggest_*` calls that say what the next trial will search. */
  lines(request: unknown): { lines: string[] } {
    this.update(parseWith(linesSchema, request));
    const inUse = learntSpace(this.trials, () => true);
    const calls = [...this.ranges.values()].flat().filter(({ name }) => Object.hasOwn(inUse, name));
    return {
      lines: calls.map(({ name, code, range, follows, branch }) => {
        const remarks = [
          ...(branch
            ? [`if ${branch.parent} is ${branch.values.map((one) => formatValue(one)).join(' or ')}`]
            : []),
          ...follows.map((side) => `keep your own expression for ${side}`),
        ];
        return suggestCall(name, range, sameRange(code, range) ? undefined : code, remarks);
      }),
    };
  }

  private update({ directions, isNew, trials, moves, limits }: News): void {
    if (isNew) {
      this.trials.length = 0;
      this.told.clear();
    }
    const changed = trials.map((trial) => {
      // Optuna takes more choices than we do, and the objective must still run.
      const params = Object.entries(trial.params).filter(
        ([name]) => !hasTooManyChoices(own(trial.ranges, name)),
      );
      return this.sent.read({ ...trial, params: Object.fromEntries(params) }, directions.length);
    });
    for (const trial of changed) this.trials[trial.number] = trial;
    const latest = limits ? undefined : this.trials.findLast(flexibleRecordOf);
    this.directions = directions;
    this.limits = limits ?? (latest && flexibleRecordOf(latest)?.limits) ?? {};
    if (moves) {
      this.stored = Object.keys(moves).length;
      this.moves = movesIn(Object.entries(moves)).filter((move) => move !== undefined);
    }
    // Learning reads every trial, so it is done only after a surprise, or once the study has grown.
    const isStale = moves || this.trials.length >= this.learntAt * RELEARN_GROWTH;
    if (isStale || !changed.every((trial) => this.isExpected(trial))) this.learn();
    else for (const trial of changed) this.read(trial);
  }

  private isExpected(trial: Started): boolean {
    const record = flexibleRecordOf(trial);
    if (!record) return true;
    const fitting = this.callsIn(trial).filter(({ name, code, follows }) =>
      isSameCall(code, rangeInCode(trial, name) ?? code, follows),
    );
    return fitting.length + record.early.length === trial.ranges.size;
  }

  private learn(): void {
    this.learntAt = this.trials.length;
    this.ranges = new Map(
      [...codeRanges(this.trials, this.moves)].map(([name, calls]) => [
        name,
        calls.map((call) => ({
          ...movedRange(call, this.moves, own(this.limits, name)),
          leads: new Leads(name, this.directions),
        })),
      ]),
    );
    for (const trial of this.trials) this.read(trial);
  }

  private callsIn(trial: Started): Watched[] {
    return [...trial.ranges.keys()].flatMap(
      (name) => this.ranges.get(name)?.find((call) => isOnBranch(call, trial)) ?? [],
    );
  }

  private read(trial: Started): void {
    if (!hasResult(trial)) return;
    const calls = this.callsIn(trial);
    const isInside = ({ name, range, follows }: Watched): boolean =>
      range.idle || follows.length > 0 || contains(range, trial.params.get(name));
    if (!calls.every(isInside)) return;
    const result = { ...trial, constraints: [...constraintsByName(trial).values()] };
    for (const { name, leads } of calls) leads.read(result, trial.params.get(name));
  }

  /** The range as the rule is to see it: a bound that must stay is its own limit. */
  private limited({ name, range, follows, drawnIn }: Watched): Parameter {
    if (range.type === 'categorical') return range;
    // The steps are counted from the lower bound, so the upper one has no fixed grid if that follows.
    const stays = [...drawnIn, ...(range.step !== undefined && follows.includes('low') ? SIDES : follows)];
    const [min, max] = SIDES.map((side) =>
      stays.includes(side) ? range[side] : (limitOn(side, own(this.limits, name)) ?? null),
    );
    return { ...range, limits: [min, max] };
  }

  private widening(number: number, isExhausted: boolean): NewMove {
    const look = lookFor(this.ranges.size, isExhausted);
    const found = [...this.ranges.values()].flat().flatMap((call) => {
      const isFresh = call.editedAt >= 0 && number - call.editedAt < AFTER_EDIT && !isExhausted;
      const range = { ...this.limited(call), ...(call.branch && { when: {} }) };
      const wider = !isFresh && call.leads.widening(range, () => call.planned, look);
      return wider ? [{ change: changeOf(call, wider.range), reason: wider.reason }] : [];
    });
    const reason = found.map((one) => one.reason).join(' ');
    return this.newMove({ trial: number, by: 'rule', reason, changes: found.map(({ change }) => change) });
  }

  /** TPE only creeps into new territory. So each bound that has just widened is tried once, from the best trial. */
  private probe(since: number): Params | undefined {
    const last = this.moves.at(-1);
    const change = last?.by === 'rule' && since >= 0 && since < EVERY ? last.changes.at(since) : undefined;
    if (!change || change.from.type === 'categorical' || change.to.type === 'categorical') return undefined;
    const { name, code, follows, from, to } = change;
    const side = to.high === from.high ? 'low' : 'high';
    const call = this.ranges.get(name)?.find((one) => isSameCall(one.code, code, follows));
    const best = call?.leads.nearestTo(to, side);
    if (best === undefined) return undefined;
    return { ...Object.fromEntries(this.trials[best].params), [name]: to[side] };
  }

  private stops(isExhausted: boolean): string[] {
    if (this.trials.length < lookFor(this.ranges.size, isExhausted).enough) return [];
    return [...this.ranges.values()].flat().flatMap((call) =>
      call.leads
        .stopped(
          this.limited(call),
          () => call.planned,
          (side) => limitsArgument(call.name, side),
        )
        .filter(({ side }) => !call.follows.includes(side) && !call.drawnIn.includes(side))
        .map(({ message }) => message),
    );
  }

  private resumed(): string[] {
    const moved = [...this.ranges.values()].flat().filter(({ code, range }) => !sameRange(code, range));
    const ranges = moved.map(({ name, range }) => `${name} ${rangeText(range)}`).join(', ');
    return ranges ? [`Going on with the ranges as they have moved in this study: ${ranges}.`] : [];
  }

  private retreat(
    call: Watched,
    side: Side,
    trial: Started,
  ): { change: MoveChange; sentence: string } | undefined {
    const { name, planned, follows } = call;
    const [value, searched] = [
      trial.params.get(name),
      own(flexibleRecordOf(trial)?.ranges ?? {}, name)?.searched,
    ];
    if (typeof value !== 'number' || planned.type === 'categorical' || !searched) return undefined;
    const isUsers = follows.includes(side) || limitOn(side, own(this.limits, name)) !== undefined;
    if (isUsers || searched.type === 'categorical' || !contains(searched, value)) return undefined;
    let bound = planned[side];
    for (const other of this.trials) {
      if (!isBeyond(side, value, bound)) break;
      const worked = hasResult(other) && isOnBranch(call, other) && other.params.get(name);
      if (typeof worked === 'number' && isBeyond(side, worked, bound)) bound = worked;
    }
    if (!isBeyond(side, value, bound)) return undefined;
    const to: NumericParameter = { ...searched, [side]: bound };
    return {
      change: changeOf(call, to, searched),
      sentence: `${boundName(name, side)} went back to ${formatNumber(bound)}, the furthest that has worked: trial ${trial.number} failed at ${formatNumber(value)}. To allow more, give ${name} a limit ${limitsArgument(name, side)}.`,
    };
  }

  private newMove(move: Move): NewMove {
    if (move.changes.length === 0) return {};
    return {
      move: { key: `${MOVE_RECORD}${this.stored}:${randomBytes(6).toString('hex')}`, record: toJson(move) },
    };
  }
}

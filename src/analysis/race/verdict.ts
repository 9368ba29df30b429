import { counted, formatNumber, listed } from '../../core/format.ts';
import { type Direction, signOf } from '../../core/study/trial.ts';
import { fewestTellingGames, winInterval } from './sign-test.ts';

/** At most this share of races between equally good entrants calls any pair clearly different. */
const FALSE_ALARMS = 0.05;

/** An entrant's best feasible value on each seed; null where it found none. */
export type Finals = readonly (number | null)[];

/** Two entrants, seed by seed, from the side of `first`, who stands higher in the order. */
export interface Duel {
  first: number;
  second: number;
  wins: number;
  losses: number;
  ties: number;
  /** For the chance that `first` wins a seed which is not tied. All of a race's intervals hold together. */
  interval: [low: number, high: number];
  /** Who is clearly better, if either. */
  winner?: number;
}

export interface Judgement {
  seeds: number;
  /** The entrants' indices, strongest first. */
  order: number[];
  duels: Duel[];
  /** With fewer seeds, no result could be clear. */
  seedsNeeded: number;
}

function seedsWon(own: Finals, other: Finals, sign: number): number {
  return own.filter((value, seed) => {
    const rival = other[seed];
    return value !== null && (rival === null || sign * value < sign * rival);
  }).length;
}

function reversed({ first, second, wins, losses, interval: [low, high], ...rest }: Duel): Duel {
  return { ...rest, first: second, second: first, wins: losses, losses: wins, interval: [1 - high, 1 - low] };
}

/**
 * A sign test on every pair. Entrants share their seeds, so results come in pairs; and counting wins needs no
 * scale, so infinities, missing results and regrets that span ten decades are all fair game. The leader is
 * picked after the fact, so the false alarms are shared among all pairs (Bonferroni), not only the leader's.
 */
export function judge(finals: readonly Finals[], direction: Direction): Judgement {
  const seeds = finals[0].length;
  const entrants = finals.map((_, index) => index);
  const won = finals.map((own) => finals.map((other) => seedsWon(own, other, signOf(direction))));
  const pairs = entrants.flatMap((first) => entrants.slice(first + 1).map((second) => ({ first, second })));
  const alpha = FALSE_ALARMS / Math.max(pairs.length, 1);
  const duels = pairs.map(({ first, second }): Duel => {
    const [wins, losses] = [won[first][second], won[second][first]];
    const interval = winInterval(wins, losses, alpha);
    const winner = interval[0] > 0.5 ? first : interval[1] < 0.5 ? second : undefined;
    return { first, second, wins, losses, ties: seeds - wins - losses, interval, winner };
  });

  const records = entrants.map((entrant) => {
    const decided = duels.filter(
      ({ first, second, winner }) => winner !== undefined && (first === entrant || second === entrant),
    );
    const victories = decided.filter(({ winner }) => winner === entrant).length;
    const margin = entrants.reduce((sum, other) => sum + won[entrant][other] - won[other][entrant], 0);
    return { entrant, victories, defeats: decided.length - victories, margin };
  });
  const order = records
    .sort((a, b) => a.defeats - b.defeats || b.victories - a.victories || b.margin - a.margin)
    .map(({ entrant }) => entrant);
  const place = (entrant: number): number => order.indexOf(entrant);
  return {
    seeds,
    order,
    duels: duels
      .map((duel) => (place(duel.first) < place(duel.second) ? duel : reversed(duel)))
      .sort((a, b) => place(a.first) - place(b.first) || place(a.second) - place(b.second)),
    seedsNeeded: fewestTellingGames(alpha),
  };
}

export interface RaceVerdict {
  headline: string;
  /** The evidence on the leader's closest rival, or what would settle the matter. */
  detail: string;
  /** The lane that clearly beats every other. */
  winner?: number;
}

export function finalText(value: number | null): string {
  return value === null || Number.isNaN(value) ? 'no result' : formatNumber(value);
}

/** Rounded outwards, but never so that a clear result seems to touch one half. */
export function intervalText({ interval: [low, high], winner }: Duel): string {
  const bounds = (scale: number): number[] =>
    [Math.floor(low * 100 * scale), Math.ceil(high * 100 * scale)].map((bound) => bound / scale);
  const scale = [1, 10, 100].find((finer) => winner === undefined || !bounds(finer).includes(50)) ?? 1e4;
  return bounds(scale)
    .map((bound) => `${bound}%`)
    .join(' to ');
}

function evidence(duel: Duel, names: readonly string[]): string {
  const { wins, losses, ties } = duel;
  const [first, second] = [names[duel.first], names[duel.second]];
  if (wins + losses === 0) return `${first} and ${second} tied on every seed.`;
  const score = `${first} beat ${second} on ${wins} of ${counted(wins + losses + ties, 'seed')}`;
  const chance = `Its chance of winning ${ties > 0 ? 'an untied' : 'a'} seed is ${intervalText(duel)}`;
  const doubt = duel.winner === undefined ? ', so this could be luck' : '';
  return `${score}${ties > 0 ? ` and tied on ${ties}` : ''}. ${chance} (95% confidence)${doubt}.`;
}

export function verdictOf(
  { seeds, order, duels, seedsNeeded }: Judgement,
  names: readonly string[],
): RaceVerdict {
  const [leader] = order;
  const name = names[leader];
  if (duels.length === 0)
    return { headline: `${name} ran alone`, detail: 'Add an entrant to get a verdict.' };
  if (seeds < seedsNeeded) {
    return {
      headline: 'No clear difference: too few seeds to tell',
      detail: `With ${counted(seeds, 'seed')}, even winning them all could be luck. Use at least ${seedsNeeded}.`,
    };
  }
  const own = duels.filter(({ first }) => first === leader).sort((a, b) => a.interval[0] - b.interval[0]);
  const rivals = (winner: number | undefined): string[] =>
    own.filter((duel) => duel.winner === winner).map(({ second }) => names[second]);
  const [beaten, level] = [rivals(leader), rivals(undefined)];
  const detail = evidence(own[0], names);
  if (beaten.length === own.length) return { headline: `${name} wins`, detail, winner: leader };
  if (beaten.length + level.length < own.length) {
    return { headline: 'No overall winner: each entrant is clearly beaten by another', detail };
  }
  if (beaten.length === 0) return { headline: 'No clear difference', detail };
  const rest = `${name} clearly beats ${listed(beaten, Infinity)}`;
  return level.length === 1
    ? { headline: `No clear difference between ${name} and ${level[0]}`, detail: `${detail} ${rest}.` }
    : {
        headline: 'No clear difference among the leaders',
        detail: `${detail} ${rest}, but no other entrant.`,
      };
}

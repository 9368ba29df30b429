import { expose } from 'comlink';
import type { Outcome } from '../core/steps/objective.ts';
import { nextTurn, recordResult, type Tried } from '../experiment/by-hand.ts';
import { current, sync } from './mirror.ts';

const api = {
  sync,
  nextTurn: () => nextTurn(current()),
  recordResult: (tried: Tried, outcome: Outcome) => recordResult(current(), tried, outcome),
};

export type ByHandApi = typeof api;

expose(api);

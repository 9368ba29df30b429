import type { PlainDecision, SamplerDefinition } from '../definition.ts';
import { uniformPoint } from '../points.ts';

/** The baseline of Bergstra and Bengio, "Random Search for Hyper-Parameter Optimization" (2012). */
export const random: SamplerDefinition<{ kind: 'random' }, PlainDecision<'random'>> = {
  name: 'Random',
  blurb: 'Draws every trial uniformly, and learns nothing.',
  look: { light: '#6b7686', dark: '#9aa7b9', marker: 'triangle-down' },
  defaults: { kind: 'random' },
  settings: {},
  traits: { repeats: true, replays: true },
  create: (stage) => ({
    suggest: (_trials, stream) => uniformPoint(stage, stream),
    explain: (_trials, stream) => ({
      form: 'plain',
      kind: 'random',
      suggestion: uniformPoint(stage, stream),
      reason:
        'Random search draws every parameter uniformly (in log space for a log range), whatever came before.',
    }),
  }),
  inOptuna: () => ({ use: 'random' }),
};

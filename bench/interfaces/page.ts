// The built page in Chromium. A wait ends when the answer is drawn and nothing on the page is busy.
import { median } from '../../src/analysis/statistics.ts';
import { launch, newTab, serve } from '../page/actions.ts';
import { dashboard } from '../page/dashboard.ts';
import {
  comparing,
  debugging,
  following,
  gaussian,
  learning,
  racing,
  table,
  tuning,
  type Visit,
} from '../page/visits.ts';
import { type Jobs, type Scale, secondsOf } from './job.ts';

const STUDY = '1,000 × 20';
const MIXED = '1,000 × 10';

const ROWS: [Visit, size: string, features: string[]][] = [
  [learning, 'no size', ['First plot', 'Open a lesson']],
  [
    debugging,
    STUDY,
    [
      'Open SQLite',
      'Open Study',
      'Slices',
      'Study’s other plots',
      'Open Explore',
      'Select a trial',
      'Open Steps',
      'Reload',
    ],
  ],
  [debugging, STUDY, ['Share a link', 'Share one file', 'Share a report', 'Compare with a saved study']],
  [comparing, STUDY, ['Compare two files']],
  [table, STUDY, ['Open CSV']],
  [following, STUDY, ['A followed study’s update']],
  [tuning, MIXED, ['Open a link', 'A frame of a drag, tpe', 'A frame of a scrub', 'Run 30 more']],
  [gaussian, '100 × 10', ['A frame of a drag, gp']],
  [racing, '10 seeds × 4 samplers', ['Race']],
];

const IN_DASHBOARD = ['Open SQLite', 'Slices', 'Compare two files'];

export const jobs: Jobs = async function* (inputs) {
  const { address, stop } = await serve();
  const browser = await launch();
  const visited = new Map<string, Map<string, number[]>>();

  /** The first row that needs a visit makes it, and the others read their waits from that. */
  const timed = (visit: Visit, feature: string) => async (scale: Scale) => {
    const key = `${visit.name} ${scale}`;
    if (!visited.has(key)) {
      const waits = new Map<string, number[]>();
      const time = async (name: string, work: () => Promise<unknown>): Promise<void> => {
        let given: unknown;
        const seconds = await secondsOf(async () => {
          given = await work();
        });
        waits.set(name, [...(waits.get(name) ?? []), typeof given === 'number' ? given : seconds]);
      };
      const page = await newTab(browser);
      await visit({ page, address, inputs, scale, time });
      await page.close();
      visited.set(key, waits);
    }
    return median(visited.get(key).get(feature));
  };

  try {
    for (const [visit, size, features] of ROWS) {
      for (const feature of features) {
        const peer = { name: 'optuna-dashboard', run: timed(dashboard, feature), slow: true };
        yield { feature, size, ours: timed(visit, feature), ...(IN_DASHBOARD.includes(feature) && { peer }) };
      }
    }
  } finally {
    await browser.close();
    stop();
  }
};

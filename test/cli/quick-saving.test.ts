import { copyFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StudyFile } from '../../src/cli/run/study-file.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { inMemory } from '../../src/formats/bytes.ts';
import { openFile } from '../../src/formats/open.ts';
import { restore } from '../../src/library/saved.ts';
import { scratchFolder } from '../support/cli.ts';
import { read } from '../support/exec.ts';
import { choice, experiment, float } from '../support/studies.ts';

const step = (trials, more = {}) => ({
  trials,
  sampler: { kind: 'random' },
  space: { x: float(0, 1) },
  ...more,
});
/** Its title takes it past the size up to which a study is always written whole. */
const large = (steps, more = {}) => experiment(steps, { title: 'x'.repeat(50_000), ...more });
const textOf = (path) => readFileSync(path, 'utf8');
const expectSaved = (live, path) => expect(experimentFromJson(textOf(path))).toEqual(live);

/** Saves a run as the command does, and calls `after` at each save. The clock stands still unless it is moved. */
async function saved(start, after = (_live, _path) => {}, evaluate = ({ x }) => ({ values: [x] })) {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  const path = join(scratchFolder(), 'study.json');
  const file = await StudyFile.at(path);
  onTestFinished(() => {
    file.close();
    vi.useRealTimers();
  });
  file.save(start);
  const onChange = (live, trial) => {
    if (trial?.state === 'running') return;
    expect(file.update(live)).toBe(true);
    after(live, path);
  };
  return { path, study: await runStudy(start, { needs: [], evaluate }, { onChange }) };
}

test('after each save the file alone holds the whole run, whatever has changed', async () => {
  const kinds = choice({ float: 1 }, 1, { tuple: [64, 64] }, 'a |"\\ %20 é😀\ud800');
  const start = large(
    [
      step(12, { workers: 4, space: { x: float(0, 2, { step: 1 }), kind: kinds } }),
      step(40, { sampler: { kind: 'tpe' }, widen: true }),
    ],
    { directions: ['maximize'], fingerprint: { method: 'files', parts: { log: 'abc' } } },
  );
  let inRoom = 0;
  const { study } = await saved(
    start,
    (live, path) => {
      expectSaved(live, path);
      if (read(path).latest?.trim()) inRoom++;
    },
    async ({ x }, { number, report }) => {
      // Of the trials in flight, the later ones finish first.
      for (let turn = 0; turn < 20 * (3 - (number % 4)); turn++) await undefined;
      if (number === 9) start.fingerprint.parts.log = null;
      if (number === 5) throw new Error('a line\nand another');
      report(1, Number.POSITIVE_INFINITY);
      return number === 6 ? 'pruned' : { values: [x], attrs: { note: '"]} |' } };
    },
  );
  expect([study.steps.length > 2, inRoom > 40]).toEqual([true, true]);
});

test.each([
  ['one step', [step(4000)]],
  ['many steps', Array(100).fill(step(40))],
])('4,000 instant trials in %s write a few times the size of their file', async (_, steps) => {
  let [bytes, inode] = [0, 0];
  const { study } = await saved(large(steps), (_live, path) => {
    const { ino, size } = statSync(path);
    // Nothing is written twice to the same place in a file.
    if (ino !== inode) bytes += 2 * size;
    inode = ino;
  });
  expect(bytes / experimentToJson(study).length).toBeLessThan(15);
});

test('small studies and slow trials go straight into the list, and quick ones soon follow', async () => {
  const isPlain = (live, path) => expect(textOf(path)).toBe(experimentToJson(live));
  await saved(experiment([step(3)]), isPlain);
  await saved(
    large([step(3)]),
    (live, path) => live.steps[0].ended || isPlain(live, path),
    () => vi.advanceTimersByTime(100) && { values: [1] },
  );
  const { path, study } = await saved(large([step(3)]));
  expect(read(path).trials).toHaveLength(1);
  vi.advanceTimersByTime(60);
  expect(read(path).trials).toHaveLength(3);
  vi.advanceTimersByTime(60);
  isPlain(study, path);
});

test('a write that is cut short anywhere, or that has a hole, costs only what comes after', async () => {
  const texts = [];
  await saved(large([step(4)]), (_, path) => texts.push(textOf(path).replace(/"x{50000}"/, '""')));
  const [, before, after, last] = texts;
  const changed = [...after].flatMap((character, at) => (character === before[at] ? [] : at));
  const countIn = (text) => experimentFromJson(text).trials.length;
  expect([before, after, last].map(countIn)).toEqual([2, 3, 4]);
  for (const at of changed) {
    expect(countIn(after.slice(0, at) + before.slice(at))).toBe(2);
    expect(countIn(`${last.slice(0, at)} ${last.slice(at + 1)}`)).toBe(2);
  }
});

test('the page and the library read the latest trials too', async () => {
  const { path, study } = await saved(large([step(5)]));
  const dropped = await openFile({ name: 'study.json', file: inMemory(readFileSync(path)) });
  expect([dropped.experiment.trials, restore(read(path)).trials]).toEqual([study.trials, study.trials]);
});

test('an edit of the plan stands, and one that strands the latest trials is refused', async () => {
  const { path, study } = await saved(large([step(3), step(2)]));
  const data = read(path);
  const edited = (edit) => experimentFromJson(JSON.stringify({ ...data, ...edit }));
  const { steps, trials } = edited({ steps: [data.steps[0], { ...data.steps[1], trials: 9 }, step(7)] });
  expect([steps.map((one) => one.trials), trials]).toEqual([[3, 9, 7], study.trials]);
  expect(() => edited({ trials: [] })).toThrow(/^latest: .*"trials" lacks.*remove this key/);
  expect(() => edited({ steps: [data.steps[0]] })).toThrow('"steps" lacks');
  expect(() => edited({ latest: '%7|' })).toThrow('cannot be read');
  expect(edited({ latest: undefined }).trials).toHaveLength(1);
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['moved', (path) => renameSync(path, `${path}.old`)],
  ['emptied', (path) => writeFileSync(path, '')],
  ['replaced by an earlier copy', (path) => renameSync(`${path}.copy`, path)],
])('a file that is %s during a run is whole again after the next trial', async (_, meddle) => {
  await saved(large([step(6)]), (live, path) => {
    expectSaved(live, path);
    if (live.trials.length === 2) copyFileSync(path, `${path}.copy`);
    if (live.trials.length === 4) meddle(path);
  });
});

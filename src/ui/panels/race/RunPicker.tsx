import { type ReactNode, useState } from 'react';
import { finalText } from '../../../analysis/race/verdict.ts';
import { signOf } from '../../../core/study/trial.ts';
import type { RaceData } from '../../../drawing/figures/race/scale.ts';
import { Select } from '../../controls/Select.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { openRun } from './open-run.ts';

/** What a click on a point does, for the keyboard. It offers the median run first. */
export function RunPicker({ data: { race, runs } }: { data: RaceData }): ReactNode {
  const workspace = useWorkspace();
  const [chosen, choose] = useState<{ lane: number; seed?: number }>({ lane: 0 });
  const lane = Math.min(chosen.lane, runs.length - 1);
  const sign = signOf(race.direction);
  const ranked = runs[lane]
    .map(({ best }, seed) => ({ seed, best, loss: best === null ? Infinity : sign * best }))
    .sort((a, b) => a.loss - b.loss || Number(a.best === null) - Number(b.best === null));
  const { seed } = ranked.find((run) => run.seed === chosen.seed) ?? ranked[(ranked.length - 1) >> 1];
  return (
    <div className="fields">
      <Select
        label="Run of"
        value={lane}
        options={race.lanes.map(({ name }, value) => ({ value, label: name }))}
        onChange={(value) => choose({ ...chosen, lane: value })}
      />
      <Select
        label="Seed, best first"
        value={seed}
        options={ranked.map((run) => ({ value: run.seed, label: `${run.seed}: ${finalText(run.best)}` }))}
        onChange={(value) => choose({ lane, seed: value })}
      />
      <button type="button" aria-label="Open in Explore" onClick={() => openRun(workspace, race, lane, seed)}>
        Open
      </button>
    </div>
  );
}

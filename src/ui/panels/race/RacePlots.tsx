import type { PlotDatum } from 'plotly.js';
import { memo, type ReactNode, useMemo, useState } from 'react';
import type { Race } from '../../../analysis/race/race.ts';
import { experimentOfRun } from '../../../analysis/race/run.ts';
import type { Runs } from '../../../analysis/race/summary.ts';
import { finalText } from '../../../analysis/race/verdict.ts';
import { formatNumber } from '../../../core/format.ts';
import { signOf } from '../../../core/study/trial.ts';
import { bandsFigure } from '../../../drawing/figures/race/bands.ts';
import { finalsFigure } from '../../../drawing/figures/race/finals.ts';
import { optimumFor, type RaceData } from '../../../drawing/figures/race/scale.ts';
import { laneStyles } from '../../../drawing/figures/race/styles.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { open, returnTo } from '../../../workspace/documents.ts';
import { notify } from '../../../workspace/notices.ts';
import { startRun } from '../../../workspace/run.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Segmented, Select } from '../../controls/choices.tsx';
import { Explained } from '../../controls/Explained.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useViewState, useWorkspace } from '../../state/hooks.ts';

type Results = Pick<RaceData, 'race' | 'runs'>;

/** Replays one run in Explore. */
function openRun(workspace: Workspace, { race, runs }: Results, lane: number, seed: number): void {
  const { id: parent, viewState } = workspace.doc.getState();
  const { embed, parameter } = viewState;
  const run = experimentOfRun(race, lane, seed, runs[lane][seed]);
  const label = `${race.lanes[lane].name}, seed ${seed}`;
  const title = run.title ? `${run.title}: ${label}` : label;
  open(workspace, newDoc({ ...run, title }, { view: 'explore', embed, parameter }, { parent }));
  void startRun(workspace);
  notify(workspace, `This is the run of ${label}.`, {
    // An embedded page has no tabs, so there the way back must stay.
    tone: embed ? 'warning' : 'info',
    action: { label: 'Back to the race', run: () => returnTo(workspace, parent) },
  });
}

/** For a click on a point of `finalsFigure`. */
export const pickRun =
  (workspace: Workspace, results: Results) =>
  ({ customdata }: PlotDatum): void => {
    if (Array.isArray(customdata)) openRun(workspace, results, customdata[0], customdata[1]);
  };

/** What a click on a point does, for the keyboard. It offers the median run first. */
function RunPicker({ data: { race, runs } }: { data: RaceData }): ReactNode {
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
      <Button aria-label="Open in Explore" onClick={() => openRun(workspace, { race, runs }, lane, seed)}>
        Open
      </Button>
    </div>
  );
}

const MEASURES = [
  { value: 'regret', label: 'Regret' },
  { value: 'value', label: 'Value' },
] as const;

/** Needs at least one seed. */
export const RacePlots = memo(function RacePlots({ race, runs }: { race: Race; runs: Runs }): ReactNode {
  const workspace = useWorkspace();
  const palette = usePalette();
  const [measure = 'regret', setMeasure] = useViewState('measure');
  const [litName, light] = useViewState('entrant');
  const known = useMemo(() => optimumFor(race, runs), [race, runs]);
  const optimum = measure === 'regret' ? known : undefined;
  const data = useMemo(() => ({ race, runs, optimum }), [race, runs, optimum]);
  const lit = race.lanes.findIndex(({ name }) => name === litName);
  const bands = useMemo(() => bandsFigure(data, palette, lit < 0 ? undefined : lit), [data, palette, lit]);
  const finals = useMemo(() => finalsFigure(data, palette), [data, palette]);
  const styles = laneStyles(race.lanes, palette);
  const offScale = runs.some((own) => own.some(({ best }) => !Number.isFinite(best)));

  return (
    <div className="race-plots">
      <Panel
        title="Best so far"
        className="race-bands"
        actions={
          known !== undefined && (
            <Segmented label="What the plots show" value={measure} options={MEASURES} onChange={setMeasure} />
          )
        }
      >
        <div className="race-legend">
          {race.lanes.map(({ name }, lane) => (
            <Button
              key={name}
              className="small quiet"
              title="Show this band alone"
              aria-pressed={lane === lit}
              onClick={() => light(lane === lit ? undefined : name)}
            >
              <span style={{ color: styles[lane].colour }} aria-hidden="true">
                {styles[lane].glyph}
              </span>
              {name}
            </Button>
          ))}
        </div>
        <Plot name="race-bands" figure={bands} />
        <p className="note">
          <Explained text="The line is the median seed, and the band holds the middle half. Entrants share their random draws, so lines can coincide; pick a name to see its band alone." />
          {optimum !== undefined && (
            <Explained text={` Regret is the gap to the known optimum, ${formatNumber(optimum)}.`} />
          )}
        </p>
      </Panel>
      <Panel title="Where each seed ended" className="race-finals">
        <div className="stack race-rows" style={{ minHeight: `${4 + 4.25 * race.lanes.length}rem` }}>
          <Plot name="race-finals" figure={finals} onPick={pickRun(workspace, data)} />
        </div>
        <p className="note">
          Each point is one run: click it to replay that run in Explore.
          {offScale && ' A ✕ at the edge is an infinite value, or a run with no result.'}
        </p>
        <RunPicker data={data} />
      </Panel>
    </div>
  );
});

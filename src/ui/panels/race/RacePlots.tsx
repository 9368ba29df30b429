import type { PlotDatum } from 'plotly.js';
import { memo, type ReactNode, useMemo } from 'react';
import type { Race } from '../../../analysis/race/race.ts';
import type { Runs } from '../../../analysis/race/summary.ts';
import { formatNumber } from '../../../core/format.ts';
import { bandsFigure } from '../../../drawing/figures/race/bands.ts';
import { finalsFigure } from '../../../drawing/figures/race/finals.ts';
import { optimumFor } from '../../../drawing/figures/race/scale.ts';
import { laneStyles } from '../../../drawing/figures/race/styles.ts';
import { explained } from '../../controls/Explained.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Segmented } from '../../controls/Segmented.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useViewState, useWorkspace } from '../../state/hooks.ts';
import { openRun } from './open-run.ts';
import { RunPicker } from './RunPicker.tsx';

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
  const pick = ({ customdata }: PlotDatum): void => {
    if (Array.isArray(customdata)) openRun(workspace, race, customdata[0], customdata[1]);
  };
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
            <button
              key={name}
              type="button"
              className="small quiet"
              title="Show this band alone"
              aria-pressed={lane === lit}
              onClick={() => light(lane === lit ? undefined : name)}
            >
              <span style={{ color: styles[lane].colour }} aria-hidden="true">
                {styles[lane].glyph}
              </span>
              {name}
            </button>
          ))}
        </div>
        <Plot name="race-bands" figure={bands} />
        <p className="note">
          {explained(
            workspace,
            'The line is the median seed, and the band holds the middle half. Entrants share their random draws, so lines can coincide; pick a name to see its band alone.',
          )}
          {optimum !== undefined &&
            explained(workspace, ` Regret is the gap to the known optimum, ${formatNumber(optimum)}.`)}
        </p>
      </Panel>
      <Panel title="Where each seed ended" className="race-finals">
        <div className="stack race-rows" style={{ minHeight: 60 + 60 * race.lanes.length }}>
          <Plot name="race-finals" figure={finals} onPick={pick} />
        </div>
        <p className="note">
          Each point is one run: click it to replay that run in Explore.
          {offScale && ' A ✕ at the edge is an infinite value, or none.'}
        </p>
        <RunPicker data={data} />
      </Panel>
    </div>
  );
});

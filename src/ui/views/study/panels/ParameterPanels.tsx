import { type ReactNode, useCallback, useMemo } from 'react';
import { rowsFor } from '../../../../drawing/figures/long-names.ts';
import { contourFigure } from '../../../../drawing/figures/trials/contour.ts';
import { parallelFigure } from '../../../../drawing/figures/trials/parallel.ts';
import { sliceFigure } from '../../../../drawing/figures/trials/slice.ts';
import { byParameter } from '../../../../drawing/figures/trials/trial-set.ts';
import { Button } from '../../../controls/buttons.tsx';
import { asOptions, Select } from '../../../controls/choices.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { useViewState } from '../../../state/hooks.ts';
import type { FilteredTrials } from '../filter.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

interface Props {
  set: FilteredTrials;
  /** The most important first. */
  names: string[];
}

const FIRST_SLICES = 12;
const AXES_AT_ONCE = 10;
const AXIS_WIDTH = 110;

function Slice({ set, name, waits }: { set: FilteredTrials; name: string; waits: boolean }): ReactNode {
  const draw = useCallback<Draw>((palette) => sliceFigure(set, name, palette), [set, name]);
  const rows = useMemo(() => rowsFor(byParameter(set, name)), [set, name]);
  return (
    <LazyPlot
      name={`slice-${name}`}
      height={`${Math.max(17, 4 + 1.5 * rows)}rem`}
      draw={waits ? undefined : draw}
    />
  );
}

/** It `waits` for the order of the names, or it would draw slices only to replace them. */
export function SlicesPanel({ set, names, waits }: Props & { waits: boolean }): ReactNode {
  const [all, setAll] = useViewState('allSlices');
  const shown = all ? names : names.slice(0, FIRST_SLICES);
  return (
    <Panel
      title="Each parameter (slices)"
      actions={<span className="note">Most important first; upright lines are the latest bounds.</span>}
    >
      <div className="study-slices">
        {shown.map((name) => (
          <Slice key={name} set={set} name={name} waits={waits} />
        ))}
      </div>
      {names.length > shown.length && (
        <Button className="study-more" onClick={() => setAll(true)}>
          Show all {names.length} parameters
        </Button>
      )}
    </Panel>
  );
}

export function ContourPanel({ set, names }: Props): ReactNode {
  const [chosen = {}, setChosen] = useViewState('contour');
  const x = names.find((name) => name === chosen.x) ?? names[0];
  const others = names.filter((name) => name !== x);
  const y = others.find((name) => name === chosen.y) ?? others[0];
  const draw = useCallback<Draw>((palette) => contourFigure(set, [x, y], palette), [set, x, y]);
  const pickers = (
    <div className="fields contour-axes">
      <Select
        label="Contour across"
        hideLabel
        value={x}
        options={asOptions(names)}
        onChange={(name) => setChosen({ x: name, y: name === y ? x : y })}
      />
      <Select
        label="Contour up"
        hideLabel
        value={y}
        options={asOptions(others)}
        onChange={(name) => setChosen({ x, y: name })}
      />
    </div>
  );
  return (
    <Panel title="Two at a time (contour)" actions={pickers}>
      <LazyPlot name="contour" height="24rem" draw={draw} />
    </Panel>
  );
}

export function ParallelPanel({ set, names }: Props): ReactNode {
  const [chosen = 0, setChosen] = useViewState('parallel');
  const first = chosen < names.length ? chosen : 0;
  const shown = useMemo(() => names.slice(first, first + AXES_AT_ONCE), [names, first]);
  const draw = useCallback<Draw>((palette) => parallelFigure(set, shown, palette), [set, shown]);
  const pages = Array.from({ length: Math.ceil(names.length / AXES_AT_ONCE) }, (_, page) => {
    const value = page * AXES_AT_ONCE;
    return {
      value,
      label: `parameters ${value + 1} to ${Math.min(value + AXES_AT_ONCE, names.length)} by importance`,
    };
  });
  const picker = pages.length > 1 && (
    <Select<number> label="Parallel axes" hideLabel value={first} options={pages} onChange={setChosen} />
  );
  const minWidth = AXIS_WIDTH * (shown.length + set.study.directions.length);
  return (
    <Panel title="All together (parallel coordinates)" actions={picker}>
      <LazyPlot name="parallel" height="26rem" minWidth={minWidth} draw={draw} marksPointed />
    </Panel>
  );
}

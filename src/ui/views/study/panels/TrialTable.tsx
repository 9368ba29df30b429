import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  memo,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Column } from '../../../../analysis/attributes.ts';
import type { Role } from '../../../../analysis/roles.ts';
import { formatValue } from '../../../../core/format.ts';
import type { Trial } from '../../../../core/study/trial.ts';
import { MARKS } from '../../../../drawing/plot/marks.ts';
import { distinctLabels } from '../../../../drawing/plot/scale.ts';
import { pointAt, selectTrial } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { useDoc, usePointer, useViewState, useWorkspace } from '../../../state/hooks.ts';
import { sortedTrials } from '../columns.ts';
import type { FilteredTrials } from '../filter.ts';

const BY_NUMBER = { id: 'number', descending: false };

interface RowProps {
  trial: Trial;
  mark: Role;
  index: number;
  columns: Column[];
}

const Row = memo(function Row({ trial, mark, index, columns }: RowProps): ReactNode {
  const workspace = useWorkspace();
  const { number } = trial;
  const selected = useDoc(({ viewState }) => viewState.trial === number);
  const pointed = usePointer((pointer) => pointer.trial === number);
  const { glyph, colour } = MARKS[mark];
  return (
    <tr
      aria-rowindex={index + 2}
      data-selected={selected}
      data-pointed={pointed}
      onClick={() => selectTrial(workspace, number)}
      onPointerEnter={() => pointAt(workspace, number)}
      onPointerLeave={() => pointAt(workspace, undefined)}
    >
      <th scope="row">
        <Button aria-label={`Select trial ${number}`} aria-pressed={selected}>
          <span style={{ color: `var(--${colour})` }} aria-hidden="true">
            {glyph}
          </span>
          {number}
        </Button>
      </th>
      {columns.slice(1).map(({ id, read }) => {
        const value = read(trial);
        return (
          <td key={id} title={value === undefined ? undefined : formatValue(value, 15)}>
            {value === undefined ? '–' : formatValue(value, 5)}
          </td>
        );
      })}
    </tr>
  );
});

const MOST_LETTERS = 48;

/** In letters: room for the title and the longest text, with the padding and the arrow. */
function widthOf(trials: readonly Trial[], { title, read }: Column): number {
  const longest = trials.reduce(
    (most, trial) => {
      const value = read(trial);
      return typeof value === 'string' ? Math.max(most, value.length) : most;
    },
    Math.max(title.length + 2, 9),
  );
  return Math.min(longest, MOST_LETTERS) + 3;
}

export function TrialTable({ set }: { set: FilteredTrials }): ReactNode {
  const workspace = useWorkspace();
  const [sorting = BY_NUMBER, setSorting] = useViewState('sorting');
  const { columns } = set;
  const whole = useMemo(() => columns.map(({ title }) => title), [columns]);
  const titles = useMemo(() => distinctLabels(whole, MOST_LETTERS), [whole]);
  const column = columns.find(({ id }) => id === sorting.id) ?? columns[0];
  const rows = useMemo(() => sortedTrials(set.trials, column, sorting.descending), [set, column, sorting]);
  const widths = useMemo(() => columns.map((each) => widthOf(set.study.trials, each)), [set.study, columns]);
  // The style sheet makes rows higher for a finger, and on a large screen.
  const [rowHeight, setRowHeight] = useState(30);
  const measure = useCallback(
    (row: HTMLElement | null) => setRowHeight((old) => row?.getBoundingClientRect().height || old),
    [],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    // The header takes a row's height at the top, and covers it while scrolling.
    scrollMargin: rowHeight,
    scrollPaddingStart: rowHeight,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the list keeps its old sizes until it is told
  useEffect(() => list.measure(), [rowHeight]);
  const [selected] = useViewState('trial');
  const reveal = useEffectEvent((number: number | undefined): void => {
    const index = rows.findIndex((trial) => trial.number === number);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => reveal(selected), [selected]);
  useEffect(() => () => pointAt(workspace, undefined), []);

  const sortBy = (id: string): void => {
    setSorting({ id, descending: id === column.id && !sorting.descending });
    list.scrollToOffset(0);
  };
  const indices = list.getVirtualItems().map(({ index }) => index);
  const spacer = (count: number): ReactNode =>
    count > 0 && (
      <tbody aria-hidden="true">
        <tr style={{ height: count * rowHeight }} />
      </tbody>
    );
  const Arrow = sorting.descending ? ArrowDown : ArrowUp;
  return (
    <Panel title="Trials">
      <div ref={scroller} className="scroll trial-table">
        <table
          aria-label="Trials"
          aria-rowcount={rows.length + 1}
          style={{ minWidth: `${widths.reduce((sum, width) => sum + width, 0)}ch` }}
        >
          <thead>
            <tr aria-rowindex={1} ref={measure}>
              {columns.map((each, at) => (
                <th
                  key={each.id}
                  scope="col"
                  style={{ width: `${widths[at]}ch` }}
                  aria-sort={each !== column ? undefined : sorting.descending ? 'descending' : 'ascending'}
                >
                  <Button title={each.title} onClick={() => sortBy(each.id)}>
                    {titles[at]}
                    {each === column && <Arrow size={13} aria-hidden="true" />}
                  </Button>
                </th>
              ))}
            </tr>
          </thead>
          {spacer(indices[0] ?? 0)}
          <tbody>
            {indices.map((index) => (
              <Row
                key={rows[index].number}
                trial={rows[index]}
                mark={set.roleOf(rows[index])}
                index={index}
                columns={columns}
              />
            ))}
          </tbody>
          {spacer(rows.length - 1 - (indices.at(-1) ?? -1))}
        </table>
      </div>
    </Panel>
  );
}

import { X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import {
  aimOf,
  type Comparison,
  compare,
  type Member,
  MOST_STUDIES,
  type Row,
  tableOf,
} from '../../../analysis/compare/comparison.ts';
import { messageOf } from '../../../core/errors.ts';
import { counted, listed } from '../../../core/format.ts';
import { keyOf } from '../../../drawing/figures/compare/members.ts';
import { HOW_TO_READ, parameterFigure } from '../../../drawing/figures/compare/parameter.ts';
import { resultPictures } from '../../../drawing/figures/compare/results.ts';
import type { Palette } from '../../../drawing/plot/palette.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import { comparingOf, followServed, refreshOpen } from '../../../workspace/comparing.ts';
import { notify } from '../../../workspace/notices.ts';
import { download } from '../../../workspace/persist/download.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { Checkbox, Select } from '../../controls/choices.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { usePalette } from '../../plot/Plot.tsx';
import { useExperiment, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { LazyPlot } from '../../views/study/panels/LazyPlot.tsx';
import { Sources } from './Sources.tsx';
import '../../panels/view-layout.css';
import './compare.css';

async function downloadReport(workspace: Workspace): Promise<void> {
  const { included, sameObjective } = comparingOf(workspace).getState();
  const studies = included.map(({ study }) => study);
  try {
    const html = await workspace.workers.report.call((api) => api.comparisonReport(studies, sameObjective));
    download({ title: 'comparison' }, 'html', html);
  } catch (error) {
    notify(workspace, `Nothing was exported: ${messageOf(error)}`, { tone: 'error' });
  }
}

/** A study's mark and name. With `isHandle`, it can be opened and removed from here. */
function StudyName({ member, isHandle }: { member: Member; isHandle?: boolean }): ReactNode {
  const comparing = comparingOf(useWorkspace());
  const open = useStore(comparing, ({ included }) => included[member.index]?.open);
  const { glyph, colour } = keyOf(member, usePalette());
  const remove = (): void =>
    comparing.setState(({ included }) => ({ included: included.toSpliced(member.index, 1) }));
  return (
    <span className="compare-name">
      <span style={{ color: colour }} aria-hidden="true">
        {glyph}
      </span>
      {isHandle && open ? (
        <Button className="link" title="Open it in Study" onClick={() => open()}>
          {member.name}
        </Button>
      ) : (
        <span>{member.name}</span>
      )}
      {isHandle && <IconButton icon={X} label={`Remove ${member.name}`} onClick={remove} />}
    </span>
  );
}

interface SideBySideProps {
  members: Member[];
  rows: Row[];
}

function SideBySide({ members, rows }: SideBySideProps): ReactNode {
  const keyed = rows.map(([title, ...cells], at) => ({ title, cells, at }));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls
    <div className="scroll" tabIndex={0}>
      <table className="compare-table" aria-label="Side by side">
        <thead>
          <tr>
            <td />
            {members.map((member) => (
              <th key={member.name} scope="col">
                <StudyName member={member} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {keyed.map(({ title, cells, at }) => (
            <tr key={at}>
              <th scope="row">{title}</th>
              {members.map(({ name, index }) => (
                <td key={name}>{cells[index]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Results({ comparison }: { comparison: Comparison }): ReactNode {
  const groups = useMemo(() => resultPictures(comparison), [comparison]);
  return groups.map(({ group: { members }, pictures }) => (
    <div key={members[0].name} className="stack">
      {comparison.groups.length > 1 && (
        <p className="eyebrow">
          {listed(members.map(({ name }) => name))}: {aimOf(members[0])}
        </p>
      )}
      <div className="compare-plots">
        {pictures.map(({ name, title, draw }) => (
          <Panel key={title} title={title}>
            <LazyPlot name={name} height="17rem" draw={draw} />
          </Panel>
        ))}
      </div>
    </div>
  ));
}

function Searches({ comparison, objective }: { comparison: Comparison; objective: number }): ReactNode {
  const plots = useMemo(
    () =>
      comparison.parameters.map((parameter) => ({
        name: parameter.name,
        draw: (palette: Palette) => parameterFigure(comparison, parameter, palette, objective),
      })),
    [comparison, objective],
  );
  return (
    <Panel title="Where each search went">
      <p className="note compare-prose">{HOW_TO_READ}</p>
      <div className="compare-plots">
        {plots.map(({ name, draw }) => (
          <div key={name}>
            <h3>{name}</h3>
            <LazyPlot
              name={`compare ${name}`}
              height={`${3 + 3.2 * comparison.members.length}rem`}
              draw={draw}
            />
          </div>
        ))}
      </div>
    </Panel>
  );
}

function Compared({ comparison }: { comparison: Comparison }): ReactNode {
  const workspace = useWorkspace();
  const comparing = comparingOf(workspace);
  const sameObjective = useStore(comparing, (state) => state.sameObjective);
  const [isAdding, setAdding] = useState(false);
  const [chosen, setObjective] = useState(0);
  const { members, answer, sentences, notes } = comparison;
  const widest = members.reduce((a, b) => (b.results.length > a.results.length ? b : a));
  const objective = chosen < widest.results.length ? chosen : 0;
  const rows = tableOf(comparison, objective);
  const [[, ...bests]] = rows.results;
  const isFull = members.length >= MOST_STUDIES;
  return (
    <>
      <div className="compare-head">
        <section className="stack compare-prose" aria-label="Which is better?">
          <div>
            <p className="eyebrow">Which is better?</p>
            <h2 className="headline">{answer}</h2>
          </div>
          {sentences.length > 0 && <p>{sentences.join(' ')}</p>}
          {notes.length > 0 && <p className="note">{notes.join(' ')}</p>}
          {comparison.objectivesDiffer && (
            <Checkbox
              label="The objectives differ only in name"
              checked={sameObjective}
              onChange={(checked) => comparing.setState({ sameObjective: checked })}
            />
          )}
        </section>
        <div className="row">
          <Button
            disabled={isFull}
            title={isFull ? 'A comparison holds up to six studies' : undefined}
            onClick={() => setAdding(true)}
          >
            Add a study
          </Button>
          <Button className="primary" onClick={() => downloadReport(workspace)}>
            Download the report
          </Button>
        </div>
      </div>
      <ul className="bare-list compare-studies" aria-label="Studies">
        {members.map((member) => (
          <li key={member.name}>
            <StudyName member={member} isHandle />
            <p className="result">{bests[member.index]}</p>
            <p className="note">best of {counted(member.trials, 'trial')}</p>
          </li>
        ))}
      </ul>
      <Results comparison={comparison} />
      <Panel
        title="Results and best parameters"
        actions={
          widest.results.length > 1 && (
            <Select
              label="Best by"
              value={objective}
              options={widest.directions.map((_, value) => ({ value, label: objectiveName(widest, value) }))}
              onChange={setObjective}
            />
          )
        }
      >
        <SideBySide members={members} rows={[...rows.results, ...rows.parameters]} />
      </Panel>
      <Searches comparison={comparison} objective={objective} />
      {isAdding && (
        <Dialog title="Add a study" onClose={() => setAdding(false)}>
          <Sources onAdd={() => setAdding(false)} />
        </Dialog>
      )}
    </>
  );
}

export default function CompareView(): ReactNode {
  const workspace = useWorkspace();
  const { included, sameObjective, pending, isKept } = useStore(comparingOf(workspace));
  const experiment = useExperiment();
  useLatest(useCallback(() => refreshOpen(workspace, experiment), [experiment]));
  const isServed = useStore(workspace.following, ({ mayChoose }) => mayChoose);
  useEffect(() => (isServed ? followServed(workspace) : undefined), [isServed]);
  const comparison = useMemo(
    () =>
      compare(
        included.map(({ study }) => study),
        sameObjective,
      ),
    [included, sameObjective],
  );
  const [first] = comparison.members;
  if (included.length < 2)
    return (
      <div className="panel empty-view compare-start" aria-busy={pending > 0}>
        <h2 className="headline">{first ? 'Compare it with what?' : 'Compare two to six studies'}</h2>
        {first && <StudyName member={first} isHandle />}
        {pending > 0 ? <progress aria-label="Reading the studies" /> : <Sources />}
      </div>
    );
  return (
    <div className="results compare" aria-busy={pending > 0}>
      <Compared comparison={comparison} />
      <p className="note">
        {isKept
          ? 'This tab keeps the comparison through a reload, but no link carries it.'
          : 'A reload forgets the studies that were added here, and no link carries them.'}{' '}
        To keep it or send it, download the report.
      </p>
    </div>
  );
}

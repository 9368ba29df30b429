import { type ReactNode, useCallback, useState } from 'react';
import { hasFix, withFixes } from '../../../../analysis/findings/apply.ts';
import { FINDING_TITLES, type Finding, nothingFound } from '../../../../analysis/findings/finding.ts';
import { counted } from '../../../../core/format.ts';
import { isImported } from '../../../../core/study/study.ts';
import { evidenceFigure } from '../../../../drawing/figures/trials/slice.ts';
import type { Experiment } from '../../../../experiment/experiment.ts';
import { edit } from '../../../../workspace/edit.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Checkbox } from '../../../controls/choices.tsx';
import { ProblemText, useProblem } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import InOptuna from '../../../panels/InOptuna.tsx';
import { useDoc, useViewState, useWorkspace } from '../../../state/hooks.ts';
import type { Answer } from '../../../state/use-latest.ts';
import type { StudyFindings } from '../use-analysis.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

const FIRST_SHOWN = 6;

/** The same while a followed study grows, so that a tick stays. */
const keyOf = (finding: Finding): string =>
  JSON.stringify([
    finding.kind,
    finding.parameter,
    'side' in finding && finding.side,
    finding.evidence.choice,
  ]);

interface CardProps {
  experiment: Experiment;
  finding: Finding;
  ticked: boolean;
  onTick(ticked: boolean): void;
}

function FindingCard({ experiment, finding, ticked, onTick }: CardProps): ReactNode {
  const { kind, parameter, message, mend } = finding;
  const draw = useCallback<Draw>(
    (palette) => evidenceFigure(experiment, finding, palette),
    [experiment, finding],
  );
  return (
    <li className="finding" data-kind={kind}>
      <div className="finding-words">
        <h3>
          {FINDING_TITLES[kind]} {parameter !== null && <code>{parameter}</code>}
        </h3>
        <p>{message}</p>
        {mend && <Checkbox label={mend.label} checked={ticked} onChange={onTick} />}
        {mend?.caution && <p className="note">{mend.caution}</p>}
        {mend && 'sampler' in mend && isImported(experiment) && <InOptuna sampler={mend.sampler} />}
      </div>
      <LazyPlot name={`evidence-${kind}`} height={210} draw={draw} />
    </li>
  );
}

export function FindingsPanel({
  report: { data, error, stale },
}: {
  report: Answer<StudyFindings>;
}): ReactNode {
  const workspace = useWorkspace();
  const [all, setAll] = useViewState('allFindings');
  // A followed study is never still, so there its fixes wait only for a change of steps.
  const isBehind = useDoc(
    ({ follows, experiment }) =>
      stale && !(follows && experiment.steps.length === data?.experiment.steps.length),
  );
  const count = data?.findings.length ?? 0;
  const shown = data?.findings.slice(0, all ? undefined : FIRST_SHOWN) ?? [];
  const [ticks, setTicks] = useState<string[]>([]);
  const [problem, setProblem] = useProblem(ticks);
  const fixable = data?.findings.filter(hasFix) ?? [];
  const chosen = fixable.filter((finding) => ticks.includes(keyOf(finding)));
  const hasAll = chosen.length === fixable.length;
  const tickAll = (): void => {
    setTicks(hasAll ? [] : fixable.map(keyOf));
    // Nothing is applied unseen.
    if (fixable.some((finding) => !shown.includes(finding))) setAll(true);
  };
  const apply = (): void => {
    const objection = edit(workspace, (experiment) => withFixes(experiment, chosen), {
      name: 'the fix',
      says: () => `Applied ${counted(chosen.length, 'fix', 'fixes')}.`,
    });
    if (objection) setProblem(objection);
    else setTicks([]);
  };
  return (
    <Panel
      title={count > 0 ? `Findings (${count})` : 'Findings'}
      actions={
        <span className="note" role="status" aria-busy={stale}>
          {stale && 'Reading the trials…'}
        </span>
      }
    >
      <ProblemText problem={error} />
      {data && count === 0 && <p>{nothingFound(data.experiment)}</p>}
      {data && count > 0 && (
        <ul className="bare-list findings">
          {shown.map((finding, rank) => (
            <FindingCard
              key={`${rank} ${finding.kind} ${finding.parameter}`}
              experiment={data.experiment}
              finding={finding}
              ticked={ticks.includes(keyOf(finding))}
              onTick={(ticked) =>
                setTicks(ticked ? [...ticks, keyOf(finding)] : ticks.filter((key) => key !== keyOf(finding)))
              }
            />
          ))}
        </ul>
      )}
      {count > shown.length && (
        <Button className="study-more" onClick={() => setAll(true)}>
          Show all {count} findings
        </Button>
      )}
      {fixable.length > 0 && (
        <div className="row findings-apply">
          <Button className="primary" disabled={isBehind || chosen.length === 0} onClick={apply}>
            Apply {chosen.length > 0 ? counted(chosen.length, 'fix', 'fixes') : 'the ticked fixes'}
          </Button>
          {fixable.length > 1 && <Button onClick={tickAll}>{hasAll ? 'Untick all' : 'Tick all'}</Button>}
          <ProblemText problem={problem} />
        </div>
      )}
    </Panel>
  );
}

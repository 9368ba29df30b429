import { ChevronRight } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { hasFix, withFixes } from '../../../../analysis/findings/apply.ts';
import {
  FINDING_TITLES,
  type Finding,
  hasEvidence,
  nothingFound,
} from '../../../../analysis/findings/finding.ts';
import type { Review } from '../../../../analysis/findings/findings.ts';
import { counted, listed } from '../../../../core/format.ts';
import { groupedBy } from '../../../../core/records.ts';
import { isImported } from '../../../../core/study/study.ts';
import { evidenceFigure } from '../../../../drawing/figures/trials/slice.ts';
import type { Experiment } from '../../../../experiment/experiment.ts';
import { prunerCall } from '../../../../formats/python/samplers.ts';
import { edit } from '../../../../workspace/edit.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Code } from '../../../controls/CopyField.tsx';
import { Checkbox } from '../../../controls/choices.tsx';
import { ProblemText, useProblem } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import InOptuna from '../../../panels/InOptuna.tsx';
import { useDoc, useViewState, useWorkspace } from '../../../state/hooks.ts';
import type { Answer } from '../../../state/use-latest.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

const FIRST_SHOWN = 6;

/** Each is the same while a followed study grows, so that a tick and the focus stay. */
function keysOf(findings: readonly Finding[]): Map<Finding, string> {
  const topicOf = (finding: Finding): string =>
    JSON.stringify([
      finding.kind,
      finding.parameter,
      'side' in finding && finding.side,
      finding.evidence.choice,
    ]);
  // One range can have two bad regions.
  return new Map(
    [...groupedBy(findings, topicOf)].flatMap(([topic, alike]) =>
      alike.map((finding, index): [Finding, string] => [finding, topic + index]),
    ),
  );
}

function Evidence({ experiment, finding }: { experiment: Experiment; finding: Finding }): ReactNode {
  const { kind, message, mend } = finding;
  const draw = useCallback<Draw>(
    (palette) => evidenceFigure(experiment, finding, palette),
    [experiment, finding],
  );
  return (
    <div className="stack evidence">
      <p className="evidence-message">{message}</p>
      {mend?.caution && <p className="note">{mend.caution}</p>}
      {hasEvidence(finding) && (
        <LazyPlot name={`evidence-${kind}`} height="var(--evidence-height)" draw={draw} />
      )}
      {mend && 'sampler' in mend && isImported(experiment) && <InOptuna sampler={mend.sampler} />}
      {mend && 'pruner' in mend && isImported(experiment) && (
        <Code label="Line for Optuna" text={`pruner=${prunerCall(mend.pruner)}`} />
      )}
    </div>
  );
}

interface RowProps {
  experiment: Experiment;
  finding: Finding;
  focused: boolean;
  ticked: boolean;
  onFocus(): void;
  onTick(ticked: boolean): void;
}

/** The evidence of the one in focus follows its row, and where there is room the layout puts it beside the list. */
function FindingRow({ experiment, finding, focused, ticked, onFocus, onTick }: RowProps): ReactNode {
  const { kind, parameter, mend } = finding;
  const subject = 'parameters' in finding ? listed(finding.parameters, 2) : parameter;
  return (
    <li data-kind={kind}>
      <div className="finding" data-focused={focused}>
        <h3>
          <Button aria-expanded={focused} onClick={onFocus}>
            <span>
              {FINDING_TITLES[kind]} {subject !== null && <span className="finding-subject">{subject}</span>}
            </span>
            <ChevronRight size={16} aria-hidden />
          </Button>
        </h3>
        {mend && <Checkbox label={mend.label} checked={ticked} onChange={onTick} />}
        {ticked && !focused && mend?.caution && <p className="note">{mend.caution}</p>}
      </div>
      {focused && <Evidence experiment={experiment} finding={finding} />}
    </li>
  );
}

export function FindingsPanel({ review: { data, error, stale } }: { review: Answer<Review> }): ReactNode {
  const workspace = useWorkspace();
  const [all, setAll] = useViewState('allFindings');
  // A followed study is never still, so there its fixes wait only for a change of steps.
  const isBehind = useDoc(
    ({ follows, experiment }) => stale && !(follows && experiment.steps.length === data?.study.steps.length),
  );
  const count = data?.findings.length ?? 0;
  const shown = data?.findings.slice(0, all ? undefined : FIRST_SHOWN) ?? [];
  const [ticks, setTicks] = useState<(string | undefined)[]>([]);
  const [focus, setFocus] = useState<string>();
  const keys = keysOf(data?.findings ?? []);
  const focused = shown.find((finding) => keys.get(finding) === focus) ?? shown.at(0);
  const [problem, setProblem] = useProblem(ticks);
  const fixable = data?.findings.filter(hasFix) ?? [];
  const chosen: Finding[] = fixable.filter((finding) => ticks.includes(keys.get(finding)));
  const hasAll = chosen.length === fixable.length;
  const tick = (finding: Finding, ticked: boolean): void => {
    const key = keys.get(finding);
    setTicks(ticked ? [...ticks, key] : ticks.filter((other) => other !== key));
  };
  const tickAll = (): void => {
    setTicks(hasAll ? [] : fixable.map((finding) => keys.get(finding)));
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
      className={data || error ? 'findings-panel' : 'findings-panel findings-awaited'}
      title={count > 0 ? `Findings (${count})` : 'Findings'}
      actions={
        <span className="note" role="status" aria-busy={stale}>
          {stale && 'Reading the trials…'}
        </span>
      }
    >
      <ProblemText problem={error} />
      {data && count === 0 && <p>{nothingFound(data.study)}</p>}
      {data && count > 0 && (
        <div className="findings" style={{ gridTemplateRows: `repeat(${shown.length + 1}, auto) 1fr` }}>
          <ol className="bare-list">
            {shown.map((finding) => (
              <FindingRow
                key={keys.get(finding)}
                experiment={data.study}
                finding={finding}
                focused={finding === focused}
                ticked={chosen.includes(finding)}
                onFocus={() => setFocus(keys.get(finding))}
                onTick={(ticked) => tick(finding, ticked)}
              />
            ))}
          </ol>
          {count > shown.length && (
            <Button className="quiet small study-more" onClick={() => setAll(true)}>
              Show all {count} findings
            </Button>
          )}
          {fixable.length > 0 && (
            <div className="row findings-apply" data-ready={chosen.length > 0}>
              <Button
                className={chosen.length > 0 ? 'primary' : undefined}
                disabled={isBehind || chosen.length === 0}
                onClick={apply}
              >
                Apply {chosen.length > 0 ? counted(chosen.length, 'fix', 'fixes') : 'the ticked fixes'}
              </Button>
              {fixable.length > 1 && (
                <Button className="quiet" onClick={tickAll}>
                  {hasAll ? 'Untick all' : 'Tick all'}
                </Button>
              )}
              <ProblemText problem={problem} />
            </div>
          )}
        </div>
      )}
    </Panel>
  );
}
